import { absolute, greater, lesser, maximum } from '../../../core/lanes/lanes';
import { axesBelow, inner, makeRow, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { combine, Matrix, matrixAt } from '../../../geometry/rotations/matrices';
import { Manifold, Point } from '../search/manifold';

// The normal impulses of one manifold, exactly. They minimise a convex quadratic and may not pull,
// which is solved by Lawson and Hanson's active-set method ("Solving Least Squares Problems",
// 1974).
//
// Clipping two faces often gives points that nearly coincide, or nearly lie in a line. Their system
// is then singular in f32, so it is never formed. The levers are made orthogonal instead
// (Gram-Schmidt), which leaves each pivot a sum of squares.

/** The method ends by itself. This only stops a cycle that rounding makes. */
const MOST_CHANGES = 12;
/** As a share of the rates: a point that falls short of its target by less has met it. */
const ROUNDING: f32 = 4e-6;
/** In squared radii: points in one line count as this far from it. */
const THINNEST: f32 = 1e-12;

/**
 * The active points' system, in modes: mixtures of their impulses that do not affect each other.
 * An empty slot has zeros.
 */
@unmanaged export class Modes {
  private leversX: Row;
  private leversY: Row;
  private leversZ: Row;
  private mixturesX: Row;
  private mixturesY: Row;
  private mixturesZ: Row;
  /** The impulse that each mode takes for a unit of its rate. */
  masses: Row;
  targets: Row;

  /** The normal impulse of a unit of each mode. */
  @inline get levers(): Matrix {
    return matrixAt(this, offsetof<Modes>('leversX'));
  }

  /** The points' impulses in a unit of each mode. */
  @inline get mixtures(): Matrix {
    return matrixAt(this, offsetof<Modes>('mixturesX'));
  }
}

@inline function setFirstMode(modes: Modes, manifold: Manifold): void {
  const point = manifold.active(0);
  const mass = <f32>1 / inner(point.lever, manifold.normalCompliance.apply(point.lever));
  modes.levers.x = point.lever;
  modes.mixtures.x = makeRow(1, 0, 0);
  modes.masses = makeRow(mass, 0, 0);
  modes.targets = makeRow(point.target, 0, 0);
}

/** The mode of the second or the third point. It starts from the difference to the first. */
function setLaterMode(modes: Modes, manifold: Manifold, slot: i32): void {
  const compliance = manifold.normalCompliance;
  const first = manifold.active(0);
  const point = manifold.active(slot);
  const own = slot == 1 ? makeRow(0, 1, 0) : makeRow(0, 0, 1);
  const difference = point.lever - first.lever;
  const shares = modes.masses * modes.levers.applyTransposed(compliance.apply(difference));
  const lever = difference - modes.levers.apply(shares);
  const mass = <f32>1 / (inner(lever, compliance.apply(lever)) + THINNEST * compliance.y.y);
  modes.levers.setColumn(slot, lever);
  modes.mixtures.setColumn(slot, own - makeRow(1, 0, 0) - modes.mixtures.apply(shares));
  modes.masses += times(own, mass);
  modes.targets += times(own, point.target - first.target - inner(shares, modes.targets));
}

/** Makes the modes those of the manifold's active set. */
@inline export function findModes(modes: Modes, manifold: Manifold): void {
  modes.levers.clear();
  modes.mixtures.clear();
  modes.masses = modes.targets = zeroRow();
  if (manifold.activeCount > 0) setFirstMode(modes, manifold);
  for (let slot = 1; slot < manifold.activeCount; slot++) setLaterMode(modes, manifold, slot);
}

@inline function leverAt(manifold: Manifold, slot: i32): Row {
  return slot < manifold.activeCount ? manifold.active(slot).lever : zeroRow();
}

/**
 * Takes `shedding` off the loads, as many times as it can until one of them is 0. That point leaves
 * the active set. Returns how many times.
 */
function shedUntilOneLeaves(manifold: Manifold, shedding: Row): f32 {
  const loads = manifold.loads;
  const first = shedding.x > 0 ? loads.x / shedding.x : <f32>Infinity;
  const second = shedding.y > 0 ? loads.y / shedding.y : <f32>Infinity;
  const third = shedding.z > 0 ? loads.z / shedding.z : <f32>Infinity;
  const share = lesser(first, lesser(second, third));
  const slot =
    share == third && third < Infinity ? 2 : share == second && second < Infinity ? 1 : 0;
  const left = maximum<Row>(zeroRow(), loads - times(shedding, share));
  assert(slot < manifold.activeCount, 'only an active point has a load');
  manifold.active(slot).isActive = false;
  manifold.activeCount--;
  if (slot == 0) manifold.setActive(0, manifold.active(1));
  if (slot <= 1) manifold.setActive(1, manifold.active(2));
  manifold.loads = makeRow(slot == 0 ? left.y : left.x, slot <= 1 ? left.z : left.y, 0);
  return share;
}

/** A fourth point is a mixture of the three, and takes load over from them until one has none. */
function makeRoomFor(modes: Modes, manifold: Manifold, point: Point): void {
  const rates = modes.levers.applyTransposed(manifold.normalCompliance.apply(point.lever));
  const load = shedUntilOneLeaves(manifold, modes.mixtures.apply(modes.masses * rates));
  manifold.loads += makeRow(0, 0, load);
  findModes(modes, manifold);
}

@inline function activate(modes: Modes, manifold: Manifold, point: Point): void {
  if (manifold.activeCount == 3) makeRoomFor(modes, manifold, point);
  const slot = manifold.activeCount++;
  manifold.setActive(slot, point);
  point.isActive = true;
  if (slot == 0) setFirstMode(modes, manifold);
  else setLaterMode(modes, manifold, slot);
}

/** The engaged point that falls furthest short of its target, or `endPoint`. */
@inline function neediestPoint(manifold: Manifold, free: Row): Point {
  const sizes = absolute<Row>(free);
  const rates = free + manifold.normalCompliance.apply(manifold.normalImpulse);
  let neediest = manifold.endPoint;
  let need = ROUNDING * (sizes.x + sizes.y + sizes.z);
  for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
    if (!point.isEngaged || point.isActive) continue;
    const shortfall = point.target - inner(point.lever, rates);
    neediest = select(point, neediest, shortfall > need);
    need = greater(need, shortfall);
  }
  return neediest;
}

