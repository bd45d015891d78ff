// The memory of self-collision, as assembly/systems/spring-network/self-collision/records.ts
// describes.
import { BallPair, Network, SelfCollision } from '../../../build/generated/bindings.js';
import { fabricOf } from './fabric.js';
import { Faces } from './faces.js';
import type { Layout } from './layout.js';
import type { Brace } from './neighbours.js';
import { PackRecord } from './record.js';
import { Room } from './room.js';
import type { Surface } from './surface.js';

/** The skin of balls and their longest path, in radii. A search grows with the cube of those. */
const BALL_SKIN = 0.2;
const BALL_PATH = 0.3;
/** In radii. */
const BRISK_MOVE = 0.25;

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
  private readonly rooms: Room[];
  private readonly faces: Faces | undefined;

  constructor(layout: Layout, surface: Surface) {
    const { storage } = layout;
    const { count } = layout.model;
    const fabric = fabricOf(layout, surface);
    const record = layout.newRecord(SelfCollision.byteLength);
    layout.record.setWord(Network.selfCollision, record.address);
    record.setWord(SelfCollision.count, count);
    record.setFloat(SelfCollision.briskMove, BRISK_MOVE * fabric.radius);
    record.link(SelfCollision.previous, storage.f32(4 * count));
    record.link(SelfCollision.current, storage.f32(4 * count));
    record.link(SelfCollision.travels, storage.f32(4 * count));
    record.link(SelfCollision.pushes, storage.f32(layout.order.slotCount));
    if (fabric.ballRadii) {
      record.link(SelfCollision.ballRadii, storage.f32(fabric.ballRadii));
      record.link(SelfCollision.spheres, storage.f32(4 * count));
      record.setWord(
        SelfCollision.work,
        storage.bytes(storage.exports.networkBallSearchBytes(count)),
      );
      record.setFloat(SelfCollision.skin, BALL_SKIN * fabric.radius);
      record.setFloat(SelfCollision.longestPath, BALL_PATH * fabric.radius);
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

    if (fabric.isCovered.includes(0)) this.faces = new Faces(layout, surface, fabric);
    record.setWord(SelfCollision.faces, this.faces?.address ?? 0);
    const balls = {
      address: SelfCollision.balls,
      capacity: SelfCollision.ballCapacity,
      needed: SelfCollision.mostBalls,
    };
    this.rooms = [
      new Room(layout, record, balls, BallPair.byteLength + 4),
      ...(this.faces?.rooms ?? []),
    ];
  }

  /** Catches up with the triangles that are torn. */
  refresh(): void {
    this.faces?.refresh();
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
}
