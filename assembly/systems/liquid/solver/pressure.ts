// The pressure: what keeps as much from flowing into a node as flows out (Chorin's projection).
//
// The first lane of an unknown is the pressure, as the velocity that it gives across one cell. The
// second moves particles to where there are too few, and gives them no velocity, so that errors of
// volume do not add up (Kugelstadt and others, "Implicit Density Projection", 2019).
import { clamp, greater } from '../../../core/lanes/lanes';
import { whereLess } from '../../../core/lanes/quads';
import { inner, makeRow, norm, over, Row, times, zeroRow } from '../../../core/lanes/rows';
import { directionOf, firstNode, GridNode, Layer, NODE_BYTES } from '../grid/nodes';
import { LIQUID, withW } from '../state/record';
import { Shore, SHORE_BYTES } from '../walls/shore';
import { solveEquations } from './conjugate';
import { followWalls, forPressedWalls, WallJob } from './coupling';
import { openEquations, seatOf, stencilOf } from './levels';

/** Of the two lanes. */
const PRESSURE_TOLERANCE: f32 = 5e-3;
const VOLUME_TOLERANCE: f32 = 0.1;
/** A trace of give, so that a vessel that is full and closed has a pressure too. */
const GIVE: f32 = 2e-6;
/** In cells: a surface is taken to be no nearer to a node. */
const LEAST_DEPTH: f32 = 0.02;
/** The share of an error of volume that a substep takes out, and the greatest error that counts. */
const EASING: f32 = 0.35;
const MOST_EXCESS: f32 = 0.5;
/** A wall is a ceiling if its normal has this cosine with gravity. */
const OVERHEAD: f32 = 0.7;
/** In cells of depth: less suction than this is the solve's own noise. */
const LEAST_SUCTION: f32 = 0.05;
/** Along an axis with less than this open, a node has no pressure to go by. */
const LEAST_SPAN: f32 = 1e-3;

/** How far towards a dry neighbour the liquid goes, in cells. For a level surface it is exact. */
@inline function depthTowards(node: GridNode, other: GridNode): f32 {
  return clamp<f32>(node.fullness + other.fullness - 0.5, LEAST_DEPTH, 1);
}

@inline function writeEquation(node: GridNode, easing: f32): void {
  const stencil = stencilOf(node.unknown);
  const velocity = node.velocity;
  let outflow = zeroRow();
  let spans = zeroRow();
  for (let side = 0, sides = 2 * LIQUID.dim; side < sides; side++) {
    const other = node.neighbourAt(side);
    const opening = node.openingAt(side);
    const direction = directionOf(side);
    let share: f32 = 0.5;
    let depth: f32 = 1;
    if (other.isLiquid) {
      stencil.link(side, other.unknown, opening);
    } else {
      // The pressure is 0 at the surface itself, which lies between the nodes.
      depth = depthTowards(node, other);
      share = other.fill / (node.fill + other.fill);
      stencil.leak += opening / depth;
    }
    outflow += times(direction * (velocity + times(other.velocity - velocity, share)), opening);
    spans += times(direction * direction, opening * depth);
  }
  node.push = spans;
  const room = node.shore != 0 ? changetype<Shore>(node.shore).room : <f32>1;
  // At the surface, too few particles are no error.
  const excess = clamp<f32>(node.fill - room, stencil.leak > 0 ? 0 : -MOST_EXCESS, MOST_EXCESS);
  node.change = withW(node.change, excess);
  seatOf(node.unknown).mass = GIVE;
  const inflow = -(outflow.x + outflow.y + outflow.z);
  store<Row>(LIQUID.residuals + node.unknown, makeRow(inflow, easing * excess, 0));
}

/**
 * The push that makes a node go with the wall that shuts it in. That takes no impulse from the
 * wall, so one that yields gives none: a light body would stir the liquid with energy that it has
 * not got.
 */
@inline function carryingOf(node: GridNode): Row {
  const shore = changetype<Shore>(node.shore);
  if (node.shore == 0 || shore.wallCount == 0 || shore.wallAt(0).yields) return zeroRow();
  return shore.wallAt(0).velocity - node.velocity;
}

/** Sets `push`, and adds the easing to `move`. */
@inline function readSolution(node: GridNode): void {
  const own = load<Row>(LIQUID.solutions + node.unknown);
  let push = zeroRow();
  let shift = zeroRow();
  for (let side = 0, sides = 2 * LIQUID.dim; side < sides; side++) {
    const other = load<Row>(LIQUID.solutions + node.neighbourAt(side).unknown);
    const drop = times(own - other, node.openingAt(side));
    push += times(directionOf(side), drop.x);
    shift += times(directionOf(side), drop.y);
  }
  const spans = node.push;
  const least = f32x4.splat(LEAST_SPAN);
  node.push = whereLess(spans, least, carryingOf(node), push / spans);
  const cells = whereLess(spans, least, zeroRow(), shift / spans);
  node.move = withW(times(cells, LIQUID.cell), node.leeway);
}

