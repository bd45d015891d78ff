// From the grid back to the particles. Each takes the grid's change of velocity (FLIP: Zhu and
// Bridson, "Animating Sand as a Fluid", 2005), and moves with the grid's own, which keeps volume.
import { anyObstacleYields } from '../../../collision/obstacles/table';
import { clamp, greater, maximum, minimum } from '../../../core/lanes/lanes';
import { whereLess } from '../../../core/lanes/quads';
import {
  clampRow,
  isOutside,
  norm,
  over,
  Row,
  rowOf,
  square,
  times,
  uniformRow,
  withoutW,
  zeroRow,
} from '../../../core/lanes/rows';
import { parallelFor, Task } from '../../../core/threads/team';
import { partingDirection } from '../../../geometry/primitives/parting';
import { LIQUID, LiquidParticle, particleAt, withW } from '../state/record';
import { Shore, velocityAlongShore } from '../walls/shore';
import { travelAmongWalls } from '../walls/travel';
import { LEAST_WEIGHT } from './deposit';
import {
  firstNode,
  GridNode,
  gridPlaceOf,
  gridScale,
  NODE_BYTES,
  offsetOfCorner,
  weightAt,
} from './nodes';

/**
 * What the grid cannot see of the particles' motion is noise. It fades at these shares of the rate
 * of the shortest ripples, and of the strain rate.
 */
const FADING_BY_RIPPLES: f32 = 0.3;
const FADING_BY_STRAIN: f32 = 0.03;
/** In cells a substep, for each unit of excess by which two sides of a cell differ. */
const SHIFTING: f32 = 0.12;
/** Past this fill, particles may lie on each other, where no flow could part them. */
const CROWDED: f32 = 1.6;
/** In cells, the most that they are then scattered in a substep. */
const MOST_SCATTER: f32 = 0.15;

/** The share of a particle's own velocity that gives way to the grid's in this substep. */
export function smoothingShare(): f32 {
  const ripples = sqrt<f32>(norm(LIQUID.gravity) / LIQUID.cell);
  const viscous = (LIQUID.viscosity * 3) / (LIQUID.cell * LIQUID.cell);
  const rate = FADING_BY_RIPPLES * ripples + FADING_BY_STRAIN * LIQUID.strainRate;
  return minimum<f32>(1, maximum<f32>(rate, viscous) * LIQUID.substep);
}

/**
 * The easing of the pressure solve is a mean over two cells, and cannot see too many particles at
 * every other node. That would grow until holes opened. So each cell also moves its particles
 * towards its emptier corners (Lind and others, "Incompressible SPH for free-surface flows", 2012).
 */
function shiftCells(): void {
  const corners = LIQUID.corners;
  const rate = (SHIFTING * LIQUID.easingShare * 4 * LIQUID.cell) / <f32>corners;
  const middle = uniformRow(0.5, LIQUID.dim);
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const cell = changetype<GridNode>(at);
    if (!changetype<usize>(cell.firstParticle)) continue;
    let slope = zeroRow();
    for (let corner = 0; corner < corners; corner++)
      slope += times(offsetOfCorner(corner) - middle, cell.cornerAt(corner).change.w);
    cell.push = times(slope, -rate);
  }
}

/** Writes what the particles read. */
function closeNodes(kept: f32): void {
  const substep = LIQUID.substep;
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    const shore = changetype<Shore>(node.shore);
    // Leapfrog begins with half a kick, or every position would be half a substep ahead.
    if (!LIQUID.hasBegun) node.velocity = times(node.velocity + node.change, 0.5);
    const velocity = node.shore != 0 ? velocityAlongShore(shore) : node.velocity;
    const crowding = clamp<f32>(node.fill - CROWDED, 0, 1);
    node.move = withoutW(times(velocity, substep)) + node.move;
    node.change = withW(node.velocity - times(node.change, kept), crowding);
  }
}

@inline function mix(low: Row, high: Row, share: Row): Row {
  return low + (high - low) * share;
}

