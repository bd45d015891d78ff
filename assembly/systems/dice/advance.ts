// The first pass of a step: flies every world as if it had no walls, four coordinates at a time.
import { absolute, both, drop, equal, keep, LANES, splat } from '../../core/lanes/lanes';
import { threadScratch } from '../../core/pack/memory';
import { kick } from '../../kernels/verlet/law';
import { DiceBatch } from './batch';

/**
 * Worlds that go through the passes together, few enough that their logs stay in the nearest cache.
 */
export const RUN = 128;

/**
 * What the flight notes of a die's coordinate and the box's, for the later passes. Each entry is a
 * `Wide`.
 */
export const enum Log {
  /** The die's state before the flight, and then from `box` the box's. */
  value,
  low,
  rate,
  box,
  /** The die's less the box's, after the flight. */
  relative = 6,
  /**
   * A bound on its rate, times dt. It is 0 only if nothing moved and the user wrote to neither
   * value.
   */
  sweep,
  /** Its acceleration times dt²/2, plus its rounding error. */
  slack,
  count,
}

export const LOG_BYTES: usize = sizeof<Wide>() * Log.count;
/**
 * Where the logs lie in the thread's scratch: those of a run's pairs, and then those of its angles.
 */
export const PAIR_LOGS: usize = 4096;
export const ANGLE_LOGS: usize = PAIR_LOGS + LOG_BYTES * ((2 * RUN) / LANES);

const ROUNDING: f32 = 4e-7;
/** Too small to change a margin. */
const WRITTEN: f32 = 1e-30;

@inline export function entryOf(log: usize, entry: i32): usize {
  return log + sizeof<Wide>() * entry;
}

/**
 * Flies one body's coordinates, and keeps what the sum rounds off. Returns where the user had left
 * the values alone.
 */
@inline function flyBody(
  at: usize,
  rates: usize,
  lows: usize,
  seen: usize,
  log: usize,
  travel: Wide,
  rate: Wide,
  nextRate: Wide,
): Wide {
  const value = load<Wide>(at);
  const isUnwritten = equal<Wide>(value, load<Wide>(seen));
  const low = keep<Wide>(isUnwritten, load<Wide>(lows));
  const whole = low + travel;
  const next = value + whole;
  store<Wide>(log, value, sizeof<Wide>() * Log.value);
  store<Wide>(log, low, sizeof<Wide>() * Log.low);
  store<Wide>(log, rate, sizeof<Wide>() * Log.rate);
  store<Wide>(rates, nextRate);
  store<Wide>(lows, whole - (next - value));
  store<Wide>(seen, next);
  store<Wide>(at, next);
  return isUnwritten;
}

function flyCoordinates(batch: DiceBatch, die: usize, end: usize, log: usize): void {
  const toBox = batch.arrayBytes * 3;
  const dt = splat<Wide>(batch.dt);
  const halfDt = splat<Wide>(0.5 * batch.dt);
  // V8 moves what does not change out of a loop only if the loop is sure to run, hence `do` in the
  // hot ones.
  do {
    // The halves of the planes, in the order of `DicePlane`. One stride, added again and again,
    // needs one register.
    const box = die + toBox;
    const dieRates = box + toBox;
    const boxRates = dieRates + toBox;
    const sleeps = boxRates + toBox;
    const forces = sleeps + toBox;
    const dieLows = forces + toBox;
    const boxLows = dieLows + toBox;
    const dieSeen = boxLows + toBox;
    const boxSeen = dieSeen + toBox;
    const falls = boxSeen + toBox;
    const boxFalls = falls + toBox;
    const boxInverseMasses = boxFalls + toBox * 2;
    const dieRate = load<Wide>(dieRates);
    const fall = load<Wide>(falls);
    // The flag is 0 or 1, and a product is cheaper here than a comparison and a choice.
    const diePull = fall - fall * load<Wide>(sleeps);
    const boxRate = load<Wide>(boxRates);
    const boxPull = load<Wide>(boxFalls) + load<Wide>(forces) * load<Wide>(boxInverseMasses);
    const dieTravel = kick<Wide>(dieRate, diePull, halfDt) * dt;
    const boxTravel = kick<Wide>(boxRate, boxPull, halfDt) * dt;
    const nextDieRate = kick<Wide>(dieRate, diePull, dt);
    const nextBoxRate = kick<Wide>(boxRate, boxPull, dt);
    const boxLog = entryOf(log, Log.box);
    const isUnwritten = both<Wide>(
      flyBody(die, dieRates, dieLows, dieSeen, log, dieTravel, dieRate, nextDieRate),
      flyBody(box, boxRates, boxLows, boxSeen, boxLog, boxTravel, boxRate, nextBoxRate),
    );
    const sag = absolute<Wide>(diePull - boxPull) * (dt * halfDt);
    const boxValue = load<Wide>(box);
    const sweep = absolute<Wide>(dieTravel - boxTravel) + sag;
    store<Wide>(entryOf(log, Log.relative), load<Wide>(die) - boxValue);
    store<Wide>(entryOf(log, Log.sweep), sweep + drop<Wide>(isUnwritten, splat<Wide>(WRITTEN)));
    store<Wide>(entryOf(log, Log.slack), sag + absolute<Wide>(boxValue) * splat<Wide>(ROUNDING));
    log += LOG_BYTES;
  } while ((die += sizeof<Wide>()) < end);
}

/** Flies the worlds [begin, end), which lie in one run. */
export function advance(batch: DiceBatch, begin: i32, end: i32): void {
  const pairs = batch.planes;
  const angles = pairs + batch.arrayBytes * 2;
  flyCoordinates(batch, pairs + 8 * begin, pairs + 8 * end, threadScratch + PAIR_LOGS);
  flyCoordinates(batch, angles + 4 * begin, angles + 4 * end, threadScratch + ANGLE_LOGS);
}
