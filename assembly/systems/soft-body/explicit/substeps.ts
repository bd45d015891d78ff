// The explicit solver: position Verlet, with contact solved on the velocities at the middle of each
// substep, as in Moreau's midpoint scheme. A substep drifts half way, kicks, and drifts on.
//
// A mode of frequency ω is stable if (h·ω)² + 2·h·damping·ω² ≤ 4. A squeezed element is stiffer, so
// ω is bounded again as the step goes, and the rest of its substeps are shortened if need be.
import { dropGrips, keepGrips } from '../../../collision/surfaces/grips';
import { rememberDepths } from '../../../collision/surfaces/lifts';
import { findPairs, findStalePairs, spendLeeway } from '../../../collision/surfaces/pairs';
import { NO_OBSTACLE, SurfaceContact } from '../../../collision/surfaces/records';
import { solveSurfaceContacts, strikeSurfaceContacts } from '../../../collision/surfaces/solve';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { greatestAxis } from '../../../core/lanes/quads';
import { Row, times } from '../../../core/lanes/rows';
import {
  isExactPin,
  leaderOf,
  Piece,
  pieceAt,
  pinOf,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
} from '../state/body';
import { forgetPlacing, releaseContacts, searchFrom, stiffnessOfContact } from '../state/contacts';
import { startElements, stepElements, sumOfSlots } from '../state/elements';
import { findIslands, wakePiece } from '../state/sleep';
import { findStartShape } from '../state/transfer';
import { stiffnessAt } from './frequency';
import {
  bearContacts,
  driftToEnd,
  driftToMiddle,
  kickPins,
  kickVertices,
  launchedVelocityAt,
  launchPins,
} from './vertices';

/** A step drops the time that is left after so many substeps. */
const MOST_SUBSTEPS = 10000;

/**
 * In substeps: the least damping. It stills the ringing of single elements, which no mesh resolves,
 * and with which a body would buzz down a slope that it should stick on. A wobble that lasts n
 * substeps gets a damping ratio of 1.3/n.
 */
const LEAST_DAMPING: f64 = 0.4;
/** In slacks: how far a piece's vertices may go on each other in a substep. */
const MOST_SHEAR: f64 = 3;
/** And how far before its stiffness is found again. That is a strain of 3% in a usual element. */
const UNMEASURED_SHEAR: f32 = 0.2;
/**
 * A search reaches this many times as far as it must, so that the next substeps need none. Between
 * pieces it costs far more, and they give way where a plane has aged, so there it lasts longer.
 */
const OBSTACLE_STRETCH: f32 = 2;
const MUTUAL_STRETCH: f32 = 3.5;
/** From a search to the middle of the next substep but one, where its contacts last act. */
const HORIZON: f32 = 1.5;
/** Below this, in seconds, a rate would overflow f32. */
const LEAST_TIME: f64 = 1e-18;

function stableSubstepOf(body: Solid, squaredFrequency: f32): f64 {
  const limit = 4 / <f64>squaredFrequency;
  const damping = <f64>body.damping;
  const damped = limit / (damping + sqrt(damping * damping + limit));
  return squaredFrequency == 0 ? Infinity : min(damped, sqrt(limit / (1 + 2 * LEAST_DAMPING)));
}

@inline function spreadOf(piece: Piece): f32 {
  return greatestAxis(piece.mostVelocity - piece.leastVelocity);
}

/** Shortens the substeps to what a piece allows. A NaN stays. */
function limitSubstep(body: Solid, piece: Piece, squaredFrequency: f32): void {
  body.squaredFrequency = max(body.squaredFrequency, squaredFrequency);
  const spread = <f64>spreadOf(piece);
  const longest = min(
    stableSubstepOf(body, squaredFrequency),
    (MOST_SHEAR * <f64>piece.slack) / spread,
  );
  body.longestSubstep = min(body.longestSubstep, longest);
}

/**
 * Finds a piece's strains and stiffness where it stands. No force acts, and nothing lasting
 * changes.
 */
function measurePiece(body: Solid, piece: Piece): void {
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    findStartShape(body, vertex, piece.begin);
    setRowAt(body, Vector.shape, vertex, rowAt(body, Vector.startShape, vertex));
  }
  startElements(body, piece);
  let highest: f32 = 0;
  for (let vertex = piece.begin; vertex < piece.end; vertex += VERTEX) {
    const pin = pinOf(body, vertex);
    const spring = pin < 0 || isExactPin(body, pin) ? <f32>0 : body.pinStiffness;
    const bound = sumOfSlots(body.slotLinks, vertex).w;
    const stiffness = stiffnessAt(vectorOf(body, Vector.restStiffness), vertex, bound);
    highest = max(highest, (stiffness + spring) * load<f32>(piece.inverseMass + vertex));
    if (pin < 0) continue;
    piece.leastVelocity = minimum<Row>(piece.leastVelocity, launchedVelocityAt(body, vertex));
    piece.mostVelocity = maximum<Row>(piece.mostVelocity, launchedVelocityAt(body, vertex));
  }
  limitSubstep(body, piece, highest);
}

/**
 * Follows `softBodyLoad`. The longest substep that is stable for the pieces that are awake, or NaN.
 */
