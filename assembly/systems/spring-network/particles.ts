// The particles, in the network's own order. A particle's number in that order is its slot.
import { Row, withoutW } from '../../core/lanes/rows';

/**
 * Four particles make a group, which has a cache line for each field, and 32 groups make a block.
 * A block keeps each field's lines together, so a pass fetches only the fields that it uses.
 * A spare line after each field spreads them over the cache.
 */
export const enum ParticleLayout {
  shift = 0,
  velocity = 2112,
  memory = 4224,
  start = 6336,
  acceleration = 8448,
  forDampers = 10560,
  /** These three have a lane a particle. */
  radius = 12672,
  friction = 12688,
  drag = 12704,
  /** A `Triple`, and the squares of the clearances: see contact/survey.ts. */
  headings = 14784,
  clearance = 14832,
  /** The w of `shift` and of `velocity`, which a spring finds beside the row that it changes. */
  inverseMass = 12,
  blockSlots = 128,
  blockBytes = 16896,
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

/** `blocks` is the address of a network's first block. */
@inline export function particleOf(blocks: usize, slot: i32): Particle {
  const block = <usize>slot / ParticleLayout.blockSlots;
  const place = <usize>slot % ParticleLayout.blockSlots;
  return changetype<Particle>(blocks + block * ParticleLayout.blockBytes + (place << 4));
}

/** `slot` is the first of the group. */
@inline export function groupIn(blocks: usize, slot: i32): usize {
  return changetype<usize>(particleOf(blocks, slot));
}

@inline export function particleIn(group: usize, lane: i32): Particle {
  return changetype<Particle>(group + ((<usize>lane) << 4));
}

@inline export function withW(row: Row, w: f32): Row {
  return f32x4.replace_lane(row, 3, w);
}
