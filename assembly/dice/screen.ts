// The first pass of a step, four worlds at a time: finds the worlds that cannot meet a wall, and lists the others.
import {
  absolute, add, addProduct, anyLane, both, drop, equal, keep, LANES, less, loadSplat, maskBits, minimum, multiply, splat, subtract,
} from '../lanes/lanes';
import { spread } from '../lanes/layout';
import { appendLanes } from '../lanes/lists';
import { cosine, headingOf, sine } from '../lanes/trigonometry';
import { acceleration, drift, kick } from '../verlet/law';
import { DiceBatch, DicePlane, DiceSizes } from './batch';

/** The test's own error is at most the first times the sizes of the coordinates, plus the second times the box's size. */
const ROUNDING = memory.data<f32>([4e-7, 1e-4]);

/** The times for `advance` are one for each of a chunk's pairs of coordinates, and from here one for each angle. */
export const ANGLE_TIMES: usize = 8 * DiceSizes.chunk;

/** One axis of (x, y) pairs. */
@inline function loadAxis(address: usize, axis: i32): Wide {
  if (ASC_FEATURE_SIMD) {
    const first = v128.load(address), second = v128.load(address, 16);
    return <Wide>(axis == 0 ? v128.shuffle<f32>(first, second, 0, 2, 4, 6) : v128.shuffle<f32>(first, second, 1, 3, 5, 7));
  } else {
    return load<Wide>(address + 4 * axis);
  }
}

@inline function sumOfSizes(a: Wide, b: Wide): Wide {
  return add<Wide>(absolute<Wide>(a), absolute<Wide>(b));
}

/** How far the user has moved a body: 0 where its position and angle are as the last step left them. */
function rewritten(pair: usize, angle: usize, toSeen: usize): Wide {
  const x = subtract<Wide>(loadAxis(pair, 0), loadAxis(pair + toSeen, 0)), y = subtract<Wide>(loadAxis(pair, 1), loadAxis(pair + toSeen, 1));
  return add<Wide>(sumOfSizes(x, y), absolute<Wide>(subtract<Wide>(load<Wide>(angle), load<Wide>(angle + toSeen))));
}

