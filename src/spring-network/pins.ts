// Which particles are held, and all that follows from it.
import { Detail, ParticleGroup as Group, Network, Tether } from '../../build/generated/bindings.js';
import { ROW, type Layout } from './layout.js';
import type { Model } from './options.js';
import { paceOf, type Pace } from './pace.js';
import { findNearestPins, linksOf, type Links } from './paths.js';

export class Pins {
  /** 1 for each particle that the user has pinned. */
  readonly flags: Uint32Array;
  /**
   * Set it after changing `flags`. The work is put off until the next `refresh`, since pins often
   * change in batches.
   */
  hasChanged = true;
  private pace!: Pace;
  /** The pinned and the immovable. */
  private held!: Uint32Array;
  private inverseMass!: Float32Array;
  private readonly links: Links;

  constructor(
    private readonly model: Model,
    private readonly layout: Layout,
  ) {
    this.flags = new Uint32Array(model.count);
    for (const particle of model.pinned) this.flags[particle] = 1;
    this.links = linksOf(model);
    if (model.stiffness.includes(Infinity))
      layout.setWord(
        Network.tethers,
        layout.storage.bytes(2 * layout.groupCount * Tether.byteLength),
      );
  }

  refresh(): Pace {
    if (this.hasChanged) this.rebuild();
    this.hasChanged = false;
    return this.pace;
  }

  /**
   * Gives each pin the velocity that takes it, in `dt`, from where the last step left it to where
   * it is now. A pin that was moved along with a free neighbour is part of a teleport, and gets
   * none.
   */
  setVelocities(dt: number): void {
    const { layout, held, links } = this;
    const { dim, springs } = this.model;
    for (let entry = 0; entry < held.length; entry++) {
      const pin = held[entry];
      let travels = this.wasMoved(pin);
      for (let end = links.first[pin]; travels && end >= 0; end = links.next[end]) {
        travels = this.inverseMass[springs[end ^ 1]] === 0 || !this.wasMoved(springs[end ^ 1]);
      }
      for (let at = dim * pin; at < dim * (pin + 1); at++) {
        layout.velocity[at] = travels
          ? (layout.position[at] -
              layout.storage.core.floats[layout.placeOf(Group.start, at, dim)]) /
            dt
          : 0;
      }
    }
  }

  private wasMoved(particle: number): boolean {
    const { layout } = this;
    const { dim } = this.model;
    for (let at = dim * particle; at < dim * (particle + 1); at++) {
      if (layout.position[at] !== layout.storage.core.floats[layout.placeOf(Group.start, at, dim)])
        return true;
    }
    return false;
  }

  private rebuild(): void {
    const { model, layout, flags } = this;
    const { floats, words } = layout.storage.core;
    const inverseMass = (this.inverseMass = model.mass.map((mass, particle) =>
      flags[particle] ? 0 : 1 / mass,
    ));
    this.held = flags
      .map((_, particle) => particle)
      .filter((particle) => inverseMass[particle] === 0);
    this.pace = paceOf(model, inverseMass);
    layout.writeVectors(Group.inverseMass, inverseMass, 1);
    layout.setWord(Network.isStale, 1);
    const { pin, length } = findNearestPins(model, this.links, inverseMass, this.held);
    for (let entry = 0; entry < 2 * layout.lanes.length; entry++) {
      const at =
        (layout.lanes[entry >> 1] +
          layout.toDetail +
          Detail.tethers +
          (entry & 1) * Detail.tetherBytes) >>
        2;
      words[at] = 4 * model.dim * (pin[entry] ?? 0);
      floats[at + ROW] = length[entry] ?? Infinity;
    }
  }
}
