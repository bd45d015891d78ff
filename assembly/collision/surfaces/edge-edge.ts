// The contacts of one surface's ridges with another's, or with its own, where they cross between
// their vertices.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { cross, inner, over, Row, square, times } from '../../core/lanes/rows';
import { closestOnSegments } from '../../geometry/primitives/closest';
import { listItems } from '../../geometry/proximity/items';
import { everyAxis } from '../obstacles/bounds';
import { addContact, SurfaceSearch } from './records';
import {
  depthOf,
  edgeAt,
  isForemost,
  isRidge,
  normalAcross,
  normalIn,
  OVERHANG,
  placeOf,
  rowIn,
  Surface,
  SurfaceEdge,
} from './surface';
import { setPartner } from './vertex-face';

@inline function shareVertex(first: SurfaceEdge, second: SurfaceEdge): bool {
  return first.a == second.a || first.a == second.b || first.b == second.a || first.b == second.b;
}

/** Whether two ridges of one surface are through each other in the rest shape too. */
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

function meetRidge(
  search: SurfaceSearch,
  own: Surface,
  first: SurfaceEdge,
  other: Surface,
  index: i32,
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
  if (!(
    square(normal) > 0 &&
    isForemost(second, otherAlong, normal) &&
    isForemost(first, along, -normal)
  ))
    return;
  if (!(inner(normal, first.left.normal + first.right.normal) < 0)) return;
  const gap = inner(normal, a - c);
  let depth = other.slack + min(max(own.sunk, other.sunk), 2 * other.slack);
  if (own == other) {
    if (shareVertex(first, second) || areBuiltCrossed(own, first, second)) return;
    depth = min(depth, min(depthOf(own, first.left), depthOf(own, second.left)));
  }
  if (!(gap < search.reach && gap > -depth)) return;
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

/** Both surfaces must be fitted. They may be one. */
export function meetWithRidges(search: SurfaceSearch, own: Surface, other: Surface): void {
  const reach = everyAxis(search.reach);
  const isSelf = own == other;
  const count = isSelf
    ? own.edgeCount
    : listItems(own.edgeTree, other.low - reach, other.high + reach, own.listed);
  for (let entry = 0; entry < count; entry++) {
    const index = isSelf ? entry : indexAt(own.listed, entry);
    const edge = edgeAt(own, index);
    if (isSelf && !isRidge(own, edge)) continue;
    const a = placeOf(own, edge.a);
    const b = placeOf(own, edge.b);
    const near = listItems(
      other.edgeTree,
      minimum<Row>(a, b) - reach,
      maximum<Row>(a, b) + reach,
      other.listed,
    );
    for (let place = 0; place < near; place++) {
      const otherIndex = indexAt(other.listed, place);
      if (!isSelf || otherIndex > index) meetRidge(search, own, edge, other, otherIndex);
    }
  }
}
