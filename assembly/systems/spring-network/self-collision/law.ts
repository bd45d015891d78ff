// The law of a contact within a network, for four pairs at a time. A pair's closing is stopped,
// with Coulomb's friction, and a share of its overlap is taken out. That gives it velocity only as
// far as a load could have caused it: a pair that sinks in each substep, and is lifted out by moves
// alone, would lie still and keep its speed.
import { coulombShare } from '../../../collision/contacts/friction';
import { lengthSquared, maximum, minimum, squareRoot } from '../../../core/lanes/lanes';
import { Quad } from '../../../core/lanes/quads';
import { Row, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { Triple, TRIPLE_BYTES } from '../../../core/lanes/triples';
import { rowAt, setRowAt } from './records';

/** The caller sets these: the unit normal, and the first part's `travels` less the second's. */
export const NORMAL = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
export const MOTION = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));

/** What `planParting` leaves for `moveVertex`: a row a lane, for a unit of inverse mass. */
const PUSHES = memory.data(4 * sizeof<Row>(), 16);
const STOPS = memory.data(4 * sizeof<Row>(), 16);

@inline function setRows(rows: usize, x: Quad, y: Quad, z: Quad): void {
  const zero = zeroRow();
  setRowAt(rows, 0, transposed(x, y, z, zero, 0));
  setRowAt(rows, 1, transposed(x, y, z, zero, 1));
  setRowAt(rows, 2, transposed(x, y, z, zero, 2));
  setRowAt(rows, 3, transposed(x, y, z, zero, 3));
}

/**
 * Plans the moves of pairs that were `distance` apart, and would end the substep `ends` apart.
 * Returns how much too far they had closed. `lift` is the part of their opening that other pairs'
 * overlaps account for. To answer that with velocity would keep a wedged particle going for ever.
 */
@inline export function planParting(
  distance: Quad,
  ends: Quad,
  lift: Quad,
  gap: Quad,
  friction: Quad,
  mass: Quad,
  recovery: Quad,
  sag: Quad,
): Quad {
  const zero = zeroRow();
  const kept = minimum(gap, distance);
  const closed = maximum(zero, kept - ends);
  const regained = recovery * maximum(zero, gap - maximum(kept, ends));
  const stopped = maximum(zero, kept - ends + lift) + minimum(regained, sag);
  const normalX = NORMAL.x;
  const normalY = NORMAL.y;
  const normalZ = NORMAL.z;
  const opening = NORMAL.dot(MOTION);
  const slipX = MOTION.x - opening * normalX;
  const slipY = MOTION.y - opening * normalY;
  const slipZ = MOTION.z - opening * normalZ;
  const braking = coulombShare(friction, stopped, squareRoot(lengthSquared(slipX, slipY, slipZ)));
  const x = mass * (stopped * normalX - braking * slipX);
  const y = mass * (stopped * normalY - braking * slipY);
  const z = mass * (stopped * normalZ - braking * slipZ);
  const recovered = mass * (closed - stopped + regained);
  setRows(STOPS, x, y, z);
  setRows(PUSHES, x + recovered * normalX, y + recovered * normalY, z + recovered * normalZ);
  return closed;
}

@inline export function pushIn(lane: i32): Row {
  return rowAt(PUSHES, lane);
}

@inline export function stopIn(lane: i32): Row {
  return rowAt(STOPS, lane);
}

/** `push` is the whole move, and `stop` the part of it that becomes velocity. */
@inline export function moveVertex(
  current: usize,
  travels: usize,
  vertex: i32,
  push: Row,
  stop: Row,
): void {
  setRowAt(current, vertex, rowAt(current, vertex) + push);
  setRowAt(travels, vertex, rowAt(travels, vertex) + stop);
}

/** Pairs that are nearer than this in a list often share a vertex. */
const LEAST_LANE_SPACING = 16;

/**
 * Each lane takes its own stretch of a list of pairs, so two lanes seldom share a vertex. If they
 * do, it gets both pushes. This is how long a stretch is.
 */
@inline export function stretchOf(count: i32): i32 {
  return max((count + 3) >> 2, min(count, LEAST_LANE_SPACING));
}

/** Fills a spare lane. It has no gap, so it moves nothing. */
const NO_PAIR = memory.data(32, 16);

@inline export function listedAt<Pair>(list: usize, index: i32, count: i32): Pair {
  return changetype<Pair>(index < count ? load<usize>(list + ((<usize>index) << 2)) : NO_PAIR);
}

/** Adds a pair to the list if its bit is set, and returns the list's new end. */
@inline export function listIf<Pair>(end: usize, pair: Pair, lanes: i32, lane: i32): usize {
  store<usize>(end, changetype<usize>(pair));
  return end + <usize>(4 * ((lanes >> lane) & 1));
}
