// The second pass of a step, four worlds at a time: lists the worlds whose flight may have met a
// wall.
import {
  absolute,
  choose,
  equal,
  LANES,
  less,
  maskBits,
  minimum,
  splat,
} from '../../core/lanes/lanes';
import { appendLanes } from '../../core/lanes/lists';
import { cosine, headingOf, sine } from '../../core/lanes/trigonometry';
import { threadScratch } from '../../core/pack/memory';
import { ANGLE_LOGS, entryOf, Log, LOG_BYTES, PAIR_LOGS } from './advance';
import { DiceBatch, DicePlane } from './batch';

/** The error of the sines and of the sums below, and that of an angle as a fraction of it. */
const SINE_ERROR: f32 = 1e-4;
const ANGLE_ERROR: f32 = 4e-7;

/** One axis of (x, y) pairs, whose second `Wide` is `step` bytes after the first. */
@inline function loadAxis(address: usize, axis: i32, step: usize): Wide {
  if (IS_WIDE) {
    const first = v128.load(address);
    const second = v128.load(address + step);
    return <Wide>(
      (axis == 0
        ? v128.shuffle<f32>(first, second, 0, 2, 4, 6)
        : v128.shuffle<f32>(first, second, 1, 3, 5, 7))
    );
  } else {
    return load<Wide>(address + step * axis);
  }
}

@inline function sumOfAxes(address: usize): Wide {
  return loadAxis(address, 0, LOG_BYTES) + loadAxis(address, 1, LOG_BYTES);
}

/** Does the worlds [begin, end) of the run that was just flown, and returns the end of the list. */
export function screen(batch: DiceBatch, begin: i32, end: i32, listEnd: usize): usize {
  const toBox = batch.arrayBytes * 3;
  const planeBytes = toBox * 2;
  const dt = splat<Wide>(batch.dt);
  const zero = splat<Wide>(0);
  const next = sizeof<Wide>();
  let pairs = threadScratch + PAIR_LOGS;
  let angles = threadScratch + ANGLE_LOGS;
  let traits = batch.planes + planeBytes * DicePlane.trait + 8 * begin;
  let angle = batch.planes + batch.arrayBytes * 2 + 4 * begin;
  let world = begin;
  do {
    // The least of the 16 gaps at the end of the step.
    const relativeAngle = load<Wide>(entryOf(angles, Log.relative));
    const tilt = headingOf<Wide>(relativeAngle);
    const heading = headingOf<Wide>(load<Wide>(angle + toBox));
    const cos = cosine<Wide>(heading);
    const sin = sine<Wide>(heading);
    const along = cosine<Wide>(tilt);
    const across = sine<Wide>(absolute<Wide>(tilt));
    const x = loadAxis(entryOf(pairs, Log.relative), 0, LOG_BYTES);
    const y = loadAxis(entryOf(pairs, Log.relative), 1, LOG_BYTES);
    const halfX = loadAxis(traits, 0, next);
    const halfY = loadAxis(traits, 1, next);
    const centreX = absolute<Wide>(cos * x + sin * y);
    const centreY = absolute<Wide>(cos * y - sin * x);
    const gapX = loadAxis(traits + toBox, 0, next) - (centreX + halfX * along + halfY * across);
    const gapY = loadAxis(traits + toBox, 1, next) - (centreY + halfX * across + halfY * along);

    // A gap that dips to 0 within the step ends below bend·dt²/2, where `bend` bounds its second
    // derivative as in survey.ts.
    const travel = sumOfAxes(entryOf(pairs, Log.sweep));
    const angleSlack = load<Wide>(entryOf(angles, Log.slack));
    const turn =
      load<Wide>(entryOf(angles, Log.sweep)) +
      absolute<Wide>(load<Wide>(entryOf(angles, Log.box + Log.rate))) * dt;
    const sweep = turn + (angleSlack + angleSlack);
    const size = centreX + centreY + (halfX + halfY) + travel;
    const error =
      splat<Wide>(SINE_ERROR) + absolute<Wide>(relativeAngle) * splat<Wide>(ANGLE_ERROR);
    const swing = angleSlack + error + sweep * (sweep * splat<Wide>(0.5));
    const margin = sumOfAxes(entryOf(pairs, Log.slack)) + sweep * travel + swing * size;

    // A die at rest is looked at again, unless it sleeps (so that it did not fall) and nothing has
    // moved or been written.
    const rest = load<Wide>(angle + planeBytes * DicePlane.force);
    // One comparison serves: 1 − rest is 0 for `resting`, and negative for `disturbed`.
    const isUndisturbed = equal<Wide>(travel + turn, splat<Wide>(1) - rest);
    const isDone = choose<Wide>(
      less<Wide>(zero, rest),
      isUndisturbed,
      less<Wide>(margin, minimum<Wide>(gapX, gapY)),
    );
    listEnd = appendLanes<Wide>(listEnd, world, maskBits<Wide>(isDone) ^ ((1 << LANES) - 1));
    pairs += 2 * LOG_BYTES;
    angles += LOG_BYTES;
    traits += 2 * next;
    angle += next;
  } while ((world += LANES) < end);
  return listEnd;
}
