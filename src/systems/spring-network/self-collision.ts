// The memory of self-collision, as assembly/systems/spring-network/self-collision/records.ts
// describes.
import {
  BallPair,
  Network,
  SelfCollision,
  SurfacePair,
} from '../../../build/generated/bindings.js';
import { fabricOf } from './fabric.js';
import { countUp, groupBy } from './graph.js';
import type { Layout } from './layout.js';
import type { Brace } from './neighbours.js';
import { PackRecord } from './record.js';
import type { Surface } from './surface.js';

/**
 * The skin, as shares of the spacing and of the radius. More means fewer searches, and more pairs.
 */
const SKIN_OF_SPACING = 0.15;
const SKIN_OF_RADIUS = 0.5;
/** With balls alone, the skin and the longest path, in radii. */
const BALL_SKIN = 0.2;
const BALL_PATH = 0.3;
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

  get hasOverflowed(): boolean {
    return this.record.word(this.fields.needed) > this.most;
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

function writeBraces({ storage }: Layout, record: PackRecord, braces: Brace[]): void {
  const words = storage.u32((braces.length * BallPair.byteLength) / 4);
  braces.forEach(({ a, b, gap }, index) => {
    const pair = new PackRecord(storage, words.byteOffset + index * BallPair.byteLength);
    pair.setWord(BallPair.a, a);
    pair.setWord(BallPair.b, b);
    pair.setFloat(BallPair.gap, gap);
  });
  record.link(SelfCollision.braces, words);
  record.setWord(SelfCollision.braceCount, braces.length);
}

export class SelfCollider {
  /** A float a slot, as `SelfCollision` describes. */
  readonly fullness: Float32Array;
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
    record.link(SelfCollision.spheres, storage.f32(4 * count));
    if (fabric.ballRadii) {
      record.link(SelfCollision.ballRadii, storage.f32(fabric.ballRadii));
      writeBraces(layout, record, fabric.neighbours.braces);
    }
    this.fullness = record.link(SelfCollision.fullness, storage.f32(count));
    record.link(SelfCollision.room, storage.f32(count));
    record.link(SelfCollision.radii, storage.f32(fabric.radii));
    record.link(SelfCollision.hemGaps, storage.f32(fabric.hemGaps));
    const frictions = Float32Array.from(layout.items, (item) => layout.model.friction[item] ?? 0);
    record.link(SelfCollision.frictions, storage.f32(frictions));
    record.link(SelfCollision.neighbourStarts, storage.u32(fabric.neighbours.starts));
    record.link(SelfCollision.neighbours, storage.f32(fabric.neighbours.items));

    const isOpen = (triangle: number): boolean => !fabric.isCovered[triangle];
    this.open = countUp(fabric.isCovered.length).filter(isOpen);
    // A search of faces is dear, so it looks far ahead. One of balls grows with the cube of that.
    const skin =
      this.open.length > 0
        ? Math.max(SKIN_OF_SPACING * fabric.spacing, SKIN_OF_RADIUS * fabric.radius)
        : BALL_SKIN * fabric.radius;
    const longestPath =
      this.open.length > 0
        ? Math.max(fabric.spacing / 2, fabric.radius)
        : BALL_PATH * fabric.radius;
    record.setFloat(SelfCollision.fullSkin, skin);
    record.setFloat(SelfCollision.longestPath, longestPath);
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
    const balls = {
      address: SelfCollision.balls,
      capacity: SelfCollision.ballCapacity,
      needed: SelfCollision.mostBalls,
    };
    this.rooms = [
      new Room(layout, record, balls, BallPair.byteLength + 4, MOST_PAIRS * count),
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

  /** Whether the last attempt found more pairs than there can ever be room for. */
  get hasOverflowed(): boolean {
    return this.rooms.some((room) => room.hasOverflowed);
  }

  /** Returns whether the last attempt lacked room, which it now has. */
  grow(): boolean {
    let hasGrown = false;
    for (const room of this.rooms) if (room.grow()) hasGrown = true;
    return hasGrown;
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
