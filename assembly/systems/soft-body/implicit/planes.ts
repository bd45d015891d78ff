// The contacts of a stage. Each is a fixed plane, so the objective is smooth, and nothing can pass
// through an obstacle between two of its values. They are first found from where the stage begins,
// as far as the body is predicted to go. Where a point slides far along a plane that only stands
// for a curved surface, they are found again from the move so far: a sequential linearisation.
import { canPierce } from '../../../collision/obstacles/faces';
import { carrySurface, velocityOfSurface } from '../../../collision/obstacles/motion';
import { ridgeRadiusOf } from '../../../collision/obstacles/ridges';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import { obstacleAt } from '../../../collision/obstacles/table';
import { dropContacts } from '../../../collision/surfaces/grips';
import { rememberDepths } from '../../../collision/surfaces/lifts';
import { expirePairs, findPairs, findStalePairs } from '../../../collision/surfaces/pairs';
import { NO_OBSTACLE, pairAt } from '../../../collision/surfaces/records';
import { absolute, maximum, minimum } from '../../../core/lanes/lanes';
import { across, inner, norm, readRow, Row, times } from '../../../core/lanes/rows';
import { softBodyClearBorder } from '../preconditioner/matching';
import {
  Piece,
  pieceAt,
  rowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
  verticesEnd,
  weightAt,
} from '../state/body';
import {
  forgetPlacing,
  releaseContacts,
  reportContacts,
  searchFrom,
  stiffnessOfContact,
} from '../state/contacts';
import { findBoxes } from '../state/transfer';
import { firstSpring, normalForce, relativeRow, Spring, SPRING_BYTES, springsEnd } from './springs';
import { enrolYielder, farthestYield, moveOfYielder } from './yielding';

/** A search reaches this many times as far as the move, so that the next iterations need none. */
const STRETCH: f32 = 1.5;
/** Of the stiffness against obstacles. Both sides' vertices and ridges push, so they are many. */
const MUTUAL_SHARE: f32 = 0.5;
/**
 * The most that k times a contact's lever may be, in units of g, so that a resting depth of about
 * g/k stays above its rounding. A weak gravity, or none, counts as `LEAST_GRAVITY`.
 */
const MOST_LEVERED: f32 = 1e7;
const LEAST_GRAVITY: f32 = 10;
/**
 * A contact is at most this many times as stiff as the inertia of an obstacle that yields to it.
 */
const MOST_OVER_YIELDER: f32 = 300;
/**
 * In slacks: how far a vertex may slide while it presses on a curve, and how far any other point.
 */
const CURVED_SLIP: f32 = 0.01;
const OTHER_SLIP: f32 = 0.5;

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

/** Makes the plane that of a turning obstacle at the end of the stage. */
function turnPlane(body: Solid, spring: Spring): void {
  const end = <f32>body.time;
  FOUND.obstacle = spring.obstacle;
  FOUND.normal = spring.normal;
  FOUND.distance = spring.gap;
  carrySurface(FOUND, spring.point, spring.time, spring.point, end);
  // A first-order step moves along a chord, so it takes the velocity halfway.
  const time = body.isSecondOrder ? end : <f32>(body.time - body.dt / 2);
  const point = spring.point + times(spring.surfaceVelocity, time - spring.time);
  spring.normal = FOUND.normal;
  spring.surfaceVelocity = velocityOfSurface(spring.obstacle, point, FOUND.normal, time);
  spring.level = 0;
  spring.level = FOUND.distance - spring.gapAt(spring.foundMove, end);
}

function findStiffness(body: Solid, spring: Spring): void {
  spring.lever = norm(rowAt(body, Vector.move, spring.vertexAt(0))) + abs(spring.gap);
  if (spring.obstacle == NO_OBSTACLE) {
    spring.stiffness = stiffnessOfContact(body, spring, MUTUAL_SHARE * body.contactStiffness);
    return;
  }
  // A depth is rounded like the distance to the obstacle's own point, which may be far larger.
  const arm = spring.point - obstacleAt(spring.obstacle).position;
  const lever = inner(absolute<Row>(spring.normal), absolute<Row>(arm));
  if (spring.isCurved) spring.lever = lever;
  const gravity = max(norm(readRow(body.gravity, body.dim)), LEAST_GRAVITY);
  const k = minimum<f32>(body.contactStiffness, (MOST_LEVERED * gravity) / lever);
  spring.stiffness = stiffnessOfContact(body, spring, k);
  spring.yielder = enrolYielder(body, spring.obstacle);
  if (changetype<usize>(spring.yielder))
    spring.stiffness = min(
      spring.stiffness,
      MOST_OVER_YIELDER * weightAt(body, spring.yielder.offset),
    );
}

/** What began deeper than its load explains comes out at its parting speed, and no faster. */
function excuseOverlap(body: Solid, spring: Spring): void {
  if (spring.stiffness == 0 || (body.isCompliant && spring.obstacle != NO_OBSTACLE)) return;
  const allowed =
    spring.cap / spring.stiffness + spring.partingSpeed * body.search.seconds + spring.slop;
  spring.excused = max<f32>(0, -spring.gap - allowed);
  if (spring.excused > 0) body.isParting = 1;
}

/**
 * Whether a vertex is at a sphere or a capsule whose middle it cannot pass before the next search.
 */
function isOnSafeCurve(body: Solid, spring: Spring): bool {
  if (spring.obstacle == NO_OBSTACLE || spring.vertexCount > 1 || spring.yields) return false;
  // A spring that the user chose may let it past the middle anyway, but not out on the far side.
  const radii: f32 = body.isCompliant ? 2 : 1;
  return (
    pairAt(body.search, spring.pair).leeway < radii * ridgeRadiusOf(obstacleAt(spring.obstacle))
  );
}

