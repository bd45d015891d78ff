// A grid has no ridges, so each edge's and each face's nearest point stands for it.
import {
  facePointWeights,
  touchSegment,
  touchTriangle,
} from '../../../../collision/obstacles/faces';
import { SurfacePoint } from '../../../../collision/obstacles/surface';
import { greater, lesser } from '../../../../core/lanes/lanes';
import { indexAt } from '../../../../core/lanes/lists';
import { zeroRow } from '../../../../core/lanes/rows';
import { firstPlaceOf } from '../press';
import { ContactScratch, scratchFor } from '../scratch';
import { edgeAt, isWhole } from './records';
import { loadFace, meetEdge, meetFace, Visit } from './visit';

export function meetGrid(visit: Visit): void {
  const part = visit.part;
  const network = part.network;
  const slot = visit.slot;
  const found = scratchFor<SurfacePoint>(ContactScratch.found);
  for (
    let entry = indexAt(network.edgeStarts, slot);
    entry < indexAt(network.edgeStarts, slot + 1);
    entry++
  ) {
    const edge = edgeAt(network, entry);
    const end = firstPlaceOf(part, network.particleAt(edge.other));
    const reach = edge.radius + greater(visit.gap, visit.travel);
    if (
      !isWhole(network, edge) ||
      !touchSegment(visit.obstacle, visit.point, end, reach, part.contactTime, found)
    )
      continue;
    visit.gap = lesser(visit.gap, found.distance - edge.radius);
    meetEdge(visit, edge, end - visit.point, facePointWeights().y, zeroRow());
  }
  if (part.firstTriangle == part.endTriangle) return;
  for (
    let entry = indexAt(network.fanStarts, slot);
    entry < indexAt(network.fanStarts, slot + 1);
    entry++
  ) {
    const triangle = indexAt(network.fans, entry);
    if (network.isTorn(triangle)) continue;
    const radius = loadFace(visit, triangle);
    const reach = radius + greater(visit.gap, visit.travel);
    if (!touchTriangle(visit.obstacle, visit.a, visit.b, visit.c, reach, part.contactTime, found))
      continue;
    visit.gap = lesser(visit.gap, found.distance - radius);
    meetFace(visit, facePointWeights(), visit.point, radius);
  }
}