/**
 * Finds the normal impulse that brings every engaged point to its target or above. `free` is the
 * normal rates with no such impulse. `modes` must be the manifold's, and are kept so. Says whether
 * the active set changed.
 */
export function solveNormal(modes: Modes, manifold: Manifold, free: Row): bool {
  for (let changes = 0; changes < MOST_CHANGES; changes++) {
    const amounts = modes.masses * (modes.targets - modes.levers.applyTransposed(free));
    const loads = modes.mixtures.apply(amounts);
    if (axesBelow(loads, zeroRow()) != 0) {
      // Only as far towards these loads as none pulls. So the loads are sound at every stage.
      shedUntilOneLeaves(manifold, manifold.loads - loads);
      findModes(modes, manifold);
      continue;
    }
    manifold.loads = loads;
    manifold.normalImpulse = modes.levers.apply(amounts);
    if (manifold.activeCount == manifold.engagedCount) return changes > 0;
    const point = neediestPoint(manifold, free);
    if (point == manifold.endPoint) return changes > 0;
    activate(modes, manifold, point);
  }
  const loads = manifold.loads;
  manifold.normalImpulse = combine(
    leverAt(manifold, 0),
    leverAt(manifold, 1),
    leverAt(manifold, 2),
    loads,
  );
  return true;
}

/** The mean squared distance of the load from its centre, in radii. `centre` is as a lever. */
@inline export function spreadOf(manifold: Manifold, centre: Row): f32 {
  if (manifold.activeCount == 1) return 0;
  const first = manifold.active(0).lever - centre;
  const second = manifold.active(1).lever - centre;
  const third = leverAt(manifold, 2) - centre;
  const squares = makeRow(square(first), square(second), square(third));
  return inner(manifold.loads, squares) / manifold.normalImpulse.x;
}