/**
 * Whether a dry node follows a neighbour. In the air only the first layer does, so that drops fall
 * to the surface. Behind a wall, all follow what is in front of them.
 */
@inline function follows(node: GridNode, side: i32, layer: i32): bool {
  if (layer == Layer.liquid + 1) return true;
  const shore = changetype<Shore>(node.shore);
  for (let place = 0; place < shore.wallCount; place++) {
    const wall = shore.wallAt(place);
    if (wall.distance < 0 && inner(wall.normal, directionOf(side)) > 0.3) return true;
  }
  return false;
}

/** Gives the dry nodes beside the last layer the mean of its pushes. */
function extendTo(layer: i32): void {
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    if (node.layer != Layer.spray || (layer > Layer.liquid + 1 && node.shore == 0)) continue;
    let push = zeroRow();
    let shift = zeroRow();
    let count: f32 = 0;
    for (let side = 0, sides = 2 * LIQUID.dim; side < sides; side++) {
      const other = node.neighbourAt(side);
      if (other.layer == Layer.spray || other.layer == layer || !follows(node, side, layer))
        continue;
      push += other.push;
      shift += other.move;
      count++;
    }
    node.push = over(push, greater(count, 1));
    node.move = withW(over(shift, greater(count, 1)), node.leeway);
    if (count > 0) node.layer = <u8>layer;
  }
}

/** Solves for the nodes that are in the liquid. Returns whether any wall yields. */
function findPressure(easing: f32): bool {
  const first = firstNode();
  const end = LIQUID.nodesEnd;
  for (let at = first; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    node.unknown = <usize>node.isLiquid;
    if (!node.isLiquid) node.layer = <u8>Layer.spray;
  }
  openEquations();
  for (let at = first; at < end; at += NODE_BYTES)
    if (changetype<GridNode>(at).isLiquid) writeEquation(changetype<GridNode>(at), easing);
  const hasYielding = forPressedWalls(WallJob.addFlow) > 0;
  solveEquations(makeRow(PRESSURE_TOLERANCE, VOLUME_TOLERANCE, 0), hasYielding);
  return hasYielding;
}

/** Whether the node hangs from one of its walls by a pressure below that of the air. */
function isHanging(shore: Shore): bool {
  const fall = times(LIQUID.gravity, LIQUID.substep);
  const pressure = load<f32>(LIQUID.solutions + shore.node.unknown);
  for (let place = 0; place < shore.wallCount; place++) {
    const isOverhead = inner(shore.wallAt(place).normal, fall) > OVERHEAD * norm(fall);
    if (isOverhead && pressure < -LEAST_SUCTION * norm(fall)) return true;
  }
  return false;
}

/** The grid cannot let air in behind a liquid, so this frees what hangs. True if anything did. */
function letGoOfCeilings(): bool {
  let hasLetGo = false;
  for (let at = LIQUID.shores, end = LIQUID.shoresEnd; at < end; at += SHORE_BYTES) {
    const shore = changetype<Shore>(at);
    if (!shore.node.isLiquid || !isHanging(shore)) continue;
    shore.node.layer = <u8>Layer.spray;
    for (let place = 0; place < shore.wallCount; place++) shore.wallAt(place).area = zeroRow();
    hasLetGo = true;
  }
  return hasLetGo;
}

/** `isLast` is false if another projection follows in the substep. */
export function project(isLast: bool): void {
  const first = firstNode();
  const end = LIQUID.nodesEnd;
  const easing = isLast ? EASING * LIQUID.easingShare : <f32>0;
  let hasYielding = findPressure(easing);
  if (letGoOfCeilings()) hasYielding = findPressure(easing);
  forPressedWalls(WallJob.bearPressure);
  if (hasYielding) followWalls();
  for (let at = first; at < end; at += NODE_BYTES)
    if (changetype<GridNode>(at).isLiquid) readSolution(changetype<GridNode>(at));
  for (let layer = 1; layer <= LIQUID.dim; layer++) extendTo(Layer.liquid + layer);
  for (let at = first; at < end; at += NODE_BYTES)
    changetype<GridNode>(at).velocity += changetype<GridNode>(at).push;
}
