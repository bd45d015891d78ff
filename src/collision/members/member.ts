// What a system offers to a `World`. A world knows systems only through this, so it brings none of
// them into a user's bundle.
import type { History } from '../../core/system/history.js';
import type { Storage } from '../../core/system/storage.js';
import type { WorldSystem } from '../../core/system/types.js';
import type { ObstacleTracker } from '../obstacles/tracker.js';

/** What of a system can be touched. Each array of floats has one a vertex. */
export type Matter =
  | {
      readonly kind: 'balls';
      readonly radius: Float32Array;
      readonly restitution: Float32Array;
      readonly friction: number;
      readonly rollingFriction: number;
      readonly hasWalls: boolean;
      /** Mass × radius² / moment of inertia, or 0 without spin, and the angular velocities. */
      readonly spinEase: number;
      readonly spin: Float32Array;
      /** The address of the word in which a world says where its `Party.twists` are. */
      readonly twistsAt: number;
    }
  | {
      readonly kind: 'sheet';
      readonly radius: Float32Array;
      readonly friction: Float32Array;
      readonly restPosition: Float32Array;
      readonly triangles: Uint32Array;
      /** Two vertices each. */
      readonly links: Uint32Array;
    }
  | {
      readonly kind: 'solid';
      readonly friction: number;
      readonly restPosition: Float32Array;
      readonly elements: Uint32Array;
    }
  | {
      readonly kind: 'liquid';
      readonly hasWalls: boolean;
      /** From one node of its grid to the next. */
      readonly cell: number;
    };

/** A part of a world's step. */
export interface Interval {
  readonly seconds: number;
  /** The time of the step that has gone before it. */
  readonly elapsed: number;
  /** Its share of the step. */
  readonly share: number;
  /**
   * For a liquid that may meet others: the address of the world's list of parties, and its length.
   */
  readonly company?: { readonly parties: number; readonly count: number } | undefined;
}

/**
 * A step that a system keeps open through all of a world's intervals. Its obstacles, pins and other
 * moves are those of the whole step. Between calls the live positions and velocities are up to
 * date, and it heeds the velocities and forces that the world writes.
 */
export interface Span {
  suits(dt: number): boolean;
  open(call: string, dt: number): void;
  longestBeat(): number;
  advance(call: string, until: number): void;
  /** Returns whether it converged. */
  close(call: string): boolean;
}

export interface Member {
  readonly storage: Storage;
  readonly tracker: ObstacleTracker;
  readonly history: History;
  readonly dim: number;
  readonly maySleep: boolean;
  /** The live arrays. */
  readonly position: Float32Array;
  readonly velocity: Float32Array;
  readonly force: Float32Array;
  readonly gravity: Float32Array;
  /** Other live arrays whose changes the system spreads over a step, such as `pose`. */
  readonly steered: readonly Float32Array[];

  /** The parts in use of any other arrays of the pack whose change could move it. */
  watched(): readonly (Float32Array | Uint32Array)[];
  count(): number;
  /** The same object until that changes. */
  matter(): Matter;
  /** It is 0 for a vertex that is held. */
  writeInverseMasses(out: Float32Array): void;
  /** Refuses a live array with a value out of range. */
  check(call: string): void;
  /** The longest interval, in a step of `dt`, in which its vertices move much as free masses do. */
  longestBeat(dt: number): number;
  /** Returns whether it converged. */
  advance(call: string, interval: Interval): boolean;
  /** It takes the place of those two where it suits. */
  readonly span?: Span;
  /** After the step's last interval. */
  finish?(): void;

  /** These two are the world's to set. */
  isInWorld?: boolean;
  isAsleep?: boolean;
}

export const MEMBERS = new WeakMap<WorldSystem, Member>();

/** Begins a system's own `step`. */
export function checkAlone(call: string, member: Member): void {
  if (member.isInWorld)
    throw new TypeError(
      `${call}: this system is in a World; step the world, or remove it from there`,
    );
}
