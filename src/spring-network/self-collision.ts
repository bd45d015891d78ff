// The memory of self-collision, as assembly/spring-network/self-pairs.ts describes.
import { Network, SelfCollision, SurfacePair } from '../../build/generated/bindings.js';
import { fabricOf } from './fabric.js';
import { countUp, groupBy } from './graph.js';
import type { Layout } from './layout.js';
import type { PackRecord } from './record.js';
import type { Surface } from './surface.js';

/**
 * The skin, as shares of the spacing and of the radius. More means fewer searches, and more pairs.
 */
const SKIN_OF_SPACING = 0.15;
const SKIN_OF_RADIUS = 0.5;
/** For each particle. Only a cloth that is crushed to a point has more, and those are left out. */
const MOST_FOUND = 2048;
const MOST_PAIRS = 512;

/** A list that grows when a step finds it too short. */
class Room {
  private array: Uint32Array | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly record: PackRecord,
    private readonly fields: { address: number; capacity: number; needed: number },
    private readonly bytesEach: number,
    private readonly most: number,
  ) {
    this.resize(4 * layout.model.count);
  }

  /** Returns whether it grew. */
  grow(): boolean {
    const needed = this.record.word(this.fields.needed);
    if (Math.min(needed, this.most) <= this.record.word(this.fields.capacity)) return false;
    this.resize(Math.min(2 * needed, this.most));
    return true;
  }

  private resize(capacity: number): void {
    const { storage } = this.layout;
    const old = this.array;
    this.array = this.record.link(
      this.fields.address,
      storage.u32((capacity * this.bytesEach) / 4),
    );
    this.record.setWord(this.fields.capacity, capacity);
    if (old) storage.release(old);
  }
}

export class SelfCollider {
  private readonly record: PackRecord;
  private readonly rooms: Room[];
  /** The surface's triangles that balls do not cover. */
  private readonly open: Uint32Array;
  /** Their sides, as places in the surface's corners. Those of one edge are together. */
  private readonly sides: Uint32Array;
  private readonly triangles: Uint32Array;
  private readonly edges: Uint32Array;
  private version = -1;

  constructor(
    layout: Layout,
    private readonly surface: Surface,
  ) {
    const { storage } = layout;
    const { count } = layout.model;
    const fabric = fabricOf(layout, surface);
    const record = (this.record = layout.newRecord(SelfCollision.byteLength));
    layout.record.setWord(Network.selfCollision, record.address);
    record.setWord(SelfCollision.count, count);
    record.link(SelfCollision.previous, storage.f32(4 * count));
    record.link(SelfCollision.current, storage.f32(4 * count));
    record.link(SelfCollision.kicks, storage.f32(4 * count));
    record.link(SelfCollision.pathStarts, storage.f32(4 * count));
    record.link(SelfCollision.pathEnds, storage.f32(4 * count));
    if (fabric.ballRadii) record.link(SelfCollision.ballRadii, storage.f32(fabric.ballRadii));
    record.link(SelfCollision.radii, storage.f32(fabric.radii));
    record.link(SelfCollision.hemGaps, storage.f32(fabric.hemGaps));
    record.link(SelfCollision.neighbourStarts, storage.u32(fabric.neighbours.starts));
    record.link(SelfCollision.neighbours, storage.u32(fabric.neighbours.items));
    const skin = Math.max(SKIN_OF_SPACING * fabric.spacing, SKIN_OF_RADIUS * fabric.radius);
    record.setFloat(SelfCollision.skin, skin);
    record.setFloat(SelfCollision.longestPath, Math.max(fabric.spacing, 2 * fabric.radius));

    const isOpen = (triangle: number): boolean => !fabric.isCovered[triangle];
    this.open = countUp(fabric.isCovered.length).filter(isOpen);
    const sides = countUp(surface.corners.length).filter((side) => isOpen(Math.floor(side / 3)));
    const byHigh = groupBy(sides, count, (side) => this.highEnd(side));
    this.sides = groupBy(byHigh.items, count, (side) => this.lowEnd(side)).items;
    this.triangles = record.link(SelfCollision.triangles, storage.u32(3 * this.open.length));
    this.edges = record.link(SelfCollision.edges, storage.u32(2 * sides.length));
    const workBytes = storage.exports.networkSearchBytes(count, this.open.length, sides.length);
    record.setWord(SelfCollision.work, storage.bytes(workBytes));
    const found = {
      address: SelfCollision.found,
      capacity: SelfCollision.foundCapacity,
      needed: SelfCollision.mostFound,
    };
    const pairs = {
      address: SelfCollision.pairs,
      capacity: SelfCollision.pairCapacity,
      needed: SelfCollision.mostPairs,
    };
    this.rooms = [
      new Room(layout, record, found, 8, MOST_FOUND * count),
      new Room(layout, record, pairs, SurfacePair.byteLength, MOST_PAIRS * count),
    ];
  }

  /** Leaves out the triangles that are torn, and edges that have no other. */
  refresh(): void {
    const { corners, torn, version } = this.surface;
    if (version === this.version) return;
    this.version = version;
    const { triangles, edges } = this;
    let size = 0;
    for (const triangle of this.open) {
      if (torn[triangle]) continue;
      for (let at = 3 * triangle; at < 3 * triangle + 3; at++) triangles[size++] = corners[at];
    }
    this.record.setWord(SelfCollision.triangleCount, size / 3);
    size = 0;
    for (const side of this.sides) {
      const low = this.lowEnd(side);
      const high = this.highEnd(side);
      const isListed = size > 0 && edges[size - 2] === low && edges[size - 1] === high;
      if (isListed || torn[Math.floor(side / 3)]) continue;
      edges[size++] = low;
      edges[size++] = high;
    }
    this.record.setWord(SelfCollision.edgeCount, size / 2);
  }

  /** Returns whether the last attempt lacked room, which it now has. */
  grow(): boolean {
    const [found, pairs] = this.rooms;
    const hasGrown = found.grow();
    return pairs.grow() || hasGrown;
  }

  private nextCorner(side: number): number {
    return this.surface.corners[side % 3 === 2 ? side - 2 : side + 1];
  }

  private lowEnd(side: number): number {
    return Math.min(this.surface.corners[side], this.nextCorner(side));
  }

  private highEnd(side: number): number {
    return Math.max(this.surface.corners[side], this.nextCorner(side));
  }
}
