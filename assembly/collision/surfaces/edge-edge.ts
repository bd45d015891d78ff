// The contacts of one surface's edges with another's, or with its own, where they cross between
// their vertices. Flat edges count too, or a ridge that a load flattens would let go and sink in.
import { indexAt } from '../../core/lanes/lists';
import { cross, inner, over, Row, square, times } from '../../core/lanes/rows';
import { closestOnSegments } from '../../geometry/primitives/closest';
import { listItems } from '../../geometry/proximity/items';
import { highIn, lowIn } from '../../geometry/trees/node';
import { crossingsOf, EdgeLeaf } from './leaves';
import { addContact, reachAgainst, SurfaceSearch } from './records';
import {
  depthOf,
  edgeAt,
  edgeLeafAt,
  FLAT,
  isForemost,
  normalAcross,
  normalIn,
  OVERHANG,
  placeOf,
  rowIn,
  Surface,
  SurfaceEdge,
} from './surface';
import { deepestIn, setPartner } from './vertex-face';

@inline function shareVertex(first: SurfaceEdge, second: SurfaceEdge): bool {
  return first.a == second.a || first.a == second.b || first.b == second.a || first.b == second.b;
}

/** Whether two edges of one surface are through each other in the rest shape too. */
function areBuiltCrossed(surface: Surface, first: SurfaceEdge, second: SurfaceEdge): bool {
  const rest = surface.restPosition;
  const a = rowIn(rest, first.a);
  const c = rowIn(rest, second.a);
  const own = rowIn(rest, first.b) - a;
  const other = rowIn(rest, second.b) - c;
  const shares = closestOnSegments(a, a + own, c, c + other);
  const offset = a - c + times(own, shares.x) - times(other, shares.y);
  const outward = normalIn(rest, second.left) + normalIn(rest, second.right);
  return (
    inner(offset, outward) < -OVERHANG * OVERHANG * surface.slack && square(offset) < square(other)
  );
}

/** Whether two edges of one surface may hold each other. Many are merely neighbours. */
function mayHoldOwn(surface: Surface, first: SurfaceEdge, second: SurfaceEdge, gap: f32): bool {
  if (shareVertex(first, second) || areBuiltCrossed(surface, first, second)) return false;
  return gap > -min(depthOf(surface, first.left), depthOf(surface, second.left));
}

/** Whether an edge's faces fall away from it. `span` leads from its `a` to its `b`. */
function isRidge(edge: SurfaceEdge, span: Row): bool {
  const left = edge.left.normal;
  const right = edge.right.normal;
  return inner(left, right) <= <f32>1 - (FLAT * FLAT) / 2 && inner(cross(left, right), span) > 0;
}

/** `deepest` is how far they may have sunk past each other. */
function meetEdge(
  search: SurfaceSearch,
  own: Surface,
  first: SurfaceEdge,
  other: Surface,
  index: i32,
  deepest: f32,
): void {
  const second = edgeAt(other, index);
  const a = placeOf(own, first.a);
  const c = placeOf(other, second.a);
  const along = placeOf(own, first.b) - a;
  const otherAlong = placeOf(other, second.b) - c;
  // Where the two lines are nearest, each share times `whole`.
  const crossed = cross(along, otherAlong);
  const whole = square(crossed);
  const onFirst = inner(cross(c - a, otherAlong), crossed);
  const onSecond = inner(cross(c - a, along), crossed);
  if (!((onFirst > 0) & (onFirst < whole) & (onSecond > 0) & (onSecond < whole))) return;

  const normal = normalAcross(second, along, otherAlong);
  if (!(inner(normal, first.left.normal + first.right.normal) < 0)) return;
  if (!(isForemost(second, otherAlong, normal) && isForemost(first, along, -normal))) return;
  const gap = inner(normal, a - c);
  if (!(gap < reachAgainst(search, normal) && gap > -deepest)) return;
  if (search.skipsFlatEdges && !(isRidge(first, along) && isRidge(second, otherAlong))) return;
  if (own == other && !mayHoldOwn(own, first, second, gap)) return;
  const weights = f32x4(whole - onFirst, onFirst, onSecond - whole, -onSecond);
  const contact = addContact(
    search,
    own,
    2,
    4,
    first.a,
    first.b,
    second.a,
    second.b,
    over(weights, whole),
    normal,
    gap,
  );
  if (changetype<usize>(contact)) setPartner(contact, other, index);
}

/** Meets each edge of a leaf with those of the `count` leaves that `other` has listed. */
function meetLeaves(
  search: SurfaceSearch,
  own: Surface,
  leaf: EdgeLeaf,
  other: Surface,
  count: i32,
): void {
  const deepest = deepestIn(own, other);
  const farthest = max(search.reach, deepest);
  for (let place = 0; place < count; place++) {
    const near = edgeLeafAt(other, indexAt(other.listed, place));
    for (let pairs = crossingsOf(leaf, near, farthest); pairs != 0; pairs &= pairs - 1) {
      const index = leaf.itemAt(ctz(pairs) >> 2);
      const otherIndex = near.itemAt(ctz(pairs) & 3);
      if (own != other || otherIndex > index)
        meetEdge(search, own, edgeAt(own, index), other, otherIndex, deepest);
    }
  }
}

/** Both surfaces must be fitted. They may be one. */
export function meetWithEdges(search: SurfaceSearch, own: Surface, other: Surface): void {
  const least = search.leastReach;
  const most = search.mostReach;
  const tree = own.edgeTree;
  const isSelf = own == other;
  // A surface has one list, so against itself it goes through all of its leaves.
  const count = isSelf
    ? tree.leafCount
    : listItems(tree, other.low - most, other.high - least, own.listed);
  for (let entry = 0; entry < count; entry++) {
    const index = isSelf ? entry : indexAt(own.listed, entry);
    const leaf = edgeLeafAt(own, index);
    const slot = <usize>indexAt(tree.slots, index);
    const near = listItems(other.edgeTree, lowIn(slot) + least, highIn(slot) + most, other.listed);
    if (near > 0) meetLeaves(search, own, leaf, other, near);
  }
}
