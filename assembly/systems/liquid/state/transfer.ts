// Between the user's arrays and the particles.
import { dropWhereLess, lanesAtMost } from '../../../core/lanes/fours';
import { absolute, greater } from '../../../core/lanes/lanes';
import { inner, readRow, Row, square, writeRow, zeroRow } from '../../../core/lanes/rows';
import { LIQUID, LiquidLimits, LiquidRecord, particleAt, withW } from './record';

/**
 * Slower than this is rest. A velocity left to decay would reach denormal numbers, which are slow.
 */
const REST: f32 = 1e-15;

@inline export function itemOf(record: LiquidRecord, array: usize, index: i32): Row {
  return readRow(array + <usize>(4 * record.dim * index), record.dim);
}

/** Makes the working copies. False if a live array has a value out of range. */
export function liquidLoad(record: LiquidRecord): bool {
  const largest = f32x4.splat(<f32>LiquidLimits.largest);
  let inRange = 15;
  let forces = zeroRow();
  LIQUID.particles = record.particles;
  for (let index = 0; index < record.count; index++) {
    const position = itemOf(record, record.position, index);
    const velocity = itemOf(record, record.velocity, index);
    const force = absolute<Row>(itemOf(record, record.force, index));
    inRange &= lanesAtMost(absolute<Row>(position), largest);
    inRange &= lanesAtMost(absolute<Row>(velocity), largest) & lanesAtMost(force, largest);
    forces += force;
    particleAt(index).position = position;
    particleAt(index).velocity = withW(velocity, 1);
  }
  record.hasForce = <i32>(forces.x + forces.y + forces.z > 0);
  return inRange == 15;
}

export function saveParticles(): void {
  const dim = LIQUID.dim;
  const rest = f32x4.splat(REST);
  let farthest: f32 = 0;
  for (let index = 0, count = LIQUID.count; index < count; index++) {
    const particle = particleAt(index);
    const at = <usize>(4 * dim * index);
    const velocity = particle.velocity;
    assert(square(particle.position + velocity) < Infinity, 'a particle stays finite');
    farthest = greater(farthest, square(particle.position - readRow(LIQUID.position + at, dim)));
    writeRow(LIQUID.position + at, dim, particle.position);
    writeRow(LIQUID.velocity + at, dim, dropWhereLess(absolute<Row>(velocity), rest, velocity));
  }
  LIQUID.farthestMove = sqrt<f32>(farthest);
}

export function liquidKineticEnergy(record: LiquidRecord): f64 {
  let sum: f64 = 0;
  for (let index = 0; index < record.count; index++)
    sum += <f64>square(itemOf(record, record.velocity, index));
  return (sum * <f64>record.particleMass) / 2;
}

export function liquidPotentialEnergy(record: LiquidRecord): f64 {
  let sum: f64 = 0;
  for (let index = 0; index < record.count; index++)
    sum -= <f64>inner(itemOf(record, record.position, index), record.gravity);
  return sum * <f64>record.particleMass;
}