/** Fills in `times` for the worlds [begin, end), with 0 for those that it lists. Returns the end of the list. */
export function screen(batch: DiceBatch, begin: i32, end: i32, times: usize, listEnd: usize): usize {
  const dt = splat<Wide>(batch.dt), halfDt = splat<Wide>(batch.dt * 0.5), zero = splat<Wide>(0);
  const gravityX = splat<Wide>(batch.gravity), gravityY = splat<Wide>(batch.gravityY);
  const toBox = batch.arrayBytes * 3, rates = toBox * (2 * DicePlane.rate), forces = toBox * (2 * DicePlane.force);
  const inverses = toBox * (2 * DicePlane.inverseMass), traits = toBox * (2 * DicePlane.trait);
  for (let world = begin; world < end; world += LANES) {
    const one = <usize>world << 2, die = batch.planes + (one << 1), box = die + toBox, dieAngle = batch.planes + batch.arrayBytes * 2 + one, boxAngle = dieAngle + toBox;

    // The die's motion relative to the box.
    const dieInverse = loadAxis(inverses + die, 0), boxInverse = loadAxis(inverses + box, 0);
    const ax = subtract<Wide>(keep<Wide>(less<Wide>(zero, dieInverse), gravityX), acceleration<Wide>(loadAxis(forces + box, 0), boxInverse, gravityX));
    const ay = subtract<Wide>(keep<Wide>(less<Wide>(zero, dieInverse), gravityY), acceleration<Wide>(loadAxis(forces + box, 1), boxInverse, gravityY));
    const vx = subtract<Wide>(loadAxis(rates + die, 0), loadAxis(rates + box, 0)), vy = subtract<Wide>(loadAxis(rates + die, 1), loadAxis(rates + box, 1));
    const boxX = loadAxis(box, 0), boxY = loadAxis(box, 1);
    const x = drift<Wide>(subtract<Wide>(loadAxis(die, 0), boxX), kick<Wide>(vx, ax, halfDt), dt);
    const y = drift<Wide>(subtract<Wide>(loadAxis(die, 1), boxY), kick<Wide>(vy, ay, halfDt), dt);
    const inverseInertia = load<Wide>(inverses + boxAngle), alpha = multiply<Wide>(load<Wide>(forces + boxAngle), inverseInertia);
    const dieSpin = load<Wide>(rates + dieAngle), boxSpin = load<Wide>(rates + boxAngle);
    const dieEnd = drift<Wide>(load<Wide>(dieAngle), dieSpin, dt), boxEnd = drift<Wide>(load<Wide>(boxAngle), kick<Wide>(boxSpin, alpha, halfDt), dt);
    const halfX = loadAxis(traits + die, 0), halfY = loadAxis(traits + die, 1);

    // A gap that dips to 0 within the step ends below bend·dt²/2, where `bend` bounds its second derivative as in survey.ts.
    const pull = sumOfSizes(ax, ay), startSpeed = sumOfSizes(vx, vy), startSpin = sumOfSizes(boxSpin, subtract<Wide>(dieSpin, boxSpin));
    const speed = kick<Wide>(startSpeed, pull, dt), spin = kick<Wide>(startSpin, absolute<Wide>(add<Wide>(alpha, alpha)), dt);
    const size = drift<Wide>(add<Wide>(sumOfSizes(x, y), add<Wide>(halfX, halfY)), speed, dt);
    const bend = addProduct<Wide>(addProduct<Wide>(pull, absolute<Wide>(alpha), size), spin, addProduct<Wide>(add<Wide>(speed, speed), spin, size));
    const coordinates = addProduct<Wide>(sumOfSizes(boxX, boxY), sumOfSizes(boxEnd, dieEnd), size);
    const rounding = addProduct<Wide>(multiply<Wide>(coordinates, loadSplat<Wide>(ROUNDING)), size, loadSplat<Wide>(ROUNDING + 4));
    const margin = addProduct<Wide>(rounding, bend, multiply<Wide>(dt, halfDt));
    const unrest = add<Wide>(add<Wide>(boxInverse, inverseInertia), add<Wide>(startSpeed, startSpin));

    // The least of the 16 gaps at the end of the step.
    const heading = headingOf<Wide>(boxEnd), tilt = headingOf<Wide>(subtract<Wide>(dieEnd, boxEnd));
    const cos = cosine<Wide>(heading), sin = sine<Wide>(heading), along = cosine<Wide>(tilt), across = absolute<Wide>(sine<Wide>(tilt));
    const centreX = addProduct<Wide>(multiply<Wide>(cos, x), sin, y), centreY = subtract<Wide>(multiply<Wide>(cos, y), multiply<Wide>(sin, x));
    const gapX = subtract<Wide>(loadAxis(traits + box, 0), addProduct<Wide>(addProduct<Wide>(absolute<Wide>(centreX), halfX, along), halfY, across));
    const gapY = subtract<Wide>(loadAxis(traits + box, 1), addProduct<Wide>(addProduct<Wide>(absolute<Wide>(centreY), halfX, across), halfY, along));
    const isClear = less<Wide>(margin, minimum<Wide>(gapX, gapY));

    // A die at rest in an immovable box that does not turn sleeps, until the user writes to either of them.
    let resting = drop<Wide>(isClear, load<Wide>(batch.resting + one));
    if (anyLane<Wide>(less<Wide>(zero, resting))) {
      const toSeen = toBox * (2 * DicePlane.seen);
      resting = keep<Wide>(equal<Wide>(add<Wide>(rewritten(die, dieAngle, toSeen), rewritten(box, boxAngle, toSeen)), zero), resting);
    }
    store<Wide>(batch.resting + one, resting);
    const sleeps = both<Wide>(less<Wide>(zero, resting), equal<Wide>(unrest, zero)), time = subtract<Wide>(keep<Wide>(isClear, dt), keep<Wide>(sleeps, dt));
    const place = <usize>(world - begin) << 2;
    store<Wide>(times + 2 * place, spread<Wide>(time, 2, 0));
    store<Wide>(times + 2 * place, spread<Wide>(time, 2, 1), sizeof<Wide>());
    store<Wide>(times + place, time, ANGLE_TIMES);
    listEnd = appendLanes<Wide>(listEnd, world, maskBits<Wide>(equal<Wide>(time, zero)));
  }
  return listEnd;
}
