// A stage sees only where it ends, so a vertex may end beyond the middle of a thin or a fast
// obstacle, which pushes it on through. Such a vertex is given the plane that its path struck.
import { measureProbes } from '../../collision/obstacles/batch';
import { canPierce } from '../../collision/obstacles/faces';
import { carrySurface, velocityOfSurface } from '../../collision/obstacles/motion';
import { measureNearest } from '../../collision/obstacles/point';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_X } from '../../collision/obstacles/probes';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../collision/obstacles/surface';
import { BALL_PATH_BYTES, BallPath, sweepObstacle } from '../../collision/obstacles/sweep';
import { obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { listObstacles } from '../../collision/obstacles/tree';
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import {
  inner,
  norm,
  over,
  readAcross,
  Row,
  times,
  uniformRow,
  writeAcross,
  zeroRow,
} from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { massAt, rowAt, Solid, Vector, VERTEX, verticesEnd, weightAt } from './state/body';
import { addContact, isStruckAlong, OPPOSED } from './contact';
import { beginSurvey, NEAR_OBSTACLES, probeOf, RUN, setPlane, shiftOf, SURVEY } from './obstacles';
import { yielderOf } from './implicit/yielding';

/** No shorter move crosses anything, as a share of the body's size. */
const LEAST_TRAVEL: f32 = 1e-4;
/** A vertex that would go farther than this share of the size past a plane finds it stiffer. */
const HARD_BLOW: f32 = 0.1;
const MOST_STIFFENING: f32 = 100;

const PATH = changetype<BallPath>(memory.data(<i32>BALL_PATH_BYTES, 16));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

@inline function secondsOf(body: Solid): f32 {
  return <f32>(body.dt + body.lead);
}

/** `probe` holds how the vertex stands to the obstacle after the move. True if it crossed. */
function catchVertex(body: Solid, vertex: usize, index: i32, probe: usize): bool {
  const seconds = secondsOf(body);
  const end = readAcross(probe + PROBE_X, COLUMN);
  const normal = readAcross(probe + PROBE_NORMAL_X, COLUMN);
  const origin = rowAt(body, Vector.origin, vertex);
  const yielder = yielderOf(body, index);
  let start = changetype<usize>(yielder)
    ? origin - rowAt(body, Vector.origin, yielder.offset)
    : origin;
  const carried = times(velocityOfSurface(index, end, normal, SURVEY.time), seconds);
  const emerged = inner(normal, end - start - carried);
  const distance = maximum<f32>(0, load<f32>(probe, PROBE_DISTANCE));
  if (!(emerged > distance + LEAST_TRAVEL * body.size)) return false;

  // A vertex that rests on a surface is a little way in, where a sweep would not strike it.
  PATH.begin = maximum<f32>(0, SURVEY.time - seconds);
  PATH.tolerance = LEAST_TRAVEL * body.size;
  measureNearest(index, start, SURVEY.depth, PATH.begin, FOUND);
  // One that starts inside a still obstacle was pressed or put there, and the penalty decides.
  if (FOUND.distance < 0 && !obstacleAt(index).isMoving) return false;
  if (FOUND.distance < PATH.tolerance)
    start += times(FOUND.normal, PATH.tolerance - FOUND.distance);
  PATH.position = start;
  PATH.velocity = over(end - start, seconds);
  PATH.acceleration = zeroRow();
  PATH.radius = PATH.leastClosing = 0;
  PATH.end = SURVEY.time;
  const time = sweepObstacle(index, PATH, PATH.end, false, FOUND);
  if (time == Infinity) return false;
  carrySurface(FOUND, start + times(PATH.velocity, time - PATH.begin), time, end, PATH.end);
  if (!(FOUND.distance < 0 && inner(FOUND.normal, normal) < OPPOSED)) return false;
  if (isStruckAlong(body, vertex, FOUND)) return false;
  const contact = addContact(body, vertex, vertex, index, FOUND.normal);
  if (!changetype<usize>(contact)) return false;
  setPlane(body, contact, FOUND, end, origin - end + rowAt(body, Vector.fine, vertex));
  contact.isStruck = 1;
  // After a hard blow, the usual depth could itself reach past the obstacle's middle.
  if (!changetype<usize>(yielder))
    contact.stiffness *= clamp<f32>(-FOUND.distance / (HARD_BLOW * body.size), 1, MOST_STIFFENING);
  return true;
}

function catchRun(body: Solid, begin: usize, end: usize): i32 {
  let low = probeOf(body, begin);
  let high = low;
  let travel: f32 = 0;
  for (let vertex = begin; vertex < end; vertex += VERTEX) {
    low = minimum<Row>(low, probeOf(body, vertex));
    high = maximum<Row>(high, probeOf(body, vertex));
    travel = maximum<f32>(travel, norm(rowAt(body, Vector.move, vertex)));
  }
  travel += SURVEY.yielded;
  const list = threadScratch + NEAR_OBSTACLES;
  const room = uniformRow(travel, body.dim);
  let caught = 0;
  for (
    let entry = 0, count = listObstacles(low - room, high + room, list);
    entry < count;
    entry++
  ) {
    const index = indexAt(list, entry);
    // What cannot pierce a face has no far side either.
    if (!canPierce(index)) continue;
    const shift = shiftOf(body, index);
    const reach = travel + obstacleAt(index).speed * secondsOf(body);
    for (let vertex = begin, probe = threadScratch; vertex < end; vertex += VERTEX, probe += 4)
      writeAcross(probe + PROBE_X, COLUMN, probeOf(body, vertex) - shift);
    measureProbes(index, SURVEY.time, threadScratch, <i32>((end - begin) / VERTEX), reach);
    for (let vertex = begin, probe = threadScratch; vertex < end; vertex += VERTEX, probe += 4) {
      const isFree = massAt(body, vertex) > 0 && weightAt(body, vertex) != 0;
      const isNear = load<f32>(probe, PROBE_DISTANCE) < reach;
      if (isFree && isNear && catchVertex(body, vertex, index, probe)) caught++;
    }
  }
  return caught;
}

/** Counts the vertices that `Vector.move` takes through an obstacle, and gives each its plane. */
export function softBodyCatchCrossings(body: Solid): i32 {
  if (obstacleCount() == 0) return 0;
  beginSurvey(body, Vector.move, <f32>body.time, 0, 0);
  const end = verticesEnd(body);
  let caught = 0;
  for (let begin: usize = 0; begin < end; begin += RUN * VERTEX)
    caught += catchRun(body, begin, min(begin + RUN * VERTEX, end));
  if (caught > 0) body.isFrozen = 0;
  return caught;
}
