// How large the forces are and how far off, from the exact sums for a few bodies.
import { indexAt, setIndex } from '../../core/lanes/lists';
import { Row, zeroRow } from '../../core/lanes/rows';
import { PROBLEM } from './call';
import { addNear } from './near';
import { rowAt } from './rows';

/** Root mean squares over the bodies. */
@unmanaged export class Accuracy {
  force: f32;
  /** What the error is taken to be at most. */
  error: f32;
}

/** So many samples are spread evenly, and as many again go where the errors are expected. */
const SAMPLES = 8;
/** So few may show this many times too small an error. */
const SAFETY: f64 = 1.4;
/** The expected error is trusted at least this far, whatever the samples show. */
const LEAST_TRUST: f64 = 0.8;
/** A long sum is taken in runs, so that its rounding stays small. */
const RUN = 512;

const ACCURACY = changetype<Accuracy>(memory.data(offsetof<Accuracy>(), 16));
// For each sample: its index, its body, and its exact force.
const INDICES = memory.data(2 * 4 * SAMPLES, 16);
const SAMPLED = memory.data(2 * 16 * SAMPLES, 16);
const EXACT = memory.data(2 * 16 * SAMPLES, 16);

/** In f64, where it cannot overflow. */
@inline function squareOf(row: Row): f64 {
  return <f64>row.x * <f64>row.x + <f64>row.y * <f64>row.y + <f64>row.z * <f64>row.z;
}

/** For the `SAMPLES` samples from `first` on, which have their indices. */
function sumExactly(first: i32): void {
  const bodies = PROBLEM.bodies;
  for (let sample = first; sample < first + SAMPLES; sample++) {
    v128.store(rowAt(SAMPLED, sample), v128.load(rowAt(bodies, indexAt(INDICES, sample))));
    v128.store(rowAt(EXACT, sample), zeroRow());
  }
  for (let begin = 0; begin < PROBLEM.count; begin += RUN) {
    const end = rowAt(bodies, min(begin + RUN, PROBLEM.count));
    addNear(rowAt(SAMPLED, first), rowAt(EXACT, first), SAMPLES, rowAt(bodies, begin), end);
  }
}

/** From bodies that are spread evenly through the tree's order. It comes before the walks. */
export function guessRmsForce(): f32 {
  for (let sample = 0; sample < SAMPLES; sample++)
    setIndex(INDICES, sample, (PROBLEM.count / (2 * SAMPLES)) * (2 * sample + 1));
  sumExactly(0);
  let sum: f64 = 0;
  for (let sample = 0; sample < SAMPLES; sample++) sum += squareOf(v128.load(rowAt(EXACT, sample)));
  return <f32>sqrt(sum / SAMPLES);
}

/**
 * Takes one sample from each of equal shares of the expected square error, whose sum is `total`.
 */
function sampleByError(total: f64): void {
  const step = total / SAMPLES;
  const last = PROBLEM.count - 1;
  const forces = PROBLEM.forces;
  let index = 0;
  let sum = <f64>load<f32>(forces, 12);
  for (let sample = 0; sample < SAMPLES; sample++) {
    const goal = (<f64>sample + 0.5) * step;
    while (sum < goal && index < last) sum += <f64>load<f32>(rowAt(forces, ++index), 12);
    setIndex(INDICES, SAMPLES + sample, index);
  }
  sumExactly(SAMPLES);
}

/**
 * The sum of the square errors of all bodies. Each sample counts for as many bodies as it was
 * unlikely to be taken, by either way of taking it: this is multiple importance sampling.
 */
function measureError(expected: f64): f64 {
  sampleByError(expected);
  let sum: f64 = 0;
  for (let sample = 0; sample < 2 * SAMPLES; sample++) {
    const walked = v128.load(rowAt(PROBLEM.forces, indexAt(INDICES, sample)));
    const chance = SAMPLES * (1 / <f64>PROBLEM.count + <f64>walked.w / expected);
    sum += squareOf(walked - v128.load(rowAt(EXACT, sample))) / chance;
  }
  return sum;
}

/** Comes after a walk. The next call overwrites what it returns. */
export function measureAccuracy(): Accuracy {
  const count = <f64>PROBLEM.count;
  let force: f64 = 0;
  let expected: f64 = 0;
  for (let at = PROBLEM.forces, end = rowAt(at, PROBLEM.count); at < end; at += 16) {
    const row = v128.load(at);
    force += squareOf(row);
    expected += <f64>row.w;
  }
  const measured = expected > 0 ? measureError(expected) : 0;
  ACCURACY.force = <f32>sqrt(force / count);
  ACCURACY.error = <f32>max(SAFETY * sqrt(measured / count), LEAST_TRUST * sqrt(expected / count));
  return ACCURACY;
}
