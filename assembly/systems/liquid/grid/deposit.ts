// From the particles to the grid: each shares its mass and momentum among the corners of its cell.
import { over, Row, square, times, withoutW, zeroRow } from '../../../core/lanes/rows';
import { LIQUID, LiquidParticle, PARTICLE_BYTES, particleAt } from '../state/record';
import { itemOf } from '../state/transfer';
import { Shore } from '../walls/shore';
import {
  clearGrid,
  firstNode,
  GridNode,
  gridPlaceOf,
  gridScale,
  hasRoomForCell,
  Layer,
  NODE_BYTES,
  openCell,
  weightAt,
} from './nodes';
import { findSite } from './sites';

/** Less of a particle than this is what rounding leaves of none. */
export const LEAST_WEIGHT: f32 = 1e-4;

/** Splits a row between a corner and the next along x. */
@inline function depositAlongX(cell: GridNode, corner: i32, row: Row, shares: Row): void {
  const high = row * v128.shuffle<f32>(shares, shares, 0, 0, 0, 0);
  cell.cornerAt(corner).velocity += row - high;
  cell.cornerAt(corner + 1).velocity += high;
}

@inline function depositAlongY(cell: GridNode, corner: i32, row: Row, shares: Row): void {
  const high = row * v128.shuffle<f32>(shares, shares, 1, 1, 1, 1);
  depositAlongX(cell, corner, row - high, shares);
  depositAlongX(cell, corner + 2, high, shares);
}

/** Makes the grid, unless the record then `lacks` room. */
export function depositParticles(): void {
  const dim = LIQUID.dim;
  const scale = gridScale();
  clearGrid();
  const end = changetype<usize>(particleAt(LIQUID.count));
  for (let at = LIQUID.particles; at < end; at += PARTICLE_BYTES) {
    const particle = changetype<LiquidParticle>(at);
    const place = gridPlaceOf(particle.position, scale, dim);
    const low = f32x4.floor(place);
    let cell = changetype<GridNode>(findSite(low));
    if (changetype<usize>(cell) == 0 || changetype<usize>(cell.firstParticle) == 0) {
      if (!hasRoomForCell()) return;
      cell = openCell(low);
    }
    particle.cell = changetype<usize>(cell);
    particle.next = cell.firstParticle;
    particle.earlyHidden = particle.lateHidden = 0;
    cell.firstParticle = particle;

    const shares = place - low;
    let row = particle.velocity;
    if (dim == 3) {
      const high = row * v128.shuffle<f32>(shares, shares, 2, 2, 2, 2);
      depositAlongY(cell, 4, high, shares);
      row -= high;
    }
    depositAlongY(cell, 0, row, shares);
  }
}

/** Turns the sums into means, and tells which nodes are in the liquid. It follows the shores. */
export function classifyNodes(): void {
  const toFill = <f32>1 / <f32>LIQUID.corners;
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    const sum = node.velocity;
    const isReached = sum.w > LEAST_WEIGHT;
    node.velocity = node.change = isReached ? withoutW(over(sum, sum.w)) : zeroRow();
    node.fill = node.fullness = isReached ? sum.w * toFill : 0;
    if (node.shore != 0) node.fullness = changetype<Shore>(node.shore).fullnessOf(node.fill);
    node.layer = <u8>(node.fullness > 0.5 ? Layer.liquid : Layer.spray);
  }
}

/**
 * It follows the openings, which part the nodes on the two sides of a wall. The greatest strain
 * would grow with the size of a scene, so this is a mean of fourth powers, which favours the great.
 */
export function measureStrain(): void {
  let sum: f64 = 0;
  let count = 0;
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    if (!node.isLiquid) continue;
    count++;
    for (let side = 1, sides = 2 * LIQUID.dim; side < sides; side += 2) {
      const other = node.neighbourAt(side);
      const squared = <f64>square(other.velocity - node.velocity);
      if (other.isLiquid) sum += squared * squared;
    }
  }
  LIQUID.strainRate = <f32>sqrt(sqrt(sum / <f64>max(count, 1))) / LIQUID.cell;
}

function depositForces(): void {
  const scale = gridScale();
  const toKick = LIQUID.substep / LIQUID.cellMass;
  for (let index = 0; index < LIQUID.count; index++) {
    const particle = particleAt(index);
    const kick = times(itemOf(LIQUID, LIQUID.force, index), toKick);
    if (square(kick) == 0) continue;
    const place = gridPlaceOf(particle.position, scale, LIQUID.dim);
    for (let corner = 0; corner < LIQUID.corners; corner++) {
      const node = changetype<GridNode>(particle.cell).cornerAt(corner);
      if (node.fill > 0 && !load<bool>(particle.hiddenAt(corner)))
        node.velocity += times(kick, weightAt(node, place) / node.fill);
    }
  }
}

/** Lets gravity and the outside forces act for the substep. */
export function kickNodes(): void {
  const fall = times(LIQUID.gravity, LIQUID.substep);
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES)
    changetype<GridNode>(at).velocity += fall;
  if (LIQUID.hasForce) depositForces();
}
