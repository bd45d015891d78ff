// Triangles against obstacles, so that the edge of a table or a thin rod cannot come between
// particles. A triangle has corners in several tiles, so one thread does this.
import { measureProbes } from '../../collision/obstacles/batch';
import { speedWithin } from '../../collision/obstacles/bounds';
import { canPierce, facePointWeights, touchTriangle } from '../../collision/obstacles/faces';
import { velocityOfSurface } from '../../collision/obstacles/motion';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_X } from '../../collision/obstacles/probes';
import { pushObstacle, shiftObstacle, yieldAlong } from '../../collision/obstacles/reactions';
import { SurfacePoint } from '../../collision/obstacles/surface';
import { frictionWith, obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import {
  inner,
  norm,
  over,
  readAcross,
  Row,
  square,
  times,
  withoutW,
  writeAcross,
} from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { listAround, listedAt, probeAt } from './contacts';
import { Particle } from './particles';
import { Network, NetworkPart } from './records';
import { brakingOf, closeReactions, noteReaction, openReactions, stoppingSpeed } from './response';
import { ContactScratch, scratchFor } from './contact/scratch';

const CHUNK = 64;
/**
 * A face may come this share of the radius, and this share of its own size, nearer than its corners
 * do. That leaves a finely meshed curve to the particles.
 */
const RADIUS_ALLOWED: f32 = 0.1;
const SIZE_ALLOWED: f32 = 0.004;

@inline function cornerAt(network: Network, triangle: i32, corner: i32): Particle {
  return network.particleAt(network.cornerOf(triangle, corner));
}

@inline function longestEdge(a: Row, b: Row, c: Row): f32 {
  return sqrt<f32>(maximum<f32>(square(b - a), maximum<f32>(square(c - b), square(a - c))));
}

@inline function blend(a: Row, b: Row, c: Row, weights: Row): Row {
  return withoutW(times(a, weights.x) + times(b, weights.y) + times(c, weights.z));
}

function canAnyPierce(): bool {
  for (let index = 0; index < obstacleCount(); index++) if (canPierce(index)) return true;
  return false;
}

/** Lists the triangles that may touch an obstacle in the rest of the step. */
export function listNearTriangles(part: NetworkPart): void {
  const network = part.network;
  const time = part.timeLeft;
  const fall = norm(network.gravity) * time * time;
  part.nearTriangleCount = 0;
  if (part.firstTriangle == part.endTriangle || !canAnyPierce()) return;
  for (let triangle = part.firstTriangle; triangle < part.endTriangle; triangle++) {
    const a = cornerAt(network, triangle, 0);
    const b = cornerAt(network, triangle, 1);
    const c = cornerAt(network, triangle, 2);
    const speeds = maximum<f32>(square(a.velocity), square(b.velocity));
    const travel = <f32>1.5 * sqrt<f32>(maximum<f32>(speeds, square(c.velocity))) * time + fall;
    // No point of a triangle is farther from every corner than 0.58 of its longest edge.
    const reach = <f32>0.6 * longestEdge(a.start, b.start, c.start) + travel;
    const clearance = minimum<f32>(a.clearance, minimum<f32>(b.clearance, c.clearance));
    if (clearance <= reach * reach && !network.isTorn(triangle))
      setIndex(network.nearTriangles, part.nearTriangleCount++, triangle);
  }
}

@inline function moveCorner(corner: Particle, weight: f32, impulse: Row, push: Row): void {
  const share = weight * corner.inverseMass;
  corner.velocity += times(impulse, share);
  corner.shift += times(push, share);
}

/** The law of response.ts, at the triangle's nearest point. `travel` is as in contacts.ts. */
function pressOnFace(part: NetworkPart, triangle: i32, obstacle: i32, travel: f32): void {
  const network = part.network;
  const h = part.h;
  const time = part.time;
  const a = cornerAt(network, triangle, 0);
  const b = cornerAt(network, triangle, 1);
  const c = cornerAt(network, triangle, 2);
  const radius = minimum<f32>(a.radius, minimum<f32>(b.radius, c.radius));
  // Measured where the substep began, when it was still on the right side of a thin obstacle.
  const fromA = a.position - withoutW(times(a.velocity, h));
  const fromB = b.position - withoutW(times(b.velocity, h));
  const fromC = c.position - withoutW(times(c.velocity, h));
  const found = changetype<SurfacePoint>(scratchFor(ContactScratch.found));
  const began = maximum<f32>(0, time - h);
  if (!touchTriangle(obstacle, fromA, fromB, fromC, radius + travel, began, found)) return;
  const weights = facePointWeights();
  // A corner has its own contact.
  if (maximum<f32>(weights.x, maximum<f32>(weights.y, weights.z)) > 0.99) return;
  const normal = found.normal;
  const slip = found.velocity - blend(a.velocity, b.velocity, c.velocity, weights);
  const approach = inner(slip, normal);
  const depth = radius - found.distance + approach * h;
  const inverseMasses = f32x4(a.inverseMass, b.inverseMass, c.inverseMass, 0);
  const own = inner(weights * weights, inverseMasses);
  // Beside a pin, the free corners would be levered far away.
  const freest = maximum<f32>(a.inverseMass, maximum<f32>(b.inverseMass, c.inverseMass));
  if (depth <= 0 || own <= <f32>0.04 * freest) return;

  const point = blend(a.position, b.position, c.position, weights);
  const mass = <f32>1 / (own + yieldAlong(obstacle, point, normal, time));
  const stopped = maximum<f32>(0, stoppingSpeed(depth, approach, h, false));
  const friction = frictionWith(obstacle, (a.friction + b.friction + c.friction) / 3);
  const braking = times(brakingOf(slip, normal, friction, stopped), mass);
  const impulse = times(normal, stopped * mass) + braking;
  const push = times(normal, depth * mass) + times(braking, h);
  moveCorner(a, weights.x, impulse, push);
  moveCorner(b, weights.y, impulse, push);
  moveCorner(c, weights.z, impulse, push);
  network.markTouched(network.cornerOf(triangle, 0));
  noteReaction(obstacle, point, -impulse);
  pushObstacle(obstacle, point, -impulse, time);
  shiftObstacle(obstacle, point, times(normal, -depth * mass), time);
}

/** A triangle of the chunk. */
@unmanaged class Face {
  /** From its centre. */
  toA: Row;
  toB: Row;
  velocity: Row;
  triangle: i32;
  size: f32;
  /** The distance from an obstacle at which it is left alone. */
  allowed: f32;
  radius: f32;
}

@inline function faceAt(index: i32): Face {
  return changetype<Face>(scratchFor(ContactScratch.chunk) + <usize>index * offsetof<Face>());
}

/**
 * Whether a face lies in front of the surface that is nearest to its centre, and came from there.
 */
@inline function isInFront(part: NetworkPart, face: Face, obstacle: i32, probe: usize): bool {
  const distance = load<f32>(probe, PROBE_DISTANCE);
  const normal = readAcross(probe + PROBE_NORMAL_X, COLUMN);
  const alongA = inner(face.toA, normal);
  const alongB = inner(face.toB, normal);
  const lowest = distance + minimum<f32>(minimum<f32>(alongA, alongB), -alongA - alongB);
  if (lowest < face.allowed) return false;
  let velocity = face.velocity;
  if (obstacleAt(obstacle).isMoving) {
    const onSurface = readAcross(probe + PROBE_X, COLUMN) - times(normal, distance);
    velocity -= velocityOfSurface(obstacle, onSurface, normal, part.time);
  }
  return lowest - inner(velocity, normal) * part.h >= minimum<f32>(0, face.allowed);
}

function touchChunk(part: NetworkPart, first: i32, count: i32): void {
  const network = part.network;
  let low = f32x4(Infinity, Infinity, Infinity, 0);
  let high = -low;
  let reach: f32 = 0;
  let fastest: f32 = 0;
  for (let index = 0; index < count; index++) {
    const face = faceAt(index);
    face.triangle = indexAt(network.nearTriangles, first + index);
    const a = cornerAt(network, face.triangle, 0);
    const b = cornerAt(network, face.triangle, 1);
    const c = cornerAt(network, face.triangle, 2);
    const centre = over(a.position + b.position + c.position, 3);
    face.toA = a.position - centre;
    face.toB = b.position - centre;
    face.velocity = over(a.velocity + b.velocity + c.velocity, 3);
    face.size = longestEdge(a.position, b.position, c.position);
    face.radius = minimum<f32>(a.radius, minimum<f32>(b.radius, c.radius));
    face.allowed = face.radius - RADIUS_ALLOWED * face.radius - SIZE_ALLOWED * face.size;
    writeAcross(probeAt(index) + PROBE_X, COLUMN, centre);
    low = minimum<Row>(low, centre);
    high = maximum<Row>(high, centre);
    reach = maximum<f32>(reach, face.size + face.radius);
    fastest = maximum<f32>(fastest, square(face.velocity));
  }
  const ownTravel = sqrt<f32>(fastest) * part.h;
  const listed = listAround(low, high, reach + ownTravel);
  for (let place = 0; place < listed; place++) {
    const obstacle = listedAt(place);
    if (!canPierce(obstacle)) continue;
    const travel = ownTravel + speedWithin(obstacle, low, high) * part.h;
    measureProbes(obstacle, part.time, threadScratch, count, <f32>2 * (reach + travel));
    for (let index = 0; index < count; index++) {
      const face = faceAt(index);
      if (load<f32>(probeAt(index), PROBE_DISTANCE) > face.size + face.radius + travel) continue;
      if (!isInFront(part, face, obstacle, probeAt(index)))
        pressOnFace(part, face.triangle, obstacle, travel);
    }
  }
}

export function touchFaces(part: NetworkPart): void {
  openReactions();
  for (let first = 0; first < part.nearTriangleCount; first += CHUNK)
    touchChunk(part, first, min(CHUNK, part.nearTriangleCount - first));
  closeReactions();
}