@inline function gatherOnFace(cell: GridNode, corner: i32, field: usize, shares: Row): Row {
  const x = v128.shuffle<f32>(shares, shares, 0, 0, 0, 0);
  const low = mix(rowOf(cell.cornerAt(corner), field), rowOf(cell.cornerAt(corner + 1), field), x);
  const high = mix(
    rowOf(cell.cornerAt(corner + 2), field),
    rowOf(cell.cornerAt(corner + 3), field),
    x,
  );
  return mix(low, high, v128.shuffle<f32>(shares, shares, 1, 1, 1, 1));
}

@inline function gather(cell: GridNode, field: usize, shares: Row, dim: i32): Row {
  const low = gatherOnFace(cell, 0, field, shares);
  if (dim == 2) return low;
  return mix(
    low,
    gatherOnFace(cell, 4, field, shares),
    v128.shuffle<f32>(shares, shares, 2, 2, 2, 2),
  );
}

/** The same from the corners that a particle can see, or `otherwise` if there are none. */
function gatherSeen(particle: LiquidParticle, place: Row, field: usize, otherwise: Row): Row {
  let sum = zeroRow();
  let weights: f32 = 0;
  for (let corner = 0; corner < LIQUID.corners; corner++) {
    const node = changetype<GridNode>(particle.cell).cornerAt(corner);
    if (load<bool>(particle.hiddenAt(corner)) || node.fill == 0) continue;
    const weight = weightAt(node, place);
    sum += times(rowOf(node, field), weight);
    weights += weight;
  }
  return weights > LEAST_WEIGHT ? over(sum, weights) : otherwise;
}

/** Stops a particle at the bounds. */
function confine(particle: LiquidParticle, low: Row, high: Row): void {
  const position = particle.position;
  const velocity = particle.velocity;
  const belowHigh = whereLess(high, position, minimum<Row>(velocity, zeroRow()), velocity);
  particle.velocity = whereLess(position, low, maximum<Row>(velocity, zeroRow()), belowHigh);
  particle.position = clampRow(position, low, high);
}

function moveParticles(_: usize, begin: i32, end: i32): void {
  const dim = LIQUID.dim;
  const scale = gridScale();
  const kept = f32x4.splat(<f32>1 - smoothingShare());
  const low = LIQUID.low + uniformRow(LIQUID.radius, 3);
  const high = LIQUID.high - uniformRow(LIQUID.radius, 3);
  for (let index = begin; index < end; index++) {
    const particle = particleAt(index);
    const cell = changetype<GridNode>(particle.cell);
    const place = gridPlaceOf(particle.position, scale, dim);
    const own = particle.velocity * kept;
    let move: Row;
    let change: Row;
    if ((particle.earlyHidden | particle.lateHidden) == 0) {
      const shares = place - cell.place;
      move = gather(cell, offsetof<GridNode>('move'), shares, dim) + cell.push;
      change = gather(cell, offsetof<GridNode>('change'), shares, dim);
    } else {
      const falling = particle.velocity + times(LIQUID.gravity, LIQUID.substep);
      const seen = gatherSeen(
        particle,
        place,
        offsetof<GridNode>('move'),
        times(falling, LIQUID.substep),
      );
      move = withoutW(seen);
      change = gatherSeen(particle, place, offsetof<GridNode>('change'), withoutW(falling - own));
    }
    particle.velocity = withW(own + change, 1);
    if (change.w > 0)
      move += times(partingDirection(index, 0, dim), change.w * MOST_SCATTER * LIQUID.cell);

    const leeway = greater(move.w, 0);
    if (square(move) < leeway * leeway) particle.position += withoutW(move);
    else travelAmongWalls(particle, withoutW(move));
    if (isOutside(particle.position, low, high)) confine(particle, low, high);
  }
}

export function gatherParticles(): void {
  const task: Task = moveParticles;
  shiftCells();
  closeNodes(<f32>1 - smoothingShare());
  // What can be pushed meets the particles one after another.
  if (anyObstacleYields() || LIQUID.partyCount > 0) moveParticles(0, 0, LIQUID.count);
  else parallelFor(task, 0, LIQUID.count, 64, 8192);
}
