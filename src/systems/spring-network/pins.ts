// Which particles are held.
import { ParticleHistory } from '../../../build/generated/bindings.js';
import type { Layout } from './layout.js';

export class Pins {
  /** 1 for each particle that the user has pinned. */
  readonly flags: Uint32Array;
  /** In the user's order. */
  readonly inverseMass: Float32Array;
  /** The pinned and the immovable. */
  held: number[] = [];
  /** The work of a change is put off until the next step, since pins often change in batches. */
  hasChanged = true;

  constructor(private readonly layout: Layout) {
    const { count, pinned } = layout.model;
    this.flags = new Uint32Array(count);
    this.inverseMass = new Float32Array(count);
    for (const particle of pinned) this.flags[particle] = 1;
  }

  set(particle: number, flag: number): void {
    if (this.flags[particle] !== flag) this.hasChanged = true;
    this.flags[particle] = flag;
  }

  /** A particle with no slack is pinned to the pose. */
  inverseMassOf(particle: number): number {
    const { mass, slack } = this.layout.model;
    return this.flags[particle] || slack?.[particle] === 0 ? 0 : 1 / mass[particle];
  }

  /** Brings the masses up to date, and returns whether they changed. */
  refresh(): boolean {
    if (!this.hasChanged) return false;
    const { model, order, inverseMasses } = this.layout;
    this.hasChanged = false;
    this.held = [];
    for (let particle = 0; particle < model.count; particle++) {
      const inverseMass = this.inverseMassOf(particle);
      inverseMasses[order.slots[particle]] = this.inverseMass[particle] = inverseMass;
      if (inverseMass === 0) this.held.push(particle);
    }
    return true;
  }

  /**
   * Gives each pin the velocity that takes it, in `dt`, from where the last step left it to where
   * it is now. A pin that was moved along with a free neighbour is part of a teleport, and gets
   * none.
   */
  setVelocities(dt: number): void {
    const { layout, held } = this;
    const { dim, springs, slack } = layout.model;
    const { starts, items } = layout.ends;
    const { position, velocity } = layout;
    const { floats } = layout.storage.core;
    for (let entry = 0; entry < held.length; entry++) {
      const pin = held[entry];
      for (let at = dim * pin; slack?.[pin] === 0 && at < dim * (pin + 1); at++)
        position[at] = layout.pose.live[at];
      let travels = this.wasMoved(pin);
      for (let at = starts[pin]; travels && at < starts[pin + 1]; at++) {
        const neighbour = springs[items[at] ^ 1];
        travels = this.inverseMass[neighbour] === 0 || !this.wasMoved(neighbour);
      }
      const last = this.lastPlaceOf(pin);
      for (let axis = 0, at = dim * pin; axis < dim; axis++, at++)
        velocity[at] = travels ? (position[at] - floats[last + axis]) / dt : 0;
    }
  }

  /** Takes the pins in a copy of the positions, at `address`, back to where they set out from. */
  rewind(address: number, dt: number): void {
    const { held, layout } = this;
    const { dim } = layout.model;
    const { floats } = layout.storage.core;
    for (let entry = 0; entry < held.length; entry++)
      for (let at = dim * held[entry]; at < dim * (held[entry] + 1); at++)
        floats[(address >> 2) + at] -= layout.velocity[at] * dt;
  }

  /** Where the last step left a particle begins, in the pack's floats. */
  private lastPlaceOf(particle: number): number {
    return this.layout.historyOf(ParticleHistory.position, particle);
  }

  private wasMoved(particle: number): boolean {
    const { position, model, storage } = this.layout;
    const { floats } = storage.core;
    const last = this.lastPlaceOf(particle);
    for (let axis = 0; axis < model.dim; axis++)
      if (position[model.dim * particle + axis] !== floats[last + axis]) return true;
    return false;
  }
}
