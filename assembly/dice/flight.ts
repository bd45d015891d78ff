// The first pass of a step, four worlds at a time: flies every world that cannot meet a wall, and lists the others.
import {
  absolute, add, addProduct, anyLane, both, drop, either, equal, keep, LANES, less, loadSplat, maskBits, minimum, multiply, splat, subtract,
} from '../lanes/lanes';
import { appendLanes } from '../lanes/lists';
import { cosine, sine, turnsOf } from '../lanes/trigonometry';
import { acceleration, inverseMassOf, kick } from '../verlet/law';
import { DiceBatch, DiceColumn } from './batch';

/** The test's own error is at most the first times the sizes of the coordinates, plus the second times the box's size. */
const ROUNDING = memory.data<f32>([4e-7, 8e-6]);

/** One axis of interleaved (x, y) pairs. */
@inline function loadAxis(address: usize, axis: i32): Wide {
  if (ASC_FEATURE_SIMD) {
    const first = v128.load(address), second = v128.load(address, 16);
    return <Wide>(axis == 0 ? v128.shuffle<f32>(first, second, 0, 2, 4, 6) : v128.shuffle<f32>(first, second, 1, 3, 5, 7));
  } else {
    return load<Wide>(address + 4 * axis);
  }
}

@inline function storeAxes(address: usize, x: Wide, y: Wide): void {
  if (ASC_FEATURE_SIMD) {
    v128.store(address, v128.shuffle<f32>(<v128>x, <v128>y, 0, 4, 1, 5));
    v128.store(address, v128.shuffle<f32>(<v128>x, <v128>y, 2, 6, 3, 7), 16);
  } else {
    store<Wide>(address, x);
    store<Wide>(address, y, 4);
  }
}

@inline function sumOfSizes(a: Wide, b: Wide): Wide {
  return add<Wide>(absolute<Wide>(a), absolute<Wide>(b));
}

/** `columns` is the address of a coordinate's low part. */
@inline function isUnwritten(columns: usize, value: Wide): Wide {
  return equal<Wide>(value, load<Wide>(columns, DiceColumn.seen));
}

/** Adds `travel` to a coordinate, and keeps what the sum rounds off. */
@inline function moved(columns: usize, value: Wide, travel: Wide): Wide {
  const whole = add<Wide>(travel, keep<Wide>(isUnwritten(columns, value), load<Wide>(columns))), next = add<Wide>(value, whole);
  store<Wide>(columns, subtract<Wide>(whole, subtract<Wide>(next, value)));
  store<Wide>(columns, next, DiceColumn.seen);
  return next;
}

