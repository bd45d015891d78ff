// The third pass of a step: takes a listed world back to the start, and then from event to event.
import { DiceBatch, DiceRest } from './batch';
import { confine } from './confine';
import { strike, support } from './contact';
import { ride } from './ride';
import { survey } from './survey';
import { Axis, currentWorld, fly, loadWorld, storeWorld, World } from './world';

/** A longer step is cut into slices, each with its own budget of work. */
const LONGEST_SLICE = 0.04;
/**
 * Flights in a slice that end where they should. What is left after them is flown blind, in equal
 * parts.
 */
const EXACT_FLIGHTS = 1024;
const BLIND_FLIGHTS = 32;
/** While a contact is held, bend·time² of a flight is at most this fraction of the die's radius. */
const LARGEST_SAG = 2e-3;
/** Support forces bend the other gaps too. */
const CAUTION_WHEN_HELD = 4;
/**
 * A die is at rest if it is slower in the box than this fraction of the speed that it would gain in
 * a step without walls.
 */
const REST_FRACTION = 1e-4;
/** A box's spin begins to shorten the substeps when its pull is this share of the die's weight. */
const SPINNING = 0.25;

function runSlice(world: World): void {
  for (let flight = 0, supported = 0; ; flight++) {
    if (!confine(world)) world.batch.hasGivenUp = 1;
    if (supported) {
      strike(world, supported, true);
      survey(world, 1);
    }
    const isBlind = flight >= EXACT_FLIGHTS;
    supported = 0;
    if (!isBlind && isStillInSpinningBox(world) && ride(world)) continue;
    if (world.isStruck) {
      strike(world, world.touching, false);
      survey(world, 1);
    }
    const left = world.timeLeft;
    if (!(left > 0)) return;
    let time = world.clearTime;
    if (isBlind) {
      assert(flight < EXACT_FLIGHTS + BLIND_FLIGHTS, 'the blind flights use up the slice');
      time = left / (EXACT_FLIGHTS + BLIND_FLIGHTS - flight);
      world.batch.hasGivenUp = 1;
    } else if (world.held) {
      survey(world, CAUTION_WHEN_HELD);
      const sagTime = sqrt((LARGEST_SAG * world.dieRadius) / world.bend);
      // Equal parts, since a sliver at the end would be too short to aim in.
      time = left / ceil(left / min(world.clearTime, sagTime));
      if (time > 0) supported = support(world, time);
    }
    assert(!(time < 0 || time > left), 'a flight stays within its slice');
    fly(world, time);
    if (time == left && !world.held && !isBlind) return;
  }
}

@inline function isStillInSpinningBox(world: World): bool {
  const die = world.die;
  const box = world.box;
  if (popcnt(world.held) < 2 || die.inverseInertia == 0 || !(world.timeLeft > 0)) return false;
  const pull = abs(die.ax - box.ax) + abs(die.ay - box.ay);
  const isSpinning = box.spin * box.spin * world.boxRadius > SPINNING * pull;
  return isSpinning && unrestOf(world) < REST_FRACTION * world.bend * world.timeLeft;
}

/**
 * A bound on the speed of any point of the die in the box's frame, less what rounding the
 * velocities to f32 can cause.
 */
@inline function unrestOf(world: World): f64 {
  findUnrest(world);
  return world.result;
}

function findUnrest(world: World): void {
  const die = world.die;
  const box = world.box;
  const speed =
    abs(die.vx - box.vx + box.spin * (die.y - box.y)) +
    abs(die.vy - box.vy - box.spin * (die.x - box.x));
  const tumble = abs(die.spin - box.spin) * world.dieRadius;
  const rounding = 4e-7 * (abs(box.vx) + abs(box.vy) + abs(box.spin) * world.boxRadius);
  world.result = speed + tumble - rounding;
}

/**
 * The velocity of an immovable box changes in jumps, one a step, and each would make a resting die
 * hop or slip. If the die's weight over one step is enough to carry it through a small jump, it is
 * carried. Returns false if it tried and failed, which leaves the world spoiled.
 */
function tryToCarry(world: World): bool {
  const die = world.die;
  const dt: f64 = world.batch.dt;
  const fall = (abs(die.ax) + abs(die.ay)) * dt;
  const unrest = unrestOf(world);
  if (!(unrest > 0 && unrest < 2 * fall)) return true;
  confine(world);
  die.vx += die.ax * dt;
  die.vy += die.ay * dt;
  if (world.touching) strike(world, world.touching, true);
  return unrestOf(world) <= REST_FRACTION * fall;
}

export function stepWorld(batch: DiceBatch, begin: i32, index: i32): void {
  const world = currentWorld();
  const die = world.die;
  const box = world.box;
  const dt: f64 = batch.dt;
  const slices = ceil(dt / LONGEST_SLICE);
  loadWorld(world, batch, begin, index);
  const isBoxImmovable = box.inverseMass + box.inverseInertia == 0;
  if (isBoxImmovable && world.ofDie(Axis.angle).force > 0 && !tryToCarry(world))
    loadWorld(world, batch, begin, index);
  const unrest = unrestOf(world);
  for (let slice = 0; slice < slices; slice++) {
    world.timeLeft = dt / slices;
    runSlice(world);
  }
  // On one corner a die is only balanced, unless it cannot turn.
  const isPropped = popcnt(world.held) >= (die.inverseInertia > 0 ? 2 : 1);
  const stillness = REST_FRACTION * world.bend * dt;
  const isResting = isPropped && unrestOf(world) <= stillness;
  const sleeps = isResting && unrest <= stillness && isBoxImmovable && box.spin == 0;
  world.ofDie(Axis.x).force = world.ofDie(Axis.y).force = sleeps ? 1 : 0;
  world.ofDie(Axis.angle).force = <f32>(isResting ? DiceRest.resting : DiceRest.moving);
  if (sleeps) {
    die.vx = box.vx;
    die.vy = box.vy;
    die.spin = 0;
  }
  storeWorld(world);
}
