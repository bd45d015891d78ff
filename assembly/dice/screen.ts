// The first pass of a step, four worlds at a time: finds the worlds that cannot meet a wall, and lists the others.
import {
  absolute, add, addProduct, anyLane, both, drop, equal, keep, LANES, less, loadSplat, maskBits, minimum, multiply, splat, subtract,
} from '../lanes/lanes';
import { spread } from '../lanes/layout';
import { appendLanes } from '../lanes/lists';
import { cosine, sine, turnsOf } from '../lanes/trigonometry';
import { acceleration, drift, kick } from '../verlet/law';
import { DiceBatch, DiceColumn, DiceSizes } from './batch';

/** The test's own error is at most the first times the sizes of the coordinates, plus the second times the box's size. */
const ROUNDING = memory.data<f32>([4e-7, 8e-6]);

/** The times for `advance` are one for each of a chunk's pairs of coordinates, and from here one for each angle. */
export const ANGLE_TIMES: usize = 8 * DiceSizes.chunk;

/** One axis of (x, y) pairs, whose second four floats are `step` bytes after the first. */
@inline function loadAxis(address: usize, axis: i32, step: usize = 16): Wide {
  if (ASC_FEATURE_SIMD) {
    const first = v128.load(address), second = v128.load(address + step);
    return <Wide>(axis == 0 ? v128.shuffle<f32>(first, second, 0, 2, 4, 6) : v128.shuffle<f32>(first, second, 1, 3, 5, 7));
  } else {
    return load<Wide>(address + 4 * axis);
  }
}

@inline function loadColumn(columns: usize, column: DiceColumn, axis: i32): Wide {
  return loadAxis(columns + column, axis, DiceColumn.groupBytes);
}

@inline function sumOfSizes(a: Wide, b: Wide): Wide {
  return add<Wide>(absolute<Wide>(a), absolute<Wide>(b));
}

/** Where the user has left a body's position and angle alone. The offsets are in a plane. */
function isUnwritten(batch: DiceBatch, pair: usize, angle: usize): Wide {
  const columns = batch.columnsOf(pair), values = batch.planes + pair;
  return both<Wide>(
    equal<Wide>(load<Wide>(batch.planes + angle), load<Wide>(batch.columnsOf(angle), DiceColumn.seen)),
    both<Wide>(equal<Wide>(loadAxis(values, 0), loadColumn(columns, DiceColumn.seen, 0)), equal<Wide>(loadAxis(values, 1), loadColumn(columns, DiceColumn.seen, 1))));
}

/** Fills in `times` for the worlds [begin, end), with 0 for those that it lists. Returns the end of the list. */
export function screen(batch: DiceBatch, begin: i32, end: i32, times: usize, listEnd: usize): usize {
  const dt = splat<Wide>(batch.dt), halfDt = splat<Wide>(batch.dt * 0.5), zero = splat<Wide>(0);
  const gravityX = splat<Wide>(batch.gravity), gravityY = splat<Wide>(batch.gravityY);
  const toAngle = batch.arrayBytes * 2, toBox = batch.arrayBytes * 3, values = batch.planes, rates = values + 2 * toBox, forces = rates + 2 * toBox;
  for (let world = begin; world < end; world += LANES) {
    const one = <usize>world << 2, die = one << 1, box = die + toBox, dieAngle = one + toAngle, boxAngle = dieAngle + toBox;
    const dieColumns = batch.columnsOf(die), boxColumns = dieColumns + 4 * toBox;

    // The die's motion relative to the box.
    const dieInverse = loadColumn(dieColumns, DiceColumn.inverseMass, 0), boxInverse = loadColumn(boxColumns, DiceColumn.inverseMass, 0);
    const ax = subtract<Wide>(keep<Wide>(less<Wide>(zero, dieInverse), gravityX), acceleration<Wide>(loadAxis(forces + box, 0), boxInverse, gravityX));
    const ay = subtract<Wide>(keep<Wide>(less<Wide>(zero, dieInverse), gravityY), acceleration<Wide>(loadAxis(forces + box, 1), boxInverse, gravityY));
    const vx = subtract<Wide>(loadAxis(rates + die, 0), loadAxis(rates + box, 0)), vy = subtract<Wide>(loadAxis(rates + die, 1), loadAxis(rates + box, 1));
    const boxX = loadAxis(values + box, 0), boxY = loadAxis(values + box, 1);
    const x = drift<Wide>(subtract<Wide>(loadAxis(values + die, 0), boxX), kick<Wide>(vx, ax, halfDt), dt);
    const y = drift<Wide>(subtract<Wide>(loadAxis(values + die, 1), boxY), kick<Wide>(vy, ay, halfDt), dt);
    const inverseInertia = load<Wide>(batch.columnsOf(boxAngle), DiceColumn.inverseMass), alpha = multiply<Wide>(load<Wide>(forces + boxAngle), inverseInertia);
    const dieSpin = load<Wide>(rates + dieAngle), boxSpin = load<Wide>(rates + boxAngle);
    const dieEnd = drift<Wide>(load<Wide>(values + dieAngle), dieSpin, dt), boxEnd = drift<Wide>(load<Wide>(values + boxAngle), kick<Wide>(boxSpin, alpha, halfDt), dt);
    const halfX = loadColumn(dieColumns, DiceColumn.trait, 0), halfY = loadColumn(dieColumns, DiceColumn.trait, 1);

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
    const boxTurns = turnsOf<Wide>(boxEnd), tilt = turnsOf<Wide>(subtract<Wide>(dieEnd, boxEnd));
    const cos = cosine<Wide>(boxTurns), sin = sine<Wide>(boxTurns), along = absolute<Wide>(cosine<Wide>(tilt)), across = absolute<Wide>(sine<Wide>(tilt));
    const centreX = addProduct<Wide>(multiply<Wide>(cos, x), sin, y), centreY = subtract<Wide>(multiply<Wide>(cos, y), multiply<Wide>(sin, x));
    const gapX = subtract<Wide>(loadColumn(boxColumns, DiceColumn.trait, 0), addProduct<Wide>(addProduct<Wide>(absolute<Wide>(centreX), halfX, along), halfY, across));
    const gapY = subtract<Wide>(loadColumn(boxColumns, DiceColumn.trait, 1), addProduct<Wide>(addProduct<Wide>(absolute<Wide>(centreY), halfX, across), halfY, along));
    const isClear = less<Wide>(margin, minimum<Wide>(gapX, gapY));

    // A die at rest in an immovable box that does not turn sleeps, until the user writes to either of them.
    let resting = drop<Wide>(isClear, load<Wide>(batch.resting + one));
    if (anyLane<Wide>(less<Wide>(zero, resting))) resting = keep<Wide>(both<Wide>(isUnwritten(batch, die, dieAngle), isUnwritten(batch, box, boxAngle)), resting);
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
