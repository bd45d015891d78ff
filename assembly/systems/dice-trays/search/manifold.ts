// A patch is the points at which a die is near one wall or one other die. They share a normal.
import { Row } from '../../../core/lanes/rows';
import { Matrix, matrixAt } from '../../../geometry/rotations/matrices';
import { Body } from '../state/body';

@unmanaged export class Point {
  position: Row;
  /** (1, y, −x) for its place in the patch's plane. Its product with a `pressing` is its rate. */
  lever: Row;
  gap: f32;
  /** Of the gap. */
  rate: f32;
  /** The least rate that the solver may leave it with. */
  target: f32;
  /** Whether it takes part in the current strike or support. */
  isEngaged: bool;

  @inline get next(): Point {
    return changetype<Point>(changetype<usize>(this) + POINT_BYTES);
  }
}

export const POINT_BYTES: usize = 48;

/**
 * The six ways in which the die can move against the base fall into two rows. `pressing` is along
 * the normal and about the two tangents; `sliding` is along the tangents and about the normal.
 * Turns are multiplied, and torques divided, by the die's radius.
 */
@unmanaged export class Patch {
  /** Out of the base. */
  normal: Row;
  /** Two tangents and the normal, as the solver uses them. */
  private frameX: Row;
  private frameY: Row;
  private frameZ: Row;
  /** To the middle of the engaged points. */
  dieArm: Row;
  baseArm: Row;
  /** The compliance: how each row of the motion answers each row of the impulse. */
  private pressingByPushX: Row;
  private pressingByPushY: Row;
  private pressingByPushZ: Row;
  private slidingByPushX: Row;
  private slidingByPushY: Row;
  private slidingByPushZ: Row;
  private slidingByGripX: Row;
  private slidingByGripY: Row;
  private slidingByGripZ: Row;
  /** The impulses of the points' normal forces, and of friction. */
  push: Row;
  grip: Row;
  slidingTarget: Row;
  /** The direction in which the sweeps have been moving them. */
  pushTrend: Row;
  gripTrend: Row;
  die: Body;
  /** The tray, or the die whose face or edge gives the normal. */
  base: Body;
  /** −1 between dice. */
  wall: i32;
  gauge: f32;
  firstPoint: Point;
  endPoint: Point;
  engagedCount: i32;
  /** The points that push. Three are enough for any load on a plane. */
  bearerCount: i32;
  private firstBearer: Point;
  private secondBearer: Point;
  private thirdBearer: Point;

  @inline get frame(): Matrix {
    return matrixAt(this, offsetof<Patch>('frameX'));
  }

  @inline get pressingByPush(): Matrix {
    return matrixAt(this, offsetof<Patch>('pressingByPushX'));
  }

  @inline get slidingByPush(): Matrix {
    return matrixAt(this, offsetof<Patch>('slidingByPushX'));
  }

  /** The compliance is symmetric, so this part needs no matrix of its own. */
  @inline pressingByGrip(grip: Row): Row {
    return this.slidingByPush.applyTransposed(grip);
  }

  @inline get slidingByGrip(): Matrix {
    return matrixAt(this, offsetof<Patch>('slidingByGripX'));
  }

  @inline bearer(slot: i32): Point {
    return load<Point>(changetype<usize>(this) + 4 * slot, offsetof<Patch>('firstBearer'));
  }

  @inline setBearer(slot: i32, point: Point): void {
    store<Point>(changetype<usize>(this) + 4 * slot, point, offsetof<Patch>('firstBearer'));
  }

  @inline get next(): Patch {
    return changetype<Patch>(changetype<usize>(this) + PATCH_BYTES);
  }
}

export const PATCH_BYTES: usize = (offsetof<Patch>() + 15) & ~15;
