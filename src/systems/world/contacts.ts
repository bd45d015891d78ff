// The memory of a world's contacts. It starts small and grows, so no scene has more than fit.
import {
  Meeting,
  Memory,
  Node,
  Stage,
  StageRoom,
  type WorldExports,
} from '../../../build/generated/bindings.js';
import type { PackArray } from '../../core/pack/core.js';
import { type Fields, setFields } from '../../core/system/fields.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';

/** A power of two, as the table of memories needs. */
const FIRST_CAPACITY = 64;
const MEMORY_WORDS = Memory.byteLength / 4;
const KEY_WORDS = Memory.first / 4;
/** No force or place is greater, and its square still fits an f32. */
const LARGEST = 1e19;

export class Contacts {
  private block: PackArray | undefined;

  constructor(
    private readonly storage: Storage<WorldExports>,
    private readonly stage: Fields<Stage>,
  ) {
    this.reserve(FIRST_CAPACITY);
  }

  /** Finds the contacts of the next round, or of several. */
  search(): void {
    const { stage } = this;
    while (!this.storage.exports.worldSearch(stage.address))
      this.reserve(2 * stage.word(Stage.capacity));
  }

  /** For a later round of the step: keeps them while they serve, and else finds them again. */
  renew(): void {
    const { exports } = this.storage;
    if (exports.worldResumeSearch(this.stage.address)) return;
    exports.worldCloseSearch(this.stage.address);
    this.search();
  }

  /** What the last search's rounds have left. */
  get memories(): Uint32Array {
    const { stage } = this;
    const first = stage.word(Stage.memories) >> 2;
    return this.storage.core.words.subarray(
      first,
      first + MEMORY_WORDS * stage.word(Stage.memoryCount),
    );
  }

  /** A party leaves, and those after it move up. */
  leave(party: number): void {
    this.storage.exports.worldForgetParty(this.stage.address, party);
  }

  forget(): void {
    this.stage.setWord(Stage.memoryCount, 0);
  }

  /** Takes and checks the `memories` of a snapshot. Returns the way to restore them. */
  read(reader: SnapshotReader): () => void {
    const words = reader.u32('memories');
    const count = words.length / MEMORY_WORDS;
    const isSound = (value: number, entry: number): boolean =>
      entry % MEMORY_WORDS < KEY_WORDS || Math.abs(value) < LARGEST;
    if (!Number.isInteger(count) || !reader.f32('memories').every(isSound))
      reader.refuse('is damaged: a contact is out of range');
    let capacity = this.stage.word(Stage.capacity);
    while (StageRoom.memoriesEach * capacity < count) capacity *= 2;
    if (capacity > this.stage.word(Stage.capacity)) this.reserve(capacity);
    return () => {
      this.stage.setWord(Stage.memoryCount, count);
      this.memories.set(words);
    };
  }

  private reserve(capacity: number): void {
    const { storage, stage, memories } = this;
    const parts: [Stage, number][] = [
      [Stage.contacts, Meeting.byteLength],
      [Stage.nodes, StageRoom.nodesEach * Node.byteLength],
      [Stage.memories, StageRoom.memoriesEach * Memory.byteLength],
      [Stage.nextMemories, StageRoom.memoriesEach * Memory.byteLength],
      [Stage.buckets, StageRoom.bucketsEach * 4],
    ];
    const block = storage.u32(parts.reduce((sum, [, bytes]) => sum + (capacity * bytes) / 4, 0));
    let address = block.byteOffset;
    for (const [field, bytes] of parts) {
      stage.setWord(field, address);
      address += capacity * bytes;
    }
    setFields(storage, stage.address, { [Stage.capacity]: capacity });
    this.memories.set(memories);
    if (this.block) storage.release(this.block);
    this.block = block;
  }
}
