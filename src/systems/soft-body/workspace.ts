import { Solid, Solver, Vector, type SoftBodyExports } from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import type { Layout } from './layout/layout.js';
import { Fields } from '../../core/system/fields.js';

const ROW_FLOATS = Solver.vertexBytes / 4;

/** A body's record and vectors, as the solver's steering sees them. */
export class Workspace extends Fields<Solid> {
  readonly exports: SoftBodyExports;
  private readonly stride: number;

  constructor(
    storage: Storage<SoftBodyExports>,
    address: number,
    readonly layout: Layout,
    readonly dim: number,
  ) {
    super(storage.core, address);
    this.exports = storage.exports;
    this.stride = layout.vectors.length / Vector.count;
  }

  get words(): Uint32Array {
    return this.core.words;
  }

  /**
   * Gives the search the room that it lacked, and tells whether to search again. A pack that has no
   * more makes the step give up.
   */
  growSearch(): boolean {
    try {
      return this.layout.search.grow();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.setWord(Solid.hasGivenUp, 1);
      return false;
    }
  }

  /** Zeroes `count` vectors. */
  clear(first: Vector, count = 1): void {
    this.layout.vectors.fill(0, first * this.stride, (first + count) * this.stride);
  }

  copy(target: Vector, source: Vector, count = 1): void {
    const { stride } = this;
    this.layout.vectors.copyWithin(target * stride, source * stride, (source + count) * stride);
  }

  /** target = base + scale·term. */
  combine(target: Vector, base: Vector, scale: number, term: Vector): void {
    this.exports.softBodyCombine(this.address, target, base, scale, term);
  }

  inner(first: Vector, second: Vector): number {
    return this.exports.softBodyInner(this.address, first, second);
  }

  largest(vector: Vector): number {
    return this.exports.softBodyLargest(this.address, vector);
  }

  /** A view of one of the user's vertices in a vector. */
  rowOf(vector: Vector, vertex: number): Float32Array {
    const first = this.placeOf(vector, vertex * this.dim);
    return this.layout.vectors.subarray(first, first + this.dim);
  }

  /** A vector, interleaved in the user's order. */
  read(vector: Vector): Float32Array {
    const { rank, vectors } = this.layout;
    return new Float32Array(rank.length * this.dim).map(
      (_, entry) => vectors[this.placeOf(vector, entry)],
    );
  }

  write(vector: Vector, values: Float32Array): void {
    values.forEach((value, entry) => (this.layout.vectors[this.placeOf(vector, entry)] = value));
  }

  private placeOf(vector: Vector, entry: number): number {
    const vertex = Math.floor(entry / this.dim);
    return vector * this.stride + this.layout.rank[vertex] * ROW_FLOATS + (entry % this.dim);
  }
}
