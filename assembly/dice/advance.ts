// The first pass of a step: flies every world as if it had no walls, four coordinates at a time.
import { absolute, add, addProduct, both, drop, equal, keep, LANES, multiply, splat, subtract } from '../lanes/lanes';
import { threadScratch } from '../pack/memory';
import { kick } from '../verlet/law';
import { DiceBatch, DicePlane } from './batch';

/** Worlds that go through the passes together, few enough that their logs stay in the nearest cache. */
export const RUN = 128;

/** What the flight notes of a die's coordinate and the box's, for the later passes. Each entry is a `Wide`. */
export const enum Log {
  /** The die's state before the flight, and then from `box` the box's. */
  value, low, rate, box,
  /** The die's less the box's, after the flight. */
  relative = 6,
  /** A bound on its rate, times dt. It is 0 only if nothing moved and the user wrote to neither value. */
  sweep,
  /** Its acceleration times dt²/2, plus its rounding error. */
  slack,
  count,
}

export const LOG_BYTES: usize = sizeof<Wide>() * Log.count;
/** Where the logs lie in the thread's scratch: those of a run's pairs, and then those of its angles. */
export const PAIR_LOGS: usize = 4096;
export const ANGLE_LOGS: usize = PAIR_LOGS + LOG_BYTES * ((2 * RUN) / LANES);

const ROUNDING: f32 = 4e-7;
/** Too small to change a margin. */
const WRITTEN: f32 = 1e-30;

@inline export function entryOf(log: usize, entry: i32): usize {
  return log + sizeof<Wide>() * entry;
}

/** Flies one body's coordinates, and keeps what the sum rounds off. Returns where the user had left the values alone. */
@inline function flyBody(at: usize, planeBytes: usize, log: usize, travel: Wide, rate: Wide, boost: Wide): Wide {
  const rates = at + planeBytes * DicePlane.rate, lows = at + planeBytes * DicePlane.low, seen = at + planeBytes * DicePlane.seen;
  const value = load<Wide>(at), isUnwritten = equal<Wide>(value, load<Wide>(seen)), low = keep<Wide>(isUnwritten, load<Wide>(lows));
  const whole = add<Wide>(low, travel), next = add<Wide>(value, whole);
  store<Wide>(entryOf(log, Log.value), value);
  store<Wide>(entryOf(log, Log.low), low);
  store<Wide>(entryOf(log, Log.rate), rate);
  store<Wide>(rates, add<Wide>(rate, boost));
  store<Wide>(lows, subtract<Wide>(whole, subtract<Wide>(next, value)));
  store<Wide>(seen, next);
  store<Wide>(at, next);
  return isUnwritten;
}

function flyCoordinates(batch: DiceBatch, die: usize, end: usize, log: usize): void {
  const toBox = batch.arrayBytes * 3, planeBytes = toBox * 2, dt = splat<Wide>(batch.dt), halfDt = splat<Wide>(0.5 * batch.dt);
  // V8 moves what does not change out of a loop only if the loop is sure to run, hence `do` in the hot ones.
  do {
    const box = die + toBox, dieRate = load<Wide>(die + planeBytes * DicePlane.rate), fall = load<Wide>(die + planeBytes * DicePlane.gravity);
    const diePull = subtract<Wide>(fall, multiply<Wide>(fall, load<Wide>(die + planeBytes * DicePlane.force)));
    const dieTravel = multiply<Wide>(kick<Wide>(dieRate, diePull, halfDt), dt), dieBoost = multiply<Wide>(diePull, dt);
    const isDieUnwritten = flyBody(die, planeBytes, log, dieTravel, dieRate, dieBoost);
    const boxRate = load<Wide>(box + planeBytes * DicePlane.rate), force = load<Wide>(box + planeBytes * DicePlane.force);
    const boxPull = addProduct<Wide>(load<Wide>(box + planeBytes * DicePlane.gravity), force, load<Wide>(box + planeBytes * DicePlane.inverseMass));
    const boxTravel = multiply<Wide>(kick<Wide>(boxRate, boxPull, halfDt), dt), boxBoost = multiply<Wide>(boxPull, dt);
    const isUnwritten = both<Wide>(isDieUnwritten, flyBody(box, planeBytes, entryOf(log, Log.box), boxTravel, boxRate, boxBoost));
    const sag = multiply<Wide>(absolute<Wide>(subtract<Wide>(dieBoost, boxBoost)), halfDt), boxValue = load<Wide>(box);
    const sweep = add<Wide>(absolute<Wide>(subtract<Wide>(dieTravel, boxTravel)), sag);
    store<Wide>(entryOf(log, Log.relative), subtract<Wide>(load<Wide>(die), boxValue));
    store<Wide>(entryOf(log, Log.sweep), add<Wide>(sweep, drop<Wide>(isUnwritten, splat<Wide>(WRITTEN))));
    store<Wide>(entryOf(log, Log.slack), addProduct<Wide>(sag, absolute<Wide>(boxValue), splat<Wide>(ROUNDING)));
    die += sizeof<Wide>();
    log += LOG_BYTES;
  } while (die < end);
}

/** Flies the worlds [begin, end), which lie in one run. */
export function advance(batch: DiceBatch, begin: i32, end: i32): void {
  const pairs = batch.planes, angles = pairs + batch.arrayBytes * 2;
  flyCoordinates(batch, pairs + 8 * begin, pairs + 8 * end, threadScratch + PAIR_LOGS);
  flyCoordinates(batch, angles + 4 * begin, angles + 4 * end, threadScratch + ANGLE_LOGS);
}
