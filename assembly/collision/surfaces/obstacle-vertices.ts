// The contacts of a surface's vertices with obstacles: every half space within the search's reach.
import { greater, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { inner, norm, Row, square, writeAcross } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { measureProbes } from '../obstacles/batch';
import { everyAxis } from '../obstacles/bounds';
import { contactAt, findContacts } from '../obstacles/contacts';
import { addCreases } from '../obstacles/creases';
import { COLUMN, PROBE_DISTANCE, PROBE_X } from '../obstacles/probes';
import { anyObstacleMoves, obstacleAt } from '../obstacles/table';
import { listObstacles } from '../obstacles/tree';
import { addContact, setObstacle, SurfaceSearch } from './records';
import { OVERHANG, placeOf, rowIn, Surface } from './surface';

/** Vertices that share a search for obstacles. Neighbours in a list of rows lie close together. */
const RUN: usize = 64;
const ROW: usize = sizeof<Row>();

/** Parts of the thread's scratch. The probes come first. */
export const enum SurfaceScratch {
  /** Lists of obstacles: those near a surface, and those near a part of it. */
  near = 32768,
  nearer = 49152,
  isReached = 65536,
  witnesses = 65792,
  ridges = 69632,
}

function touchVertex(
  search: SurfaceSearch,
  surface: Surface,
  vertex: usize,
  list: usize,
  count: i32,
): void {
  const lift = rowIn(surface.lift, vertex);
  const reach = search.reach + norm(lift);
  const point = placeOf(surface, vertex) + lift;
  const nearest = findContacts(list, count, point, reach, reach, search.time);
  const contacts = addCreases(nearest, point, reach, OVERHANG * surface.slack, search.time);
  // Surfaces that stand still come last, so a vertex that is squeezed sinks into what moves.
  for (let isMoving = <i32>anyObstacleMoves(); isMoving >= 0; isMoving--) {
    for (let place = 0; place < contacts; place++) {
      const found = contactAt(place);
      if (<i32>obstacleAt(found.obstacle).isMoving != isMoving) continue;
      const gap = found.distance - inner(found.normal, lift);
      const contact = addContact(
        search,
        surface,
        1,
        1,
        vertex,
        0,
        0,
        0,
        f32x4(1, 0, 0, 0),
        found.normal,
        gap,
      );
      if (changetype<usize>(contact)) setObstacle(search, contact, found);
    }
  }
}

/** Lanes rule most of a run out. */
function touchRun(search: SurfaceSearch, surface: Surface, begin: usize, length: usize): void {
  const probes = threadScratch;
  let low = f32x4.splat(Infinity);
  let high = -low;
  let squaredLift: f32 = 0;
  for (let probe: usize = 0; probe < length; probe++) {
    const lift = rowIn(surface.lift, begin + probe * ROW);
    const point = placeOf(surface, begin + probe * ROW) + lift;
    writeAcross(probes + PROBE_X + 4 * probe, COLUMN, point);
    low = minimum<Row>(low, point);
    high = maximum<Row>(high, point);
    squaredLift = greater(squaredLift, square(lift));
  }
  const reach = search.reach + sqrt(squaredLift);
  const list = threadScratch + SurfaceScratch.nearer;
  const count = listObstacles(low - everyAxis(reach), high + everyAxis(reach), list);
  if (count == 0) return;

  const isReached = threadScratch + SurfaceScratch.isReached;
  memory.fill(isReached, 0, RUN);
  for (let entry = 0; entry < count; entry++) {
    measureProbes(indexAt(list, entry), search.time, probes, <i32>length, reach);
    for (let probe: usize = 0; probe < length; probe++)
      if (load<f32>(probes + 4 * probe, PROBE_DISTANCE) < reach)
        store<bool>(isReached + probe, true);
  }
  for (let probe: usize = 0; probe < length; probe++)
    if (load<bool>(isReached + probe))
      touchVertex(search, surface, begin + probe * ROW, list, count);
}

export function touchWithVertices(search: SurfaceSearch, surface: Surface): void {
  for (let begin = surface.begin; begin < surface.end; begin += RUN * ROW)
    touchRun(search, surface, begin, min(RUN, (surface.end - begin) / ROW));
}
