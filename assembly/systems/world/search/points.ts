// Finds the contacts of one party's vertices with another's elements.
import { NO_DIRECTION } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import {
  across,
  inner,
  isOutside,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  uniformRow,
  zeroRow,
} from '../../../core/lanes/rows';
import { listItemsAround } from '../../../geometry/proximity/items';
import { addMeeting, REQUEST } from '../state/meeting';
import { isRemembered, recall, rememberSide, setKey, Topic } from '../state/memories';
import { Party, PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';
import { farthestMoveOf } from './pace';
import { directionOf, fitElements, normalOfElement } from './shapes';

/** How a vertex stands to one element. */
@unmanaged export class Trial {
  /** From the element's nearest point, and that point's weights. */
  offset: Row;
  weights: Row;
  distance: f32;
  /** The element's radius there. */
  radius: f32;
  element: i32;
  /** The nearest point is on no border of the element. */
  isWithin: bool;
  isTaken: bool;
}

/** The vertex that is being searched for. */
@unmanaged class Seeker {
  place: Row;
  /** Outward, if it is of a solid. Else zero. */
  normal: Row;
  stage: Stage;
  own: Party;
  target: Party;
  vertex: i32;
  radius: f32;
  /** The widest gap that can close in this round. */
  reach: f32;
}

/**
 * The border of an element that rises less steeply than this above the nearest is hidden by that.
 */
const HIDDEN_SLOPE: f32 = 0.3;
/** A solid's vertex is not held by a face that looks its own way by more than this cosine. */
const AGREEING: f32 = 0.3;
/** Faces whose normals have a greater cosine are one plane to a point with no radius. */
const COPLANAR: f32 = 0.95;
/** A way out of a solid may be this many times as long as the shortest. */
const LONGEST_EXIT: f32 = 4;
/** Contacts at one point are looked for among so many trials before. */
const RECENT_TRIALS = 8;

const SEEKER = changetype<Seeker>(memory.data(offsetof<Seeker>(), 16));

export const enum TrialSize {
  bytes = 48,
}

@inline function trialAt(index: i32): Trial {
  return changetype<Trial>(SEEKER.target.trials + <usize>index * TrialSize.bytes);
}

@inline function measure(trial: Trial, index: i32): void {
  const target = SEEKER.target;
  const element = target.elementAt(index);
  const a = target.placeOf(element.a);
  const toB = target.placeOf(element.b) - a;
  const toC = target.placeOf(element.c) - a;
  const fromA = SEEKER.place - a;
  const weights = element.closestTo(fromA, toB, toC);
  trial.isWithin = element.isWithin(weights);
  trial.weights = weights;
  trial.offset = fromA - times(toB, weights.y) - times(toC, weights.z);
  trial.distance = norm(trial.offset);
  trial.radius = inner(
    weights,
    makeRow(target.radiusOf(element.a), target.radiusOf(element.b), target.radiusOf(element.c)),
  );
  trial.element = index;
  trial.isTaken = false;
}

/** Measures the elements that are within `range` of the vertex's surface, and counts them. */
function tryElements(range: f32): i32 {
  const target = SEEKER.target;
  const farthest = SEEKER.radius + target.mostRadius + range;
  const listed = listItemsAround(target.elementTree, SEEKER.place, farthest, target.listed);
  let count = 0;
  for (let entry = 0; entry < listed; entry++) {
    const trial = trialAt(count);
    measure(trial, indexAt(target.listed, entry));
    if (gapOf(trial) <= range) count++;
  }
  return count;
}

@inline function gapOf(trial: Trial): f32 {
  return trial.distance - trial.radius - SEEKER.radius;
}

@inline function faceNormalOf(trial: Trial): Row {
  return normalOfElement(SEEKER.stage, SEEKER.target, SEEKER.target.elementAt(trial.element));
}

/** There must be one. */
function nearestOf(count: i32): Trial {
  let nearest = trialAt(0);
  for (let entry = 1; entry < count; entry++) {
    if (gapOf(trialAt(entry)) < gapOf(nearest)) nearest = trialAt(entry);
  }
  return nearest;
}

/** With `isThick`, the normal is the way from the nearest point, and both follow the two sides. */
function take(trial: Trial, normal: Row, isThick: bool): void {
  const element = SEEKER.target.elementAt(trial.element);
  const weights = trial.weights;
  trial.isTaken = true;
  // The last node must be one that has weight, if the element is a single ball.
  const isPoint = element.a == element.c;
  REQUEST.weights = isPoint ? f32x4(1, 0, 0, -1) : f32x4(1, -weights.x, -weights.y, -weights.z);
  REQUEST.normal = normal;
  REQUEST.a = SEEKER.vertex;
  REQUEST.b = element.a;
  REQUEST.c = element.b;
  REQUEST.d = element.c;
  REQUEST.ownCount = 1;
  REQUEST.thickness = SEEKER.radius + trial.radius;
  REQUEST.isRound = isThick && !trial.isWithin;
  REQUEST.element = isThick && !isPoint ? element : null;
  setKey(Topic.pointForce, SEEKER.own, SEEKER.vertex, SEEKER.target.id, trial.element);
  addMeeting(SEEKER.stage, SEEKER.own, SEEKER.target);
}

/** Neighbours offer the same corner, or the same point of an edge. */
function isRepeat(entry: i32): bool {
  const trial = trialAt(entry);
  const least = trial.distance * 1e-3;
  for (let other = max(entry - RECENT_TRIALS, 0); other < entry; other++) {
    if (trialAt(other).isTaken && square(trialAt(other).offset - trial.offset) < least * least)
      return true;
  }
  return false;
}

/**
 * The plane of a border that the vertex glides over would stand in its way. One that is thicker
 * than its way is long has no such trouble, since its contacts turn with it.
 */
function isHidden(trial: Trial, nearest: Trial, normal: Row): bool {
  if (trial.isWithin || SEEKER.radius + trial.radius > SEEKER.reach) return false;
  const between = nearest.offset - trial.offset;
  return inner(between, normal) <= HIDDEN_SLOPE * norm(between);
}

/** For a vertex that has a thickness to keep, on the side of `normal`. */
function takeAllNear(count: i32, nearest: Trial, normal: Row): void {
  take(nearest, normal, true);
  for (let entry = 0; entry < count; entry++) {
    const trial = trialAt(entry);
    if (trial.isTaken || gapOf(trial) > SEEKER.reach || !(trial.distance > NO_DIRECTION)) continue;
    if (isHidden(trial, nearest, normal) || isRepeat(entry)) continue;
    const isBehind =
      SEEKER.target.kind == PartyKind.solid && inner(trial.offset, faceNormalOf(trial)) < 0;
    if (!isBehind) take(trial, over(trial.offset, trial.distance), true);
  }
}

@inline function setSideKey(): void {
  setKey(Topic.side, SEEKER.own, SEEKER.vertex, SEEKER.target.id, 0);
}

function isOnRim(trial: Trial): bool {
  const element = SEEKER.target.elementAt(trial.element);
  const flags = SEEKER.target.isOnRim;
  const weights = trial.weights;
  return (
    (weights.x == 0 || indexAt(flags, element.a) != 0) &&
    (weights.y == 0 || indexAt(flags, element.b) != 0) &&
    (weights.z == 0 || indexAt(flags, element.c) != 0)
  );
}

/** Whether the vertex has left the side that `before` points to, and not round a rim or a rope. */
function hasCrossed(count: i32, nearest: Trial, before: Row): bool {
  const isFace = square(faceNormalOf(nearest)) > 0;
  if (!nearest.isWithin && (!isFace || isOnRim(nearest))) return false;
  if (!(inner(nearest.offset, before) < nearest.distance * (isFace ? -0.5 : -0.9))) return false;
  // In a fold, the other wall has become the nearer.
  for (let entry = 0; entry < count; entry++) {
    if (inner(trialAt(entry).offset, before) > trialAt(entry).distance * 0.5) return false;
  }
  return true;
}

/** From behind, a pocket is a bump, and the vertex could slide off the one face that is nearest. */
function takeFromBehind(count: i32, nearest: Trial, normal: Row): void {
  take(nearest, normal, false);
  for (let entry = 0; entry < count; entry++) {
    const trial = trialAt(entry);
    if (trial.isTaken || trial.distance > nearest.distance + SEEKER.reach) continue;
    const face = faceNormalOf(trial);
    const front = inner(face, normal) < 0 ? -face : face;
    if (inner(front, normal) > 0) take(trial, front, false);
  }
}

/** A sheet has no inside, so a vertex that has been pressed through it knows that from its past. */
function touchSheet(): void {
  const stage = SEEKER.stage;
  setSideKey();
  const kept = recall(stage);
  const wasThrough = square(kept.first) > 2;
  const count = tryElements(wasThrough ? SEEKER.reach + SEEKER.target.size : SEEKER.reach);
  if (count == 0) return;
  const nearest = nearestOf(count);
  // One that the user has put elsewhere has no past.
  const wasNear = norm(SEEKER.place - kept.second) <= farthestMoveOf(stage, SEEKER.own);
  const before = wasNear ? directionOf(kept.first) : zeroRow();
  const face = faceNormalOf(nearest);
  let normal = directionOf(nearest.offset);
  if (square(normal) == 0) normal = square(face) > 0 ? face : makeRow(0, 1, 0);
  const isThrough =
    (wasThrough || nearest.distance <= SEEKER.reach) && hasCrossed(count, nearest, before);
  if (isThrough) normal = -normal;
  rememberSide(stage, isThrough ? times(normal, 2) : normal, SEEKER.place);
  if (isThrough) takeFromBehind(count, nearest, normal);
  else takeAllNear(count, nearest, normal);
}

/** Of the faces that share the nearest point, the one that looks most squarely at it decides. */
function isInside(count: i32, nearest: Trial): bool {
  let height: f32 = 0;
  for (let entry = 0; entry < count; entry++) {
    const trial = trialAt(entry);
    if (trial.distance > nearest.distance * 1.001) continue;
    const own = inner(trial.offset, faceNormalOf(trial));
    if (abs(own) > abs(height)) height = own;
  }
  return height < 0;
}

/**
 * The nearest face that the vertex is over, at most `depth` behind it, and that is no part of a
 * plane that has been taken. −1 if there is none.
 */
function nextFace(count: i32, depth: f32): i32 {
  const overhang = SEEKER.target.depth;
  let best = -1;
  for (let entry = 0; entry < count; entry++) {
    const trial = trialAt(entry);
    if (trial.isTaken || (best >= 0 && trial.distance >= trialAt(best).distance)) continue;
    const normal = faceNormalOf(trial);
    const isOver = square(across(trial.offset, normal)) <= overhang * overhang;
    const isOpposed = square(normal) > 0 && inner(normal, SEEKER.normal) < AGREEING;
    if (isOver && isOpposed && inner(trial.offset, normal) >= -depth) best = entry;
  }
  return best;
}

/** For a vertex with next to no radius, whose offsets give no direction. */
function takeFaces(count: i32, depth: f32): void {
  for (let face = nextFace(count, depth); face >= 0; face = nextFace(count, SEEKER.target.depth)) {
    const normal = faceNormalOf(trialAt(face));
    take(trialAt(face), normal, false);
    for (let entry = 0; entry < count; entry++) {
      if (inner(faceNormalOf(trialAt(entry)), normal) > COPLANAR) trialAt(entry).isTaken = true;
    }
  }
}

function leaveSolid(count: i32, nearest: Trial): void {
  const longest = LONGEST_EXIT * nearest.distance + SEEKER.target.depth;
  if (longest > SEEKER.reach) count = tryElements(longest);
  setSideKey();
  rememberSide(SEEKER.stage, zeroRow(), SEEKER.place);
  const exit = nextFace(count, longest);
  if (exit >= 0) take(trialAt(exit), faceNormalOf(trialAt(exit)), false);
}

function touchSolid(): void {
  const solid = SEEKER.target;
  let count = tryElements(SEEKER.reach);
  if (count == 0) {
    // It can be deep inside only if it was before, or if the user has put it there.
    setSideKey();
    const mayBeDeep = SEEKER.stage.elapsed == 0 || isRemembered(recall(SEEKER.stage));
    if (!mayBeDeep || isOutside(SEEKER.place, solid.low, solid.high)) return;
    for (let range = solid.size; count == 0 && range < Infinity; range *= 2)
      count = tryElements(range);
    if (count > 0 && isInside(count, nearestOf(count))) leaveSolid(count, nearestOf(count));
    return;
  }
  const nearest = nearestOf(count);
  const isThick = SEEKER.radius > 0 && nearest.distance > SEEKER.radius * 0.5;
  const isDeep = nearest.distance > solid.depth && isInside(count, nearest);
  if (isDeep) leaveSolid(count, nearest);
  else if (isThick && !isInside(count, nearest))
    takeAllNear(count, nearest, directionOf(nearest.offset));
  else takeFaces(count, solid.depth * 2);
}

export function findPointContacts(stage: Stage, own: Party, target: Party, reach: f32): void {
  fitElements(stage, target);
  if (own.kind == PartyKind.solid) fitElements(stage, own);
  SEEKER.stage = stage;
  SEEKER.own = own;
  SEEKER.target = target;
  SEEKER.reach = reach;
  const margin = uniformRow(own.mostRadius + target.mostRadius + reach, 3);
  const low = target.low - margin;
  const high = target.high + margin;
  for (let entry = 0; entry < own.pointCount; entry++) {
    const vertex = indexAt(own.points, entry);
    if (isOutside(own.placeOf(vertex), low, high)) continue;
    SEEKER.vertex = vertex;
    SEEKER.place = own.placeOf(vertex);
    SEEKER.radius = own.radiusOf(vertex);
    SEEKER.normal = own.kind == PartyKind.solid ? directionOf(own.normalOf(vertex)) : zeroRow();
    if (target.kind == PartyKind.solid) touchSolid();
    else touchSheet();
  }
}