/** Does the worlds [begin, end), and returns the end of the list of those that it left where they were. */
export function flyClearWorlds(batch: DiceBatch, begin: i32, end: i32, listEnd: usize): usize {
  const dt = splat<Wide>(batch.dt), halfDt = splat<Wide>(batch.dt * 0.5), zero = splat<Wide>(0);
  const gravityX = splat<Wide>(batch.gravityX), gravityY = splat<Wide>(batch.gravityY);
  const dice = batch.dice, boxes = batch.boxes;
  for (let world = begin; world < end; world += LANES) {
    const die = batch.columnsOf(world), box = die + DiceColumn.box, one = <usize>world << 2, two = <usize>world << 3;
    const diePosition = dice.position + two, dieVelocity = dice.velocity + two, boxPosition = boxes.position + two, boxVelocity = boxes.velocity + two;
    const dieX = loadAxis(diePosition, 0), dieY = loadAxis(diePosition, 1), dieAngle = load<Wide>(dice.angle + one);
    const boxX = loadAxis(boxPosition, 0), boxY = loadAxis(boxPosition, 1), boxAngle = load<Wide>(boxes.angle + one);
    const dieVx = loadAxis(dieVelocity, 0), dieVy = loadAxis(dieVelocity, 1), dieSpin = load<Wide>(dice.angularVelocity + one);
    const boxVx = loadAxis(boxVelocity, 0), boxVy = loadAxis(boxVelocity, 1), boxSpin = load<Wide>(boxes.angularVelocity + one);
    const inverseMass = inverseMassOf<Wide>(load<Wide>(box, DiceColumn.mass)), inverseInertia = inverseMassOf<Wide>(load<Wide>(box, DiceColumn.inertia));
    const relativeSpeed = sumOfSizes(subtract<Wide>(dieVx, boxVx), subtract<Wide>(dieVy, boxVy));

    // A die at rest in an immovable box that does not turn stays so, until the user writes to either of them.
    let resting = load<Wide>(die, DiceColumn.resting), asleep = less<Wide>(zero, resting);
    if (anyLane<Wide>(asleep)) {
      asleep = both<Wide>(asleep, both<Wide>(isUnwritten(die, dieX), both<Wide>(isUnwritten(die + 16, dieY), isUnwritten(die + 32, dieAngle))));
      asleep = both<Wide>(asleep, both<Wide>(isUnwritten(box, boxX), both<Wide>(isUnwritten(box + 16, boxY), isUnwritten(box + 32, boxAngle))));
      resting = keep<Wide>(asleep, resting);
      const unrest = add<Wide>(add<Wide>(inverseMass, inverseInertia), add<Wide>(relativeSpeed, sumOfSizes(dieSpin, boxSpin)));
      asleep = both<Wide>(asleep, equal<Wide>(unrest, zero));
    }

    const dieFalls = drop<Wide>(asleep, less<Wide>(load<Wide>(die, DiceColumn.mass), splat<Wide>(Infinity)));
    const dieAx = keep<Wide>(dieFalls, gravityX), dieAy = keep<Wide>(dieFalls, gravityY);
    const boxAx = acceleration<Wide>(loadAxis(batch.force + two, 0), inverseMass, gravityX);
    const boxAy = acceleration<Wide>(loadAxis(batch.force + two, 1), inverseMass, gravityY);
    const boxAlpha = multiply<Wide>(load<Wide>(batch.torque + one), inverseInertia);
    const dieDx = multiply<Wide>(kick<Wide>(dieVx, dieAx, halfDt), dt), dieDy = multiply<Wide>(kick<Wide>(dieVy, dieAy, halfDt), dt);
    const boxDx = multiply<Wide>(kick<Wide>(boxVx, boxAx, halfDt), dt), boxDy = multiply<Wide>(kick<Wide>(boxVy, boxAy, halfDt), dt);
    const dieTurn = multiply<Wide>(dieSpin, dt), boxTurn = multiply<Wide>(kick<Wide>(boxSpin, boxAlpha, halfDt), dt);

    // The least of the 16 gaps at the end of the step.
    const x = add<Wide>(subtract<Wide>(dieX, boxX), subtract<Wide>(dieDx, boxDx)), y = add<Wide>(subtract<Wide>(dieY, boxY), subtract<Wide>(dieDy, boxDy));
    const boxEnd = add<Wide>(boxAngle, boxTurn), dieEnd = add<Wide>(dieAngle, dieTurn);
    const boxTurns = turnsOf<Wide>(boxEnd), tilt = turnsOf<Wide>(subtract<Wide>(dieEnd, boxEnd));
    const cos = cosine<Wide>(boxTurns), sin = sine<Wide>(boxTurns), along = absolute<Wide>(cosine<Wide>(tilt)), across = absolute<Wide>(sine<Wide>(tilt));
    const halfX = load<Wide>(die, DiceColumn.halfX), halfY = load<Wide>(die, DiceColumn.halfY);
    const reachX = addProduct<Wide>(addProduct<Wide>(absolute<Wide>(addProduct<Wide>(multiply<Wide>(cos, x), sin, y)), halfX, along), halfY, across);
    const reachY = addProduct<Wide>(addProduct<Wide>(absolute<Wide>(subtract<Wide>(multiply<Wide>(cos, y), multiply<Wide>(sin, x))), halfX, across), halfY, along);
    const gap = minimum<Wide>(subtract<Wide>(load<Wide>(box, DiceColumn.halfX), reachX), subtract<Wide>(load<Wide>(box, DiceColumn.halfY), reachY));

    // A gap that dips to 0 within the step ends below bend·dt²/2, where `bend` bounds its second derivative as in survey.ts.
    const pull = sumOfSizes(subtract<Wide>(dieAx, boxAx), subtract<Wide>(dieAy, boxAy)), alpha = absolute<Wide>(boxAlpha);
    const speed = kick<Wide>(relativeSpeed, pull, dt), spin = kick<Wide>(absolute<Wide>(boxSpin), alpha, dt);
    const tumble = kick<Wide>(absolute<Wide>(subtract<Wide>(dieSpin, boxSpin)), alpha, dt);
    const distance = addProduct<Wide>(sumOfSizes(x, y), speed, dt), radius = add<Wide>(halfX, halfY), size = add<Wide>(distance, radius);
    const turning = addProduct<Wide>(multiply<Wide>(spin, addProduct<Wide>(add<Wide>(speed, speed), spin, distance)), multiply<Wide>(tumble, tumble), radius);
    const bend = add<Wide>(addProduct<Wide>(pull, alpha, size), turning);
    const coordinates = addProduct<Wide>(add<Wide>(sumOfSizes(boxX, boxY), sumOfSizes(boxDx, boxDy)), sumOfSizes(boxEnd, dieEnd), size);
    const rounding = addProduct<Wide>(multiply<Wide>(coordinates, loadSplat<Wide>(ROUNDING)), size, loadSplat<Wide>(ROUNDING + 4));
    const isClear = drop<Wide>(asleep, less<Wide>(addProduct<Wide>(rounding, bend, multiply<Wide>(dt, halfDt)), gap));
    const flies = either<Wide>(isClear, asleep), time = keep<Wide>(flies, dt);
    listEnd = appendLanes<Wide>(listEnd, world, maskBits<Wide>(flies) ^ ((1 << LANES) - 1));

    store<Wide>(die, drop<Wide>(isClear, resting), DiceColumn.resting);
    storeAxes(diePosition, moved(die, dieX, keep<Wide>(flies, dieDx)), moved(die + 16, dieY, keep<Wide>(flies, dieDy)));
    storeAxes(boxPosition, moved(box, boxX, keep<Wide>(flies, boxDx)), moved(box + 16, boxY, keep<Wide>(flies, boxDy)));
    store<Wide>(dice.angle + one, moved(die + 32, dieAngle, keep<Wide>(flies, dieTurn)));
    store<Wide>(boxes.angle + one, moved(box + 32, boxAngle, keep<Wide>(flies, boxTurn)));
    storeAxes(dieVelocity, kick<Wide>(dieVx, dieAx, time), kick<Wide>(dieVy, dieAy, time));
    storeAxes(boxVelocity, kick<Wide>(boxVx, keep<Wide>(flies, boxAx), dt), kick<Wide>(boxVy, keep<Wide>(flies, boxAy), dt));
    store<Wide>(boxes.angularVelocity + one, kick<Wide>(boxSpin, keep<Wide>(flies, boxAlpha), dt));
  }
  return listEnd;
}
