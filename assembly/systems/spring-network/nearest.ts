// For each particle of a chunk, the obstacle that is nearest to it. The fields lie in columns, like
// the probes', so an obstacle is compared with four particles at a time.
import {
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
} from '../../collision/obstacles/probes';
import { choose, less, maximum, minimum, splat } from '../../core/lanes/lanes';
import { readAcross, Row } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { ContactScratch, scratchFor } from './contact/scratch';

/** Particles that are measured together. They are neighbours, so their box is small. */
export const CHUNK = 64;

/** Bytes in a column. A chunk may run over by a group. */
const COLUMN: usize = 4 * (CHUNK + 4);
const SLOT: usize = 0;
/** The obstacle's index, as a float. */
const OBSTACLE: usize = COLUMN;
const DISTANCE: usize = 2 * COLUMN;
const NEXT_DISTANCE: usize = 3 * COLUMN;
const NORMAL_X: usize = 4 * COLUMN;
const NORMAL_Y: usize = 5 * COLUMN;
const NORMAL_Z: usize = 6 * COLUMN;

/** A particle of the chunk, and the obstacle that is nearest to it. */
@unmanaged export class Close {
  @inline get slot(): i32 {
    return load<i32>(changetype<usize>(this), SLOT);
  }
  @inline set slot(value: i32) {
    store<i32>(changetype<usize>(this), value, SLOT);
  }

  @inline get obstacle(): i32 {
    return <i32>load<f32>(changetype<usize>(this), OBSTACLE);
  }

  @inline get distance(): f32 {
    return load<f32>(changetype<usize>(this), DISTANCE);
  }

  /** From the second nearest. */
  @inline get nextDistance(): f32 {
    return load<f32>(changetype<usize>(this), NEXT_DISTANCE);
  }

  @inline get normal(): Row {
    return readAcross(changetype<usize>(this) + NORMAL_X, COLUMN);
  }
}

@inline export function closeAt(index: i32): Close {
  return changetype<Close>(scratchFor(ContactScratch.chunk) + ((<usize>index) << 2));
}

export function forgetNearest(count: i32): void {
  const far = splat<Wide>(Infinity);
  const end = changetype<usize>(closeAt(count));
  for (let close = changetype<usize>(closeAt(0)); close < end; close += sizeof<Wide>()) {
    store<Wide>(close, far, DISTANCE);
    store<Wide>(close, far, NEXT_DISTANCE);
  }
}

@inline function replaceWhere(mask: Wide, field: usize, value: Wide): void {
  store<Wide>(field, choose<Wide>(mask, value, load<Wide>(field)));
}

/** Takes in the obstacle that the probes have just been measured against. */
export function keepNearest(obstacle: i32, count: i32): void {
  const index = splat<Wide>(<f32>obstacle);
  const end = changetype<usize>(closeAt(count));
  let probe = threadScratch;
  for (let close = changetype<usize>(closeAt(0)); close < end; close += sizeof<Wide>()) {
    const distance = load<Wide>(probe, PROBE_DISTANCE);
    const nearest = load<Wide>(close, DISTANCE);
    const next = minimum<Wide>(load<Wide>(close, NEXT_DISTANCE), maximum<Wide>(distance, nearest));
    const isNearer = less<Wide>(distance, nearest);
    store<Wide>(close, next, NEXT_DISTANCE);
    replaceWhere(isNearer, close + DISTANCE, distance);
    replaceWhere(isNearer, close + OBSTACLE, index);
    replaceWhere(isNearer, close + NORMAL_X, load<Wide>(probe, PROBE_NORMAL_X));
    replaceWhere(isNearer, close + NORMAL_Y, load<Wide>(probe, PROBE_NORMAL_Y));
    replaceWhere(isNearer, close + NORMAL_Z, load<Wide>(probe, PROBE_NORMAL_Z));
    probe += sizeof<Wide>();
  }
}
