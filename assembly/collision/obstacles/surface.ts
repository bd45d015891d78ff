import { absolute } from '../../core/lanes/lanes';
import { Row } from '../../core/lanes/rows';

/** How a point stands to one feature of an obstacle. */
@unmanaged export class SurfacePoint {
  /** Unit, out of the solid. The surface is at the point less `normal` times `distance`. */
  normal: Row;
  /** Of the surface there, with a conveyor's. */
  velocity: Row;
  /** Negative inside the solid. */
  distance: f32;
  obstacle: i32;
  /** The wall of a box that is a container, or a mesh's triangle; otherwise 0. */
  feature: i32;
  /** For a sphere, 1 over the point's distance from its centre, negative in a container; else 0. */
  curvature: f32;
  /** `distance` may be wrong by this much. */
  rounding: f32;
  /** It is on an edge, a corner or a capsule's end, which a neighbour may hide. */
  isEdge: bool;
  isHidden: bool;
}

export const SURFACE_POINT_BYTES: usize = 64;

@inline export function copySurfacePoint(to: SurfacePoint, from: SurfacePoint): void {
  to.normal = from.normal;
  to.velocity = from.velocity;
  to.distance = from.distance;
  to.obstacle = from.obstacle;
  to.feature = from.feature;
  to.curvature = from.curvature;
  to.rounding = from.rounding;
  to.isEdge = from.isEdge;
  to.isHidden = from.isHidden;
}

/** A few units in the last place of f32. */
export const ROUNDING: f32 = 3e-7;

/** The error of a distance from `point` to a shape that is placed at `position`. */
@inline export function roundingAt(point: Row, position: Row): f32 {
  const sizes = absolute<Row>(point) + absolute<Row>(point - position);
  return ROUNDING * (sizes.x + sizes.y + sizes.z);
}
