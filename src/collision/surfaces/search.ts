// The memory of a search among deforming surfaces. Its lists start small and grow, so no scene has
// more contacts than fit, and a body that touches little takes little.
import { Grip, Lacks, NearPair, SurfaceSearch } from '../../../build/generated/bindings.js';
import { Fields } from '../../core/system/fields.js';
import type { Storage } from '../../core/system/storage.js';
import type { SurfaceExports } from './surface.js';

const FIRST_CAPACITY = 32;
/** The index of no obstacle. */
const GONE = 1 << 30;

export class ContactSearch extends Fields<SurfaceSearch> {
  private pairs: Uint32Array | undefined;
  private lists: Uint32Array | undefined;

  /** `meets` has flags of `Meets`. A contact's record may be longer than a `SurfaceContact`. */
  constructor(
    private readonly storage: Storage<SurfaceExports>,
    surfaces: number[],
    meets: number,
    contactBytes: number,
  ) {
    super(storage.core, storage.bytes(SurfaceSearch.byteLength));
    const { length } = surfaces;
    this.setWord(SurfaceSearch.surfaces, storage.u32(surfaces).byteOffset);
    this.setWord(SurfaceSearch.surfaceCount, length);
    this.setWord(SurfaceSearch.tree, storage.bytes(storage.exports.itemTreeBytes(length)));
    this.setWord(SurfaceSearch.listed, storage.bytes(8 * (length + 2)));
    this.setWord(SurfaceSearch.meets, meets);
    this.setWord(SurfaceSearch.contactBytes, contactBytes);
    this.reservePairs(2 * length);
    this.reserveContacts(meets ? FIRST_CAPACITY : 0);
  }

  /** Gives the room that the last search lacked, and tells whether it did lack any. */
  grow(): boolean {
    const lacks = this.word(SurfaceSearch.lacks);
    if (lacks === 0) return false;
    this.setWord(SurfaceSearch.lacks, 0);
    if (lacks & Lacks.pairs) this.reservePairs(2 * this.word(SurfaceSearch.pairCapacity));
    if (lacks & Lacks.contacts) this.reserveContacts(2 * this.word(SurfaceSearch.capacity));
    return true;
  }

  /** Gives the grips their obstacles' new indices. */
  renumberObstacles(places: Map<number, number>): void {
    const { words } = this.storage.core;
    const end = this.word(SurfaceSearch.gripsEnd);
    for (let grip = this.word(SurfaceSearch.grips); grip < end; grip += Grip.byteLength) {
      const partner = words[(grip + Grip.partner) >> 2] | 0;
      if (partner <= 0) continue;
      words[(grip + Grip.partner) >> 2] = (places.get(partner - 1) ?? GONE) + 1;
    }
  }

  /** Makes room for so many contacts, and as many grips. Those that there are stay. */
  reserveContacts(capacity: number): void {
    if (this.lists && capacity <= this.word(SurfaceSearch.capacity)) return;
    const contactsBytes = capacity * this.word(SurfaceSearch.contactBytes);
    const gripsBytes = capacity * Grip.byteLength;
    const lists = this.storage.u32((contactsBytes + gripsBytes) / 4 + capacity);
    const start = lists.byteOffset;
    this.moveList(SurfaceSearch.contacts, SurfaceSearch.contactsEnd, start);
    this.moveList(SurfaceSearch.grips, SurfaceSearch.gripsEnd, start + contactsBytes);
    this.setWord(SurfaceSearch.buckets, start + contactsBytes + gripsBytes);
    this.setWord(SurfaceSearch.capacity, capacity);
    if (this.lists) this.storage.release(this.lists);
    this.lists = lists;
  }

  private reservePairs(capacity: number): void {
    const pairs = this.storage.u32((capacity * NearPair.byteLength) / 4);
    if (this.pairs) {
      pairs.set(this.pairs);
      this.storage.release(this.pairs);
    }
    this.pairs = pairs;
    this.setWord(SurfaceSearch.pairs, pairs.byteOffset);
    this.setWord(SurfaceSearch.pairCapacity, capacity);
  }

  private moveList(beginField: SurfaceSearch, endField: SurfaceSearch, to: number): void {
    const begin = this.word(beginField);
    const end = this.word(endField);
    this.storage.core.words.copyWithin(to >> 2, begin >> 2, end >> 2);
    this.setWord(beginField, to);
    this.setWord(endField, to + end - begin);
  }
}