export function softBodyMeasureSubstep(body: Solid): f64 {
  body.longestSubstep = Infinity;
  body.squaredFrequency = 0;
  for (let index = 0; index < body.pieceCount; index++)
    if (!pieceAt(body, index).isAsleep) measurePiece(body, pieceAt(body, index));
  return body.longestSubstep;
}

/** Follows `softBodyMeasureSubstep`, once the step is to be explicit. */
export function softBodyLaunch(body: Solid, longestSubstep: f64): void {
  body.longestSubstep = longestSubstep;
  body.strainTime = 0;
  body.search.skipsFlatEdges = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.hasPins && !piece.isAsleep) launchPins(body, piece);
  }
}

/** Wakes every island that has a piece awake. True if that woke any. */
function wakeIslands(body: Solid): bool {
  findIslands(body, false);
  for (let index = 0; index < body.pieceCount; index++)
    if (!pieceAt(body, index).isAsleep) leaderOf(pieceAt(body, index)).mark = 1;
  let hasWoken = false;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (!(piece.isAsleep && leaderOf(piece).mark)) continue;
    wakePiece(body, piece);
    measurePiece(body, piece);
    hasWoken = true;
  }
  return hasWoken;
}

/** False if the substep must be planned again, or the search lacks room. */
function findContactsFor(body: Solid, seconds: f32): bool {
  const search = body.search;
  search.time = <f32>body.time;
  search.seconds = HORIZON * seconds;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    piece.leastMove = times(piece.leastVelocity, search.seconds);
    piece.mostMove = times(piece.mostVelocity, search.seconds);
  }
  const movesLeft = <f32>(body.step - body.time) / search.seconds + 1;
  if ((findPairs(search, movesLeft) && wakeIslands(body)) || search.lacks) return false;
  if (!findStalePairs(search)) return true;

  rememberDepths(search);
  keepGrips(search);
  // Contacts end with the step, so the longer search need not reach beyond it.
  const first = searchFrom(body, Vector.move, OBSTACLE_STRETCH, min(MUTUAL_STRETCH, movesLeft));
  if (search.lacks) return false;
  dropGrips(search);
  forgetPlacing(body);
  for (let at = first; body.isCompliant && at < search.contactsEnd; at += search.contactBytes) {
    const contact = changetype<SurfaceContact>(at);
    // Between pieces that began inside each other, a spring would be a bomb.
    if (contact.obstacle != NO_OBSTACLE)
      contact.stiffness = max(
        stiffnessOfContact(body, contact, body.contactStiffness),
        f32.MIN_NORMAL_VALUE,
      );
  }
  return true;
}

function takeSubstep(body: Solid, length: f64): void {
  const search = body.search;
  const seconds = <f32>length;
  const contactSeconds = <f32>max(length, LEAST_TIME);
  const middle = body.time + length / 2;
  if (body.substeps == 0) strikeSurfaceContacts(search, 0, contactSeconds * 0.5);
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.isAsleep) continue;
    driftToMiddle(body, piece, seconds * 0.5);
    piece.shear += max(spreadOf(piece) * seconds, f32.MIN_NORMAL_VALUE);
    if (!(piece.shear < UNMEASURED_SHEAR * piece.slack)) piece.shear = 0;
  }

  const damping = max(<f64>body.damping, LEAST_DAMPING * length);
  body.viscosity = <f32>(damping / max(middle - body.strainTime, LEAST_TIME));
  body.strainTime = middle;
  stepElements(body);
  let hasPins = false;
  let waveSpeed: f32 = 0;
  for (let index = 0; index < body.pieceCount; index++) {
    const piece = pieceAt(body, index);
    if (piece.isAsleep) continue;
    let squaredFrequency = kickVertices(body, piece, seconds);
    if (piece.hasPins) squaredFrequency = max(squaredFrequency, kickPins(body, piece, seconds));
    limitSubstep(body, piece, squaredFrequency);
    if (piece.hasPins) hasPins = true;
    waveSpeed = max(waveSpeed, piece.waveSpeed);
  }

  // No lasting load changes a vertex's speed in one substep by more than the speed of sound.
  solveSurfaceContacts(search, <f32>middle, contactSeconds, waveSpeed);
  if (hasPins) bearContacts(body);
  for (let index = 0; index < body.pieceCount; index++)
    if (!pieceAt(body, index).isAsleep) driftToEnd(body, pieceAt(body, index), seconds * 0.5);
  spendLeeway(search, <f32>1 / HORIZON);
  body.substeps++;
}

/**
 * Goes on to a time within the step. If the search then `lacks` room, give it more and call again.
 */
export function softBodyAdvance(body: Solid, until: f64): void {
  while (body.time < until && !body.search.lacks) {
    if (!(body.substeps < MOST_SUBSTEPS && body.longestSubstep > 0)) {
      body.hasGivenUp = 1;
      return;
    }
    // The margin keeps rounding from adding a substep.
    const count = max(ceil((until - body.time) / body.longestSubstep - 1e-6), 1);
    const length = (until - body.time) / count;
    if (!findContactsFor(body, <f32>length)) continue;
    takeSubstep(body, length);
    body.time = count == 1 ? until : body.time + length;
  }
}

/** After the last substep. */
export function softBodyLand(body: Solid): void {
  releaseContacts(body);
}
