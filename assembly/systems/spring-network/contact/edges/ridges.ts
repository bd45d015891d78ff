// Meets a particle's edges with one ridge of an obstacle, and its triangles with that ridge's ends.
import { Ridge, ridgeRadiusOf } from '../../../../collision/obstacles/ridges';
import { obstacleAt } from '../../../../collision/obstacles/table';
import { lesser, NO_DIRECTION } from '../../../../core/lanes/lanes';
import { floatAt, indexAt } from '../../../../core/lanes/lists';
import { inner, norm, over, Row, times } from '../../../../core/lanes/rows';
import {
  closestOnSegments,
  closestOnTriangle,
  offsetFromSegment,
  pointOfTriangle,
} from '../../../../geometry/primitives/closest';
import { Particle } from '../../particles';
import { edgeReachOf } from '../chunk';
import { firstPlaceOf } from '../press';
import { edgeAt, isWhole } from './records';
import { loadFace, meetEdge, meetFace, OWN_SHARE, Visit } from './visit';

/** How far a particle's path in the substep leads along a normal, as the obstacle sees it. */
@inline function openingOf(visit: Visit, particle: Particle, normal: Row): f32 {
  return inner(particle.velocity - visit.carried, normal) * visit.part.h;
}

/** Notes a gap, and tells whether it may be closed after `opening`. */
@inline function mayClose(visit: Visit, gap: f32, opening: f32): bool {
  if (gap + lesser(0, opening) < visit.doubt) return true;
  visit.gap = lesser(visit.gap, gap - visit.doubt);
  return false;
}

export function meetEdges(visit: Visit, ridge: Ridge): void {
  const part = visit.part;
  const network = part.network;
  const start = visit.point;
  const along = ridge.end - ridge.start;
  const ridgeRadius = ridgeRadiusOf(obstacleAt(visit.obstacle));
  const fromRidge = offsetFromSegment(start - ridge.start, along);
  const distance = norm(fromRidge);
  const normal = over(fromRidge, distance + NO_DIRECTION);
  const opening = openingOf(visit, network.particleAt(visit.slot), normal);
  for (
    let entry = indexAt(network.edgeStarts, visit.slot),
      last = indexAt(network.edgeStarts, visit.slot + 1);
    entry < last;
    entry++
  ) {
    const edge = edgeAt(network, entry);
    const other = network.particleAt(edge.other);
    const span = firstPlaceOf(part, other) - start;
    // The ridge is behind its tangent plane at the particle. Most edges' own halves stay in front.
    const lowest =
      distance + lesser(0, OWN_SHARE * inner(span, normal)) - ridgeRadius - edge.radius;
    const least = lesser(opening, (opening + openingOf(visit, other, normal)) / 2);
    if (!mayClose(visit, lowest, least) || !isWhole(network, edge)) continue;
    const shares = closestOnSegments(start, start + span, ridge.start, ridge.end);
    const offset = start - ridge.start + times(span, shares.x) - times(along, shares.y);
    const apart = norm(offset);
    const gap = apart - ridgeRadius - edge.radius;
    const outward = over(offset, apart + NO_DIRECTION);
    const own = openingOf(visit, network.particleAt(visit.slot), outward);
    if (!mayClose(visit, gap, own + shares.x * (openingOf(visit, other, outward) - own))) continue;
    visit.gap = lesser(visit.gap, gap);
    meetEdge(visit, edge, span, shares.x, offset);
  }
}

/** Meets the insides of the particle's triangles with the end of a ridge. */
export function meetTip(visit: Visit, tip: Row): void {
  const network = visit.part.network;
  const slot = visit.slot;
  const ridgeRadius = ridgeRadiusOf(obstacleAt(visit.obstacle));
  const fromTip = visit.point - tip;
  const distance = norm(fromTip);
  const bulge = floatAt(network.bulges, slot);
  const reach = edgeReachOf<f32>(ridgeRadius, floatAt(network.edgeRadii, slot), bulge);
  const opening = openingOf(
    visit,
    network.particleAt(slot),
    over(fromTip, distance + NO_DIRECTION),
  );
  if (!mayClose(visit, distance - ridgeRadius - reach, opening)) return;
  for (
    let entry = indexAt(network.fanStarts, slot);
    entry < indexAt(network.fanStarts, slot + 1);
    entry++
  ) {
    const triangle = indexAt(network.fans, entry);
    if (network.isTorn(triangle)) continue;
    const radius = loadFace(visit, triangle);
    const weights = closestOnTriangle(tip, visit.a, visit.b, visit.c);
    const gap =
      norm(pointOfTriangle(weights, visit.a, visit.b, visit.c) - tip) - ridgeRadius - radius;
    if (!mayClose(visit, gap, -visit.travel)) continue;
    visit.gap = lesser(visit.gap, gap);
    meetFace(visit, weights, tip, radius);
  }
}
