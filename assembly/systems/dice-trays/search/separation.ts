// The plane that best separates two dice, among those of their faces and of their pairs of edges.
import {
  absolute,
  both,
  choose,
  greater,
  LANES,
  less,
  lesser,
  loadSplat,
  maskBits,
  minimum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { cross, inner, times, unit } from '../../../core/lanes/rows';
import { Matrix, MATRIX_BYTES } from '../../../geometry/rotations/matrices';
import { Body } from '../state/body';
import { MARGIN, TOUCH } from '../state/tolerances';
import { Separation, World } from '../state/world';

/** The squared sine under which two edges are parallel, and leave the matter to the faces. */
const PARALLEL: f32 = 1e-6;
/** In gauges: a better plane than one with this gap would not repay the search. */
const AMPLE_GAP: f32 = 0.15;

/** Takes the die's axes to the base's. */
@inline export function findRelativeAxes(relative: Matrix, die: Body, base: Body): void {
  relative.x = base.axes.applyTransposed(die.axes.x);
  relative.y = base.axes.applyTransposed(die.axes.y);
  relative.z = base.axes.applyTransposed(die.axes.z);
}

/** Takes a face of the base if it is further from the die than the best so far, by `bias`. */
function tryFaces(world: World, best: Separation, die: Body, base: Body, bias: f32): void {
  const relative = changetype<Matrix>(world.workspace);
  const gaps = world.workspace + MATRIX_BYTES;
  const corners = gaps + 16;
  findRelativeAxes(relative, die, base);
  const centre = base.axes.applyTransposed(die.position - base.position);
  const cornersEnd = corners + 16 * die.shape.cornerCount;
  for (let corner = 0; corner < die.shape.cornerCount; corner++) {
    const arm = relative.apply(times(die.shape.corners(corner).row, die.size));
    v128.store(corners + 16 * corner, centre + arm);
  }
  let bestGap = best.gap + bias;
  let bestFace = -1;
  for (let first = 0; first < base.shape.faceCount; first += LANES) {
    const faces = base.shape.faces(first);
    const x = faces.normal.x;
    const y = faces.normal.y;
    const z = faces.normal.z;
    let nearest = splat<Wide>(Infinity);
    for (let corner = corners; corner < cornersEnd; corner += 16) {
      const height =
        x * loadSplat<Wide>(corner) +
        y * loadSplat<Wide>(corner + 4) +
        z * loadSplat<Wide>(corner + 8);
      nearest = minimum<Wide>(nearest, height);
    }
    store<Wide>(gaps, nearest - faces.distance<Wide>() * splat<Wide>(base.size));
    for (let lane = 0; lane < LANES; lane++) {
      const gap = load<f32>(gaps + 4 * lane);
      bestFace = select(first + lane, bestFace, gap > bestGap);
      bestGap = greater(bestGap, gap);
    }
  }
  if (bestFace < 0) return;
  const face = base.shape.faces(bestFace);
  best.normal = base.axes.apply(face.normal.row);
  best.distance = face.distance<f32>() * base.size;
  best.gap = bestGap;
  best.base = base;
  best.die = die;
  world.face = bestFace;
}

/**
 * Lists the die's edges that come within `reach` of the best plane so far, and returns the list's
 * end. The base is behind that plane, so no other edge can be near it.
 */
@inline function listNearEdges(best: Separation, reach: f32, list: usize): usize {
  const die = best.die;
  const gradient = die.gradientOf(best.normal);
  const centreGap = inner(best.normal, die.position - best.base.position) - best.distance;
  for (let first = 0; first < die.shape.edgeCount; first += LANES) {
    const edges = die.shape.edges(first);
    const lowest =
      edges.start.along(gradient) + minimum<Wide>(splat<Wide>(0), edges.span.along(gradient));
    const lanes = maskBits<Wide>(less<Wide>(lowest, splat<Wide>(reach - centreGap)));
    for (let lane = 0; lane < LANES; lane++) {
      store<i32>(list, first + lane);
      list += 4 * ((lanes >> lane) & (<i32>(first + lane < die.shape.edgeCount)));
    }
  }
  return list;
}

/**
 * Two edges give a separating plane only if the arcs between their faces' normals cross, with one
 * die's normals reversed.
 */
function tryEdges(world: World, best: Separation, gauge: f32): void {
  const base = best.base;
  const die = best.die;
  const relative = changetype<Matrix>(world.workspace);
  const gaps = world.workspace + MATRIX_BYTES;
  findRelativeAxes(relative, die, base);
  const centre = base.axes.applyTransposed(die.position - base.position);
  const near = gaps + 16;
  const nearEnd = listNearEdges(best, <f32>4 * MARGIN * gauge, near);
  const zero = splat<Wide>(0);
  // A face wins a tie, since it gives more points.
  let bestGap = best.gap + <f32>0.5 * TOUCH * gauge;
  for (let entry = near; entry < nearEnd && bestGap < <f32>4 * MARGIN * gauge; entry += 4) {
    const edge = load<i32>(entry);
    const own = die.shape.edges(edge);
    const left = relative.apply(own.leftNormal.row);
    const right = relative.apply(own.rightNormal.row);
    const span = relative.apply(own.span.row);
    const start = centre + relative.apply(times(own.start.row, die.size));
    const parallel = splat<Wide>(PARALLEL * inner(span, span));
    for (let first = 0; first < base.shape.edgeCount; first += LANES) {
      const edges = base.shape.edges(first);
      const spans = edges.span;
      const leftAlong = edges.leftNormal.along(span);
      const rightAcross = spans.along(right);
      const straddles = both<Wide>(
        less<Wide>(leftAlong * edges.rightNormal.along(span), zero),
        less<Wide>(spans.along(left) * rightAcross, zero),
      );
      const crosses = both<Wide>(straddles, less<Wide>(leftAlong * rightAcross, zero));
      if (maskBits<Wide>(crosses) == 0) continue;
      const x = spans.y * splat<Wide>(span.z) - spans.z * splat<Wide>(span.y);
      const y = spans.z * splat<Wide>(span.x) - spans.x * splat<Wide>(span.z);
      const z = spans.x * splat<Wide>(span.y) - spans.y * splat<Wide>(span.x);
      const lengthSquared = x * x + y * y + z * z;
      const spansSquared = spans.x * spans.x + spans.y * spans.y + spans.z * spans.z;
      const baseHeight = x * edges.start.x + y * edges.start.y + z * edges.start.z;
      const dieHeight =
        x * splat<Wide>(start.x) + y * splat<Wide>(start.y) + z * splat<Wide>(start.z);
      const outward = choose<Wide>(less<Wide>(baseHeight, zero), -dieHeight, dieHeight);
      const gap =
        (outward - absolute<Wide>(baseHeight) * splat<Wide>(base.size)) /
        squareRoot<Wide>(lengthSquared);
      const isValid = both<Wide>(crosses, less<Wide>(parallel * spansSquared, lengthSquared));
      let lanes = maskBits<Wide>(both<Wide>(isValid, less<Wide>(splat<Wide>(bestGap), gap)));
      store<Wide>(gaps, gap);
      for (; lanes != 0; lanes &= lanes - 1) {
        const laneGap = load<f32>(gaps + 4 * ctz(lanes));
        if (!(laneGap > bestGap)) continue;
        bestGap = laneGap;
        world.baseEdge = first + ctz(lanes);
        world.dieEdge = edge;
      }
    }
  }
  if (world.baseEdge < 0) return;
  const baseEdge = base.shape.edges(world.baseEdge);
  const normal = unit(
    cross(baseEdge.span.row, relative.apply(die.shape.edges(world.dieEdge).span.row)),
  );
  const height = inner(normal, baseEdge.start.row);
  best.normal = base.axes.apply(height < 0 ? -normal : normal);
  best.distance = abs<f32>(height) * base.size;
  best.gap = bestGap;
}

/** For dice that are apart by more than `MARGIN`, it settles for any plane that shows so. */
export function findSeparation(world: World, die: Body, other: Body): Separation {
  // A fixed piece is often large, and then the planes of a small die would sweep it quickly.
  const a = other.isFixed ? other : die;
  const b = other.isFixed ? die : other;
  const best = world.separationOf(a, b);
  const gauge = lesser(a.gauge, b.gauge);
  best.gap = -Infinity;
  best.base = a;
  best.die = b;
  // These stay only if a pose is not finite.
  best.normal = f32x4.splat(NaN);
  world.face = 0;
  world.baseEdge = -1;
  tryFaces(world, best, b, a, 0);
  if (best.gap < AMPLE_GAP * gauge) tryFaces(world, best, a, b, <f32>0.1 * TOUCH * gauge);
  if (best.gap == -Infinity) best.gap = Infinity;
  if (best.gap < MARGIN * gauge) tryEdges(world, best, gauge);
  return best;
}
