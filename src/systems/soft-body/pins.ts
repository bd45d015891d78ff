// The pins: those of the `pinned` option, which follow `pinTargets`, and those that `pin` adds,
// which follow what is written to their `position`.
import type { Storage } from '../../core/system/storage.js';
import type { Layout } from './layout/layout.js';
import type { Settings } from './options.js';

export class Pins {
  /** A target for each entry of `pinned`, and then one for each vertex. */
  readonly targets: Float32Array;
  private readonly dim: number;
  private readonly listed: number;
  /** The last entry of `pinned` for each vertex that is in it. */
  private readonly entries = new Map<number, number>();
  /** The pinned vertices that are not. */
  private readonly added = new Set<number>();

  constructor(
    storage: Storage,
    private readonly layout: Layout,
    private readonly position: Float32Array,
    { dim, pinned }: Settings,
  ) {
    this.dim = dim;
    this.listed = pinned.length;
    this.targets = storage.f32(dim * pinned.length + position.length);
    pinned.forEach((vertex, entry) => {
      this.entries.set(vertex, entry);
      this.targetOf(entry).set(this.positionOf(vertex));
    });
  }

  isPinned(vertex: number): boolean {
    return this.layout.pins[this.layout.rank[vertex]] >= 0;
  }

  /** A pin of the option is a spring, unless that is infinitely stiff. */
  holdsExactly(vertex: number, pinStiffness: number): boolean {
    return this.isPinned(vertex) && (pinStiffness === Infinity || this.added.has(vertex));
  }

  /** Holds a vertex where it is. */
  pin(vertex: number): void {
    if (this.isPinned(vertex)) return;
    this.targetOf(this.attach(vertex)).set(this.positionOf(vertex));
  }

  unpin(vertex: number): void {
    this.layout.pins[this.layout.rank[vertex]] = -1;
    this.added.delete(vertex);
  }

  /**
   * Before a step: what was written to an added pin's position becomes its target, and it starts
   * from the last one. False if there are none.
   */
  takeTargets(): boolean {
    for (const vertex of this.added) {
      const target = this.targetOf(this.listed + vertex);
      const position = this.positionOf(vertex);
      const start = target.slice();
      target.set(position);
      position.set(start);
    }
    return this.added.size > 0;
  }

  /** For a snapshot: the pinned vertices, and where each was last held if it is an added one. */
  save(): { pins: Uint32Array; pinStarts: Float32Array } {
    const pins = Uint32Array.from(this.layout.rank.keys()).filter((vertex) =>
      this.isPinned(vertex),
    );
    const pinStarts = new Float32Array(pins.length * this.dim);
    pins.forEach((vertex, place) => {
      if (this.added.has(vertex))
        pinStarts.set(this.targetOf(this.listed + vertex), place * this.dim);
    });
    return { pins, pinStarts };
  }

  /** Without a list, the pins are those of the option. */
  restore(pins: Iterable<number> = this.entries.keys(), pinStarts?: Float32Array): void {
    const { dim } = this;
    this.layout.pins.fill(-1);
    this.added.clear();
    [...pins].forEach((vertex, place) => {
      const entry = this.attach(vertex);
      if (pinStarts && entry >= this.listed)
        this.targetOf(entry).set(pinStarts.subarray(place * dim, (place + 1) * dim));
    });
  }

  /** Returns the vertex's entry of the targets. */
  private attach(vertex: number): number {
    const entry = this.entries.get(vertex) ?? this.listed + vertex;
    if (entry >= this.listed) this.added.add(vertex);
    this.layout.pins[this.layout.rank[vertex]] = entry;
    return entry;
  }

  private targetOf(entry: number): Float32Array {
    return this.targets.subarray(entry * this.dim, (entry + 1) * this.dim);
  }

  private positionOf(vertex: number): Float32Array {
    return this.position.subarray(vertex * this.dim, (vertex + 1) * this.dim);
  }
}
