// The normal impulses of one patch, exactly: an active-set method over at most three points.
import { absolute, maximum } from '../../../core/lanes/lanes';
import { cross, inner, makeRow, Row, times, zeroRow } from '../../../core/lanes/rows';
import { Matrix, matrixAt, solve } from '../../../geometry/rotations/matrices';
import { Patch, Point } from '../search/manifold';

const MOST_CHANGES = 12;
/** As a share of the rates: a point that falls short of its target by less has met it. */
const ROUNDING: f32 = 4e-6;
/** Keeps three points in a line from making the system singular. */
const STIFFENING: f32 = 1 + 5e-7;

/** The linear system of a patch's bearers. A slot with no bearer has a lever of 0. */
@unmanaged export class Bearing {
  private leverX: Row;
  private leverY: Row;
  private leverZ: Row;
  private ratesX: Row;
  private ratesY: Row;
  private ratesZ: Row;
  private inverseX: Row;
  private inverseY: Row;
  private inverseZ: Row;
  targets: Row;
  /** The bearers' impulses. */
  loads: Row;

  /** Takes the bearers' impulses to the push. */
  @inline get levers(): Matrix {
    return matrixAt(this, offsetof<Bearing>('leverX'));
  }

  /** The transpose of `levers`, which takes a pressing to the bearers' rates. */
  @inline get rates(): Matrix {
    return matrixAt(this, offsetof<Bearing>('ratesX'));
  }

  /** Takes the rates that the bearers need to their impulses. */
  @inline get inverse(): Matrix {
    return matrixAt(this, offsetof<Bearing>('inverseX'));
  }
}

export function factorBearers(bearing: Bearing, patch: Patch): void {
  const count = patch.bearerCount;
  const first = count > 0 ? patch.bearer(0).lever : zeroRow();
  const second = count > 1 ? patch.bearer(1).lever : zeroRow();
  const third = count > 2 ? patch.bearer(2).lever : zeroRow();
  const rates = bearing.rates;
  const inverse = bearing.inverse;
  const compliance = patch.pressingByPush;
  bearing.levers.set(first, second, third);
  rates.setRows(first, second, third);
  bearing.targets = makeRow(
    count > 0 ? patch.bearer(0).target : 0,
    count > 1 ? patch.bearer(1).target : 0,
    count > 2 ? patch.bearer(2).target : 0,
  );
  if (count < 2) {
    const mass: f32 = count > 0 ? <f32>1 / inner(first, compliance.apply(first)) : 0;
    inverse.set(makeRow(mass, 0, 0), zeroRow(), zeroRow());
    return;
  }
  const x = rates.apply(compliance.apply(first));
  const y = rates.apply(compliance.apply(second)) * makeRow(1, STIFFENING, 1);
  let z = makeRow(0, 0, 1);
  if (count > 2) z = rates.apply(compliance.apply(third)) * makeRow(1, 1, STIFFENING);
  const scale = <f32>1 / inner(x, cross(y, z));
  inverse.set(times(cross(y, z), scale), times(cross(z, x), scale), times(cross(x, y), scale));
}

@inline function leastSlot(values: Row): i32 {
  if (values.x <= values.y && values.x <= values.z) return 0;
  return values.y <= values.z ? 1 : 2;
}

/** Of three bearers, the one whose load runs out first as a new point takes it over. */
function slotToGiveUp(bearing: Bearing, newcomer: Point): i32 {
  const levers = bearing.levers;
  const shares = solve(levers.x, levers.y, levers.z, newcomer.lever);
  const lasting = bearing.loads / shares;
  return leastSlot(
    makeRow(
      shares.x > 0 ? lasting.x : Infinity,
      shares.y > 0 ? lasting.y : Infinity,
      shares.z > 0 ? lasting.z : Infinity,
    ),
  );
}

/**
 * Finds the push that brings every engaged point to its target or above, where `free` is the
 * pressing with no push. `bearing` must be factored, and is kept so. Says whether the bearers
 * changed.
 */
export function solveBearers(bearing: Bearing, patch: Patch, free: Row): bool {
  const sizes = absolute<Row>(free);
  const tolerance = ROUNDING * (sizes.x + sizes.y + sizes.z);
  let changes = 0;
  for (; ; changes++) {
    const loads = bearing.inverse.apply(bearing.targets - bearing.rates.apply(free));
    bearing.loads = maximum<Row>(zeroRow(), loads);
    patch.push = bearing.levers.apply(bearing.loads);
    if (changes == MOST_CHANGES) break;
    if (loads.x < 0 || loads.y < 0 || loads.z < 0) {
      patch.bearerCount--;
      patch.setBearer(leastSlot(loads), patch.bearer(patch.bearerCount));
    } else {
      if (patch.bearerCount == patch.engagedCount) break;
      const pressing = free + patch.pressingByPush.apply(patch.push);
      let neediest = patch.endPoint;
      let need = tolerance;
      for (let point = patch.firstPoint; point != patch.endPoint; point = point.next) {
        if (!point.isEngaged) continue;
        const shortfall = point.target - inner(point.lever, pressing);
        if (!(shortfall > need) || isBearer(patch, point)) continue;
        neediest = point;
        need = shortfall;
      }
      if (neediest == patch.endPoint) break;
      if (patch.bearerCount < 3) patch.setBearer(patch.bearerCount++, neediest);
      else patch.setBearer(slotToGiveUp(bearing, neediest), neediest);
    }
    factorBearers(bearing, patch);
  }
  return changes > 0;
}

@inline function isBearer(patch: Patch, point: Point): bool {
  for (let slot = 0; slot < patch.bearerCount; slot++) {
    if (patch.bearer(slot) == point) return true;
  }
  return false;
}