function openSpring(body: Solid, spring: Spring, isFromStart: bool): void {
  spring.foundMove = spring.point - spring.anchor;
  spring.isCurved = isOnSafeCurve(body, spring);
  findStiffness(body, spring);
  const load = inner(spring.force, spring.normal);
  spring.grip = spring.force - times(spring.normal, load);
  spring.cap = max<f32>(0, isFromStart ? load : normalForce(spring));
  if (isFromStart) excuseOverlap(body, spring);
  if (spring.obstacle != NO_OBSTACLE && obstacleAt(spring.obstacle).isTurning)
    turnPlane(body, spring);
  const carried = times(spring.surfaceVelocity, <f32>body.dt);
  spring.stuckMove = relativeRow(body, Vector.drift, spring) + carried;
}

/** Follows `softBodyBegin`. The planes are to be found from where the stage begins. */
export function softBodyPlanesFromStart(body: Solid): void {
  const search = body.search;
  search.time = <f32>max(body.time - body.dt - body.lead, 0);
  search.seconds = <f32>body.time - search.time;
  // Each contact between pieces is a term of the border, and a flat edge's adds little.
  search.skipsFlatEdges = 1;
  body.isParting = 0;
  memory.fill(vectorOf(body, Vector.base), 0, body.vectorBytes);
  memory.copy(vectorOf(body, Vector.firstLift), vectorOf(body, Vector.lift), verticesEnd(body));
  for (let index = 0; index < body.pieceCount; index++)
    findBoxes(body, pieceAt(body, index), Vector.base);
}

/** They are to be found from `Vector.move`, at the end of the stage. */
export function softBodyPlanesFromMove(body: Solid): void {
  const search = body.search;
  search.time = <f32>body.time;
  search.seconds = 0;
  expirePairs(search);
  rememberDepths(search);
  forgetPlacing(body);
  memory.copy(vectorOf(body, Vector.base), vectorOf(body, Vector.move), body.vectorBytes);
  for (let index = 0; index < body.pieceCount; index++)
    findBoxes(body, pieceAt(body, index), Vector.base);
}

function findMoves(body: Solid, piece: Piece): void {
  let least = f32x4.splat(Infinity);
  let most = -least;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const move = rowAt(body, Vector.move, vertex) - rowAt(body, Vector.base, vertex);
    least = minimum<Row>(least, move);
    most = maximum<Row>(most, move);
  }
  piece.leastMove = least;
  piece.mostMove = most;
}

/**
 * Makes sure that the planes stand for all that `Vector.move` can touch. False if they did. If the
 * search then `lacks` room, give it more and call again.
 */
export function softBodyFindPlanes(body: Solid): bool {
  const search = body.search;
  for (let index = 0; index < body.pieceCount; index++) findMoves(body, pieceAt(body, index));
  search.margin = farthestYield(body);
  findPairs(search, STRETCH);
  if (search.lacks || !findStalePairs(search)) return false;

  let hasTerms = false;
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES)
    if (changetype<Spring>(at).matched.trace != 0) hasTerms = true;
  if (hasTerms) softBodyClearBorder(body);
  const isFromStart = search.seconds > 0 || body.step == 0;
  const first = searchFrom(body, Vector.base, STRETCH, STRETCH);
  for (let at = first; at < springsEnd(body); at += SPRING_BYTES)
    openSpring(body, changetype<Spring>(at), isFromStart);
  return true;
}

/**
 * Follows an evaluation. How far a point has slid on a plane that it should not have, or else 0.
 */
export function softBodyFindSlip(body: Solid): f32 {
  // The search knows nothing of a stage's yields, nor of what it has excused.
  if (body.yielderCount > 0 || body.isParting) return 0;
  let farthest: f32 = 0;
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const spring = changetype<Spring>(at);
    if (spring.isCurved || (spring.isFlat && !canPierce(spring.obstacle))) continue;
    const carried = times(spring.surfaceVelocity, <f32>body.time - spring.time);
    const slip = norm(across(spring.moved - spring.foundMove - carried, spring.normal));
    const isOnCurve = spring.gap < 0 && spring.vertexCount == 1 && !spring.isFlat;
    if (
      slip > (isOnCurve ? CURVED_SLIP : OTHER_SLIP) * spring.first.slack &&
      spring.gap < slip * 0.25
    )
      farthest = maximum<f32>(farthest, slip);
  }
  return farthest;
}

/** Ends a stage that is solved. */
export function releaseSprings(body: Solid): void {
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const spring = changetype<Spring>(at);
    if (changetype<usize>(spring.yielder))
      spring.level -= inner(
        spring.normal,
        moveOfYielder(body, Vector.move, spring.yielder, spring.point),
      );
    // Backward Euler gives a whole impulse first, and moves afterwards.
    spring.point = body.isSecondOrder ? spring.anchor + spring.moved : spring.anchor;
  }
  const energy = body.contactEnergy;
  releaseContacts(body);
  forgetPlacing(body);
  body.contactEnergy = energy;
}

/** Ends a stage that is to leave no trace. */
export function softBodyAbandon(body: Solid): void {
  expirePairs(body.search);
  dropContacts(body.search);
  memory.copy(vectorOf(body, Vector.lift), vectorOf(body, Vector.firstLift), verticesEnd(body));
}

/** While the body is only looked at, every piece counts as awake. Call it before and after. */
export function softBodySwapSleep(body: Solid, isLooking: bool): void {
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (isLooking) piece.mark = piece.isAsleep;
    piece.isAsleep = isLooking ? 0 : piece.mark;
  }
}

/** Follows an evaluation of the body as it is. */
export function softBodyReportLook(body: Solid): void {
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES)
    changetype<Spring>(at).gap -= changetype<Spring>(at).excused;
  reportContacts(body);
}
