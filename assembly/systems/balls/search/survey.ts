// One look at the user's arrays before a slice: are they sound, and how far do they range?
import { absolute, maximum, minimum } from '../../../core/lanes/lanes';
import { firstDifference, floatAt, indexAt, largestIndex } from '../../../core/lanes/lists';
import { isOutside, norm, readRow, Row, uniformRow } from '../../../core/lanes/rows';
import { measureRanges, Ranges } from '../../../kernels/spatial/ranges';
import { resistanceOf, sectionalMass } from '../solver/blows';
import { awakeItem, BallLimits, hasSpin, WORLD } from '../state/world';

const RANGES = changetype<Ranges>(memory.data(offsetof<Ranges>(), 16));
const LARGEST = <f32>BallLimits.largest;

/** Leaves the ranges in `RANGES`. */
function isWithin(array: usize, count: i32, width: i32, least: f32, most: f32): bool {
  measureRanges(RANGES, array, count, width);
  const low = uniformRow(least, 3);
  const high = uniformRow(most, 3);
  return (
    !isNaN(RANGES.sum) && !isOutside(RANGES.least, low, high) && !isOutside(RANGES.most, low, high)
  );
}

function isInRange(array: usize, count: i32, width: i32): bool {
  return isWithin(array, count, width, -LARGEST, LARGEST);
}

@inline function maskOfRange(): i32 {
  return RANGES.least.x == RANGES.most.x ? 0 : -1;
}

function surveyFiniteMasses(): void {
  WORLD.mostMass = WORLD.totalMass = 0;
  for (let item = 0; item < WORLD.count; item++) {
    const mass = floatAt(WORLD.mass, item);
    if (mass == Infinity) continue;
    WORLD.mostMass = maximum(WORLD.mostMass, mass);
    WORLD.totalMass += mass;
  }
}

function hasAllBits(array: usize): bool {
  // All are alike if each is the same as the next.
  const last = WORLD.count - 1;
  return load<i32>(array) == -1 && firstDifference(array, array + 4, 0, last) == last;
}

/** Looks at what a step never changes. False if a value is out of range. There must be a ball. */
export function surveyMaterials(): bool {
  const count = WORLD.count;
  if (!isInRange(changetype<usize>(WORLD), 1, WORLD.dim)) return false;
  if (!isWithin(WORLD.mass, count, 1, f32.MIN_NORMAL_VALUE, Infinity)) return false;
  WORLD.massMask = maskOfRange();
  WORLD.leastMass = RANGES.least.x;
  WORLD.mostMass = RANGES.most.x;
  WORLD.totalMass = RANGES.sum;
  WORLD.hasDriven = WORLD.mostMass == Infinity;
  if (WORLD.hasDriven) surveyFiniteMasses();
  if (!isWithin(WORLD.restitution, count, 1, 0, 1)) return false;
  WORLD.restitutionMask = maskOfRange();
  WORLD.leastRestitution = RANGES.least.x;
  WORLD.meanRestitution = RANGES.sum / <f32>count;
  if (!isWithin(WORLD.radius, count, 1, <f32>1 / LARGEST, LARGEST)) return false;
  WORLD.radiusMask = maskOfRange();
  WORLD.leastRadius = RANGES.least.x;
  WORLD.mostRadius = RANGES.most.x;
  WORLD.meanRadius = RANGES.sum / <f32>count;
  WORLD.hasGroups = !hasAllBits(WORLD.group) || !hasAllBits(WORLD.mask);
  return true;
}

/** The same for what a step does change. */
export function surveyMotion(): bool {
  const count = WORLD.count;
  const isSolid = WORLD.dim == 3;
  if (hasSpin()) {
    if (!isInRange(WORLD.angularVelocity, isSolid ? 3 * count : count, 1)) return false;
    if (!isInRange(WORLD.rotation, isSolid ? 4 * count : count, 1)) return false;
  }
  if (!isInRange(WORLD.velocity, count, WORLD.dim)) return false;
  WORLD.mostSpeed = norm(maximum<Row>(absolute<Row>(RANGES.least), absolute<Row>(RANGES.most)));
  // For directions spread evenly, the sizes of the components add up to 4/π of the speed in 2D and
  // 3/2 of it in 3D.
  WORLD.meanSpeed = RANGES.sum / <f32>WORLD.awake / (isSolid ? <f32>1.5 : <f32>1.27);
  return isInRange(WORLD.position, count, WORLD.dim);
}

/**
 * The hardest blow is that of the ball with most energy for its cross-section, on the one that
 * takes least to stop it: a large ball is stopped by as many small ones as it covers.
 */
export function surveyJam(): void {
  let fastest: f32 = 0;
  let mostEnergy: f32 = 0;
  let leastResistance: f32 = Infinity;
  let totalMass: f32 = 0;
  let totalMomentum: f32 = 0;
  const count = largestIndex(WORLD.jammed, WORLD.count) > 0 ? WORLD.awake : 0;
  for (let entry = 0; entry < count; entry++) {
    const item = awakeItem(entry);
    const mass = floatAt(WORLD.mass, item);
    if (indexAt(WORLD.jammed, item) == 0 || mass == Infinity) continue;
    const speed = norm(readRow(WORLD.velocity + <usize>(4 * WORLD.dim * item), WORLD.dim));
    const radius = floatAt(WORLD.radius, item);
    fastest = maximum(fastest, speed);
    mostEnergy = maximum(mostEnergy, sectionalMass(mass, radius) * speed * speed);
    leastResistance = minimum(leastResistance, resistanceOf(mass, radius));
    totalMass += mass;
    totalMomentum += mass * speed;
  }
  WORLD.jammedMask = count > 0 ? -1 : 0;
  WORLD.heldMask = largestIndex(WORLD.heldCount, WORLD.count) > 0 ? -1 : 0;
  WORLD.leastResistance = leastResistance;
  WORLD.jammedSpeed = fastest;
  WORLD.blowRate = mostEnergy > 0 ? sqrt<f32>(mostEnergy / leastResistance) : 0;
  WORLD.jammedMass = totalMass;
  WORLD.jammedDrift = totalMass > 0 ? totalMomentum / totalMass : 0;
}

/** After `surveyMotion`, the size of the box round the balls' centres. */
export function surveyedExtent(): Row {
  return RANGES.most - RANGES.least;
}
