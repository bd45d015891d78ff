// A liquid's working memory. It holds nothing from one substep to the next, so it simply grows
// whenever the grid or the surface lacks room.
import {
  GridNode,
  LiquidLacks,
  LiquidRecord as Field,
  MultigridRoom,
  Seat,
  ShoreSize,
  Stencil,
  SurfaceRoom,
  Yield,
} from '../../../build/generated/bindings.js';
import type { Fields } from '../../core/system/fields.js';
import type { Storage } from '../../core/system/storage.js';

const ROW_BYTES = 16;
const LEAST_CAPACITY = 256;
const GROWTH = 1.5;

/** Lists that grow together. */
class Lists {
  capacity = 0;
  private block: Uint32Array | undefined;

  /** `bytesOf` gives the size of each list for a capacity, by the field that has its address. */
  constructor(
    private readonly storage: Storage,
    private readonly record: Fields<Field>,
    private readonly bytesOf: (capacity: number) => [Field, number][],
  ) {}

  /** If the pack has no room, it throws and is left with none, until it is asked again. */
  reserve(wanted: number): void {
    if (wanted <= this.capacity) return;
    const capacity = 4 * Math.ceil((GROWTH * wanted) / 4);
    const lists = this.bytesOf(capacity);
    if (this.block) this.storage.release(this.block);
    this.block = undefined;
    this.capacity = 0;
    this.block = this.storage.u32(lists.reduce((sum, [, bytes]) => sum + bytes / 4, 0));
    let address = this.block.byteOffset;
    for (const [field, bytes] of lists) {
      this.record.setWord(field, address);
      address += bytes;
    }
    this.capacity = capacity;
  }

  grow(): void {
    this.reserve(Math.max(this.capacity + 1, LEAST_CAPACITY));
  }
}

/** A power of two. */
const bucketsFor = (nodes: number): number => 8 << (31 - Math.clz32(nodes));

export class Room {
  private readonly nodes: Lists;
  private readonly shores: Lists;
  private readonly vertices: Lists;
  private readonly yields: Lists;

  constructor(
    storage: Storage,
    private readonly record: Fields<Field>,
    private readonly dim: number,
  ) {
    this.nodes = new Lists(storage, record, (nodes) => {
      const unknowns = MultigridRoom.unknownsEach * nodes;
      return [
        [Field.nodes, nodes * GridNode.byteLength],
        [Field.stencils, unknowns * Stencil.byteLength],
        [Field.seats, unknowns * Seat.byteLength],
        [Field.residuals, unknowns * ROW_BYTES],
        [Field.guesses, unknowns * ROW_BYTES],
        [Field.solutions, nodes * ROW_BYTES],
        [Field.directions, nodes * ROW_BYTES],
        [Field.products, nodes * ROW_BYTES],
        [Field.buckets, 4 * bucketsFor(nodes)],
      ];
    });
    this.shores = new Lists(storage, record, (shores) => [
      [Field.shores, shores * ShoreSize.bytes],
    ]);
    this.vertices = new Lists(storage, record, (vertices) => [
      [Field.vertices, 4 * dim * vertices],
      [Field.normals, 4 * dim * vertices],
      [Field.indices, 4 * SurfaceRoom.indicesEach * vertices],
    ]);
    this.yields = new Lists(storage, record, (obstacles) => [
      [Field.yields, obstacles * Yield.byteLength],
    ]);
  }

  /** Calls `work` until the record lacks nothing. */
  run(work: () => void, obstacles: number): void {
    const { record, nodes, shores, vertices } = this;
    this.yields.reserve(obstacles);
    nodes.reserve(LEAST_CAPACITY + (record.word(Field.count) >> this.dim));
    for (let lacks = -1; lacks !== 0;) {
      record.setWord(Field.nodeCapacity, nodes.capacity);
      record.setWord(Field.bucketCount, bucketsFor(nodes.capacity));
      record.setWord(Field.shoreCapacity, shores.capacity);
      record.setWord(Field.vertexCapacity, vertices.capacity);
      work();
      lacks = record.word(Field.lacks);
      if (lacks & LiquidLacks.nodes) nodes.grow();
      if (lacks & LiquidLacks.shores) shores.grow();
      if (lacks & LiquidLacks.surface) vertices.grow();
    }
  }
}
