// A liquid sleeps as a whole, since a pressure is felt everywhere at once. It wakes when the
// checksum of all that could move it changes.
import type { LiquidExports } from '../../../build/generated/bindings.js';
import { sleepMarkOf } from '../../collision/members/mark.js';
import type { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import { FRACTION, obeys } from '../../core/arguments/values.js';
import type { PackArray } from '../../core/pack/core.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import type { Settings } from './options.js';
import type { LiveParticles } from './particles.js';

/** It is calm while no particle goes faster than this share of √(gravity · spacing). */
const CALM_SHARE = 0.01;
/** And sleeps after so many times √(spacing / gravity) of that. */
const CALM_TIMES = 50;
/** Without gravity, it must be quite still for so many steps. */
const STILL_STEPS = 32;

export class Sleep {
  /** How far it is on its way to sleep, from 0 to 1. */
  private calm = 0;
  /** The checksum that it fell asleep with, or 0. */
  private mark = 0;

  constructor(
    private readonly storage: Storage<LiquidExports>,
    private readonly settings: Settings,
    private readonly particles: LiveParticles,
    private readonly gravity: Float32Array,
    private readonly tracker: ObstacleTracker,
  ) {}

  /** As of the last step. */
  get hasSlept(): boolean {
    return this.mark !== 0;
  }

  isAsleep(call: string): boolean {
    return this.mark !== 0 && this.markNow(call) === this.mark;
  }

  /** For a step that has been taken. */
  wake(): void {
    if (this.mark !== 0) this.mark = this.calm = 0;
  }

  /** After a step, in which no particle went farther than `move`. True if it falls asleep. */
  follow(call: string, dt: number, move: number): boolean {
    const { spacing, viscosity, density } = this.settings;
    const weight = Math.sqrt(this.gravity.reduce((sum, part) => sum + part * part, 0));
    const rate = Math.sqrt(weight / spacing);
    // What is thick creeps, and must be left to do so.
    const thickness = viscosity / (density * spacing * spacing);
    const calmSpeed = rate > 0 ? (CALM_SHARE * spacing * rate * rate) / (rate + thickness) : 0;
    const gain = rate > 0 ? (rate * dt) / CALM_TIMES : 1 / STILL_STEPS;
    this.calm = move <= calmSpeed * dt ? Math.fround(Math.min(this.calm + gain, 1)) : 0;
    if (this.calm < 1 || this.markNow(call) === 0) return false;
    this.particles.arrays.velocity.fill(0);
    this.mark = this.markNow(call);
    return true;
  }

  sections(): Record<string, PackArray> {
    return { calm: Float32Array.of(this.calm), sleepMark: Uint32Array.of(this.mark) };
  }

  /** Takes and checks its sections. Returns the way to restore them. */
  read(reader: SnapshotReader): () => void {
    const [calm] = reader.f32('calm', 1);
    const [mark] = reader.u32('sleepMark', 1);
    if (!obeys(calm, FRACTION)) reader.refuse('is damaged: its calm is out of range');
    return () => {
      this.calm = calm;
      this.mark = mark;
    };
  }

  private markNow(call: string): number {
    const arrays = [this.gravity, ...this.particles.used];
    return sleepMarkOf(call, this.storage, { tracker: this.tracker, arrays });
  }
}
