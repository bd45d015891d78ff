// A contact manifold is the points at which a die is near one wall or one other body. They share a
// normal.
import { Row } from '../../../core/lanes/rows';
import { Matrix, matrixAt } from '../../../geometry/rotations/matrices';
import { Body } from '../state/body';

@unmanaged export class Point {
  position: Row;
  /** (1, y, −x) for its place in the manifold's plane: its row of the Jacobian. */
  lever: Row;
  gap: f32;
  /** Of the gap. */
  rate: f32;
  /** The least rate that the solver may leave it with. */
  target: f32;
  /** Whether it takes part in the current impact or support. */
  isEngaged: bool;
  /** Whether it is in its manifold's active set. */
  isActive: bool;

  @inline get next(): Point {
    return changetype<Point>(changetype<usize>(this) + POINT_BYTES);
  }
}

export const POINT_BYTES: usize = 48;

/**
 * The die can move against the base in six ways, which make two rows. The normal row is along the
 * normal and about the two tangents: it opens and closes gaps. The friction row is along the
 * tangents and about the normal: it slips. Turns are multiplied, and torques divided, by `radius`.
 */
@unmanaged export class Manifold {
  /** Out of the base. */
  normal: Row;
  private frameX: Row;
  private frameY: Row;
  private frameZ: Row;
  /** To the middle of the engaged points. */
  dieArm: Row;
  baseArm: Row;
  private normalComplianceX: Row;
  private normalComplianceY: Row;
  private normalComplianceZ: Row;
  private couplingX: Row;
  private couplingY: Row;
  private couplingZ: Row;
  private frictionComplianceX: Row;
  private frictionComplianceY: Row;
  private frictionComplianceZ: Row;
  normalImpulse: Row;
  frictionImpulse: Row;
  /** The slip at which friction aims. */
  slipTarget: Row;
  /** The direction in which the sweeps have been moving the impulses. */
  normalTrend: Row;
  frictionTrend: Row;
  /** The impulses of the active points. */
  loads: Row;
  die: Body;
  /** The tray, or the body whose face or edge gives the normal. */
  base: Body;
  /** −1 if the base is not the tray. */
  wall: i32;
  /** The lesser of its two bodies'. */
  gauge: f32;
  radius: f32;
  firstPoint: Point;
  endPoint: Point;
  engagedCount: i32;
  /** The active set: the points that push. Three are enough for any load on a plane. */
  activeCount: i32;
  private firstActive: Point;
  private secondActive: Point;
  private thirdActive: Point;

  /** Two tangents and the normal, as the solver uses them. */
  @inline get frame(): Matrix {
    return matrixAt(this, offsetof<Manifold>('frameX'));
  }

  /** The normal rates that a normal impulse brings. */
  @inline get normalCompliance(): Matrix {
    return matrixAt(this, offsetof<Manifold>('normalComplianceX'));
  }

  /**
   * The slip that a normal impulse brings. Its transpose gives the normal rates of a friction's.
   */
  @inline get coupling(): Matrix {
    return matrixAt(this, offsetof<Manifold>('couplingX'));
  }

  /** The slip that a friction impulse brings. */
  @inline get frictionCompliance(): Matrix {
    return matrixAt(this, offsetof<Manifold>('frictionComplianceX'));
  }

  @inline get pointCount(): i32 {
    return <i32>(
      ((changetype<usize>(this.endPoint) - changetype<usize>(this.firstPoint)) / POINT_BYTES)
    );
  }

  @inline active(slot: i32): Point {
    return load<Point>(changetype<usize>(this) + 4 * slot, offsetof<Manifold>('firstActive'));
  }

  @inline setActive(slot: i32, point: Point): void {
    store<Point>(changetype<usize>(this) + 4 * slot, point, offsetof<Manifold>('firstActive'));
  }

  @inline get next(): Manifold {
    return changetype<Manifold>(changetype<usize>(this) + MANIFOLD_BYTES);
  }
}

export const MANIFOLD_BYTES: usize = (offsetof<Manifold>() + 15) & ~15;
