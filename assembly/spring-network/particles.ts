// The particles, in the network's own order. A particle's number in that order is its slot.
import { Row } from '../lanes/rows';

/**
 * Four particles make a group, which has a cache line for each field. A sweep then reads nothing
 * but shifts, and the odd number of lines spreads them over the cache.
 */
export const enum ParticleLayout {
  shift = 0,
  velocity = 64,
  memory = 128,
  start = 192,
  acceleration = 256,
  forDampers = 320,
  /** These four have a lane a particle. */
  clearance = 384,
  radius = 400,
  friction = 416,
  drag = 432,
  /** The w of `shift` and of `velocity`, which a spring finds beside the row that it changes. */
  inverseMass = 12,
  groupBytes = 448,
}

/** 1D and 2D networks have zeros on the axes that they lack. */
@unmanaged export class Particle {
  @inline rowAt(field: usize): Row {
    return load<Row>(changetype<usize>(this) + field);
  }

  @inline setRowAt(field: usize, row: Row): void {
    store<Row>(changetype<usize>(this) + field, row);
  }

  /** The position, less `start`. Small numbers keep their digits far from the origin. */
  @inline get shift(): Row {
    return load<Row>(changetype<usize>(this), ParticleLayout.shift);
  }
  @inline set shift(row: Row) {
    store<Row>(changetype<usize>(this), row, ParticleLayout.shift);
  }

  @inline get velocity(): Row {
    return load<Row>(changetype<usize>(this), ParticleLayout.velocity);
  }
  @inline set velocity(row: Row) {
    store<Row>(changetype<usize>(this), row, ParticleLayout.velocity);
  }

  /**
   * XPBD: how far the last projection moved it; during one, `shift` without it. Verlet: the
   * velocity a substep ago.
   */
  @inline get memory(): Row {
    return load<Row>(changetype<usize>(this), ParticleLayout.memory);
  }
  @inline set memory(row: Row) {
    store<Row>(changetype<usize>(this), row, ParticleLayout.memory);
  }

  /** Where it began the step, or where a pin will end it. */
  @inline get start(): Row {
    return load<Row>(changetype<usize>(this), ParticleLayout.start);
  }
  @inline set start(row: Row) {
    store<Row>(changetype<usize>(this), row, ParticleLayout.start);
  }

  /** From gravity and the outside force. */
  @inline get acceleration(): Row {
    return load<Row>(changetype<usize>(this), ParticleLayout.acceleration);
  }
  @inline set acceleration(row: Row) {
    store<Row>(changetype<usize>(this), row, ParticleLayout.acceleration);
  }

  /** The velocity that dampers see, or the `shift` from which projected springs set out. */
  @inline get forDampers(): Row {
    return load<Row>(changetype<usize>(this), ParticleLayout.forDampers);
  }
  @inline set forDampers(row: Row) {
    store<Row>(changetype<usize>(this), row, ParticleLayout.forDampers);
  }

  /** 0 for a pin. */
  @inline get inverseMass(): f32 {
    return load<f32>(changetype<usize>(this), ParticleLayout.inverseMass);
  }

  @inline get position(): Row {
    return withoutW(this.start + this.shift);
  }

  /** The group's address, plus four bytes a lane. */
  @inline get lane(): usize {
    const address = changetype<usize>(this);
    return (address & ~63) + ((address & 63) >> 2);
  }

  /** While the square of `shift` is less than this, no obstacle can be touched. */
  @inline get clearance(): f32 {
    return load<f32>(this.lane, ParticleLayout.clearance);
  }
  @inline set clearance(value: f32) {
    store<f32>(this.lane, value, ParticleLayout.clearance);
  }

  @inline get radius(): f32 {
    return load<f32>(this.lane, ParticleLayout.radius);
  }

  @inline get friction(): f32 {
    return load<f32>(this.lane, ParticleLayout.friction);
  }

  @inline get drag(): f32 {
    return load<f32>(this.lane, ParticleLayout.drag);
  }
}

/** What a slot keeps between steps. An attempt at a step only reads it, so it can be made again. */
@unmanaged export class ParticleHistory {
  /** Where the last step left it. */
  position: Row;
  /** What rounding that position left over. */
  leftOver: Row;
  /** The last projection's move, as an acceleration. */
  acceleration: Row;
}

@inline export function particleIn(group: usize, lane: i32): Particle {
  return changetype<Particle>(group + ((<usize>lane) << 4));
}

@inline export function withW(row: Row, w: f32): Row {
  return f32x4.replace_lane(row, 3, w);
}

@inline export function withoutW(row: Row): Row {
  return withW(row, 0);
}
