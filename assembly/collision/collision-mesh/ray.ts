// The first triangle on a ray. The test is the watertight one of Woop, Benthin and Wald (2013): the
// corners are sheared so that the ray runs along an axis, and two triangles then compute the very
// same number for the edge that they share, so no ray slips between them.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { bitsAtMost, leastOf, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { inner, norm, Row, times } from '../../core/lanes/rows';
import {
  childIn,
  leastLane,
  reciprocalOf,
  slotOf,
  TO_HIGH,
  TreeNode,
} from '../../geometry/trees/node';
import { meshHitAt, MeshQuery } from '../obstacles/mesh';
import {
  areaVector,
  CORNER_BYTES,
  leafOf,
  MeshTree,
  PENDING_BYTES,
  pendingAt,
  pushChildren,
  stackBottom,
} from './tree';

const QUAD: usize = sizeof<Quad>();
/** Covers the rounding of the distances to a box's sides. */
const SLACK: f32 = 1.000001;

@inline export function axisAfter(axis: i32, dim: i32): i32 {
  return axis + 1 < dim ? axis + 1 : 0;
}

@inline export function axisBefore(axis: i32): i32 {
  return axis > 0 ? axis - 1 : 2;
}

@inline export function componentOf(row: Row, axis: i32): f32 {
  return axis == 0 ? row.x : axis == 1 ? row.y : row.z;
}

/**
 * How far along the ray it meets each triangle of a leaf, or Infinity. `main` is the ray's largest
 * axis, and the rows are in the order of the two other axes and then that one.
 */
@inline function meetLeaf(leaf: usize, main: i32, dim: i32, origin: Row, shear: Row): Quad {
  const first = leaf + QUAD * axisAfter(main, dim);
  const second = leaf + QUAD * axisBefore(main);
  const third = leaf + QUAD * main;
  const none = quadOf(Infinity);
  const zero = quadOf(0);
  const aZ = v128.load(third) - quadOf(origin.z);
  const bZ = v128.load(third, CORNER_BYTES) - quadOf(origin.z);
  const aX = v128.load(first) - quadOf(origin.x) - quadOf(shear.x) * aZ;
  const bX = v128.load(first, CORNER_BYTES) - quadOf(origin.x) - quadOf(shear.x) * bZ;
  let onA = bX;
  let onB = -aX;
  let onC = zero;
  let cZ = zero;
  if (dim == 3) {
    cZ = v128.load(third, 2 * CORNER_BYTES) - quadOf(origin.z);
    const cX = v128.load(first, 2 * CORNER_BYTES) - quadOf(origin.x) - quadOf(shear.x) * cZ;
    const aY = v128.load(second) - quadOf(origin.y) - quadOf(shear.y) * aZ;
    const bY = v128.load(second, CORNER_BYTES) - quadOf(origin.y) - quadOf(shear.y) * bZ;
    const cY = v128.load(second, 2 * CORNER_BYTES) - quadOf(origin.y) - quadOf(shear.y) * cZ;
    onA = cX * bY - cY * bX;
    onB = aX * cY - aY * cX;
    onC = bX * aY - bY * aX;
  }
  // The ray passes inside if the weights do not differ in sign.
  const least = minimum<Quad>(minimum<Quad>(onA, onB), onC);
  const greatest = maximum<Quad>(maximum<Quad>(onA, onB), onC);
  const along = ((onA * aZ + onB * bZ + onC * cZ) / (onA + onB + onC)) * quadOf(shear.z);
  const met = whereLess(zero, minimum<Quad>(-least, greatest), none, minimum<Quad>(none, along));
  return whereLess(met, zero, none, met);
}

export function castRay(query: MeshQuery): i32 {
  const mesh = changetype<MeshTree>(query.mesh);
  const dim = mesh.dim;
  const origin = query.point;
  const direction = query.direction;
  const size = absolute<Row>(direction);
  const main = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const first = axisAfter(main, dim);
  const second = axisBefore(main);
  const reciprocal = reciprocalOf(direction);
  const turnedOrigin = f32x4(
    componentOf(origin, first),
    componentOf(origin, second),
    componentOf(origin, main),
    0,
  );
  const shear = times(
    f32x4(componentOf(direction, first), componentOf(direction, second), 1, 0),
    componentOf(reciprocal, main),
  );
  // Where in a node the sides are that the ray enters by. It leaves by the others.
  const nearX: usize = reciprocal.x < 0 ? TO_HIGH : 0;
  const nearY: usize = reciprocal.y < 0 ? TO_HIGH : 0;
  const nearZ: usize = reciprocal.z < 0 ? TO_HIGH : 0;
  const x = quadOf(origin.x);
  const y = quadOf(origin.y);
  const z = quadOf(origin.z);
  const rateX = quadOf(reciprocal.x);
  const rateY = quadOf(reciprocal.y);
  const rateZ = quadOf(reciprocal.z);

  const bottom = stackBottom();
  let best = minimum<f32>(query.reach, 1e30);
  let triangle = -1;
  pendingAt(bottom).child = <i32>changetype<usize>(mesh.root);
  pendingAt(bottom).key = 0;
  for (let top = bottom + PENDING_BYTES; top > bottom;) {
    top -= PENDING_BYTES;
    if (pendingAt(top).key > best * SLACK) continue;
    let child = pendingAt(top).child;
    while (child > 0) {
      const node = <usize>child;
      let enter = maximum<Quad>((v128.load(node + nearX) - x) * rateX, quadOf(0));
      let leave = minimum<Quad>((v128.load(node + TO_HIGH - nearX) - x) * rateX, quadOf(best));
      enter = maximum<Quad>(enter, (v128.load(node + nearY, QUAD) - y) * rateY);
      leave = minimum<Quad>(leave, (v128.load(node + TO_HIGH - nearY, QUAD) - y) * rateY);
      enter = maximum<Quad>(enter, (v128.load(node + nearZ, 2 * QUAD) - z) * rateZ);
      leave = minimum<Quad>(leave, (v128.load(node + TO_HIGH - nearZ, 2 * QUAD) - z) * rateZ);
      leave *= quadOf(SLACK);
      const lanes = bitsAtMost(enter, leave);
      const nearest = leastLane(whereLess(leave, enter, quadOf(Infinity), enter));
      top = pushChildren(top, changetype<TreeNode>(node), lanes & ~(1 << nearest), enter);
      child = lanes != 0 ? childIn(slotOf(changetype<TreeNode>(node), nearest)) : 0;
    }
    if (child == 0) continue;
    const met = meetLeaf(changetype<usize>(leafOf(mesh, ~child)), main, dim, turnedOrigin, shear);
    const least = leastOf(met);
    if (least > best) continue;
    best = least;
    triangle = ~child + leastLane(met);
  }
  if (triangle < 0) return 0;
  const vector = areaVector(mesh, triangle);
  const facing = inner(vector, direction);
  const hit = meshHitAt(0);
  hit.triangle = triangle;
  hit.distance = abs(best);
  hit.normal = times(vector, (facing > 0 ? <f32>-1 : <f32>1) / norm(vector));
  hit.isBehind = facing * query.side > 0;
  return 1;
}
