// Chooses which systems take part in a step's rounds, and how long the rounds and the beats are.
import { isOutside, norm, Row, uniformRow, zeroRow } from '../../../core/lanes/rows';
import { Party, PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';
import { surveyParty } from './shapes';

/** In sizes: how far two parties may go on each other between two searches. */
const TRAVEL: f32 = 0.25;
/** A contact is taken to bear at least so many times the weight of its lighter side. */
const LEAST_WEIGHTS: f32 = 8;
/** A contact sinks by this times its acceleration times the square of its beat: see solve.ts. */
const SINKING: f32 = 4;

/** The share by which a strain may fall in a step. Faster, it would swing with what it measures. */
const FORGETTING: f32 = 0.1;
/**
 * And in a round, where those are many: a blow that is over within a step leaves no cost behind.
 */
const LEAST_FORGETTING: f32 = 0.01;

/** A time that is too long by this share of a round is so by rounding. */
export const ROUNDING: f32 = 0.001;

export const enum Pace {
  /** In a step. Past these a world goes on with longer ones, and has not converged. */
  mostRounds = 1024,
  mostBeats = 16384,
}

@inline export function areBoxesApart(
  low: Row,
  high: Row,
  otherLow: Row,
  otherHigh: Row,
): bool {
  return isOutside(zeroRow(), low - otherHigh, high - otherLow);
}

/** A bound on the speed of any vertex of one party, as any of the other sees it. */
function speedBetween(a: Party, b: Party): f32 {
  const spread = norm(a.velocities - b.velocities) + (a.velocities.w + b.velocities.w);
  return max(spread, max(a.drivenSpeed, b.drivenSpeed));
}

@inline function topSpeedOf(party: Party): f32 {
  return norm(party.velocities) + party.velocities.w + party.drivenSpeed;
}

/** How far a vertex can have gone since the last search, unless the user has put it elsewhere. */
export function farthestMoveOf(stage: Stage, party: Party): f32 {
  return topSpeedOf(party) * stage.dt + party.size * 2;
}

/** The widest gap between two parties that can close in `seconds`. */
export function reachBetween(a: Party, b: Party, seconds: f32): f32 {
  return (speedBetween(a, b) + max(a.weight, b.weight) * seconds) * seconds + max(a.depth, b.depth);
}

export function areWithin(a: Party, b: Party, reach: f32): bool {
  if (a.count == 0 || b.count == 0 || a.size + b.size == 0) return false;
  const margin = uniformRow(a.mostRadius + b.mostRadius + reach, 3);
  return !areBoxesApart(a.low - margin, a.high + margin, b.low, b.high);
}

/** Returns the greatest speed between two that it engages. `boost` is a speed that any may gain. */
function engagePairs(stage: Stage, boost: f32): f32 {
  let fastest: f32 = 0;
  for (let second = 1; second < stage.partyCount; second++) {
    for (let first = 0; first < second; first++) {
      const a = stage.partyAt(first);
      const b = stage.partyAt(second);
      // An impact within a system, or its springs, can double a speed.
      let reach = reachBetween(a, b, stage.dt) * 2 + max(a.size, b.size);
      if (a.isEngaged || b.isEngaged) reach += boost * stage.dt;
      if (!areWithin(a, b, reach)) continue;
      a.isEngaged = b.isEngaged = 1;
      fastest = max(fastest, speedBetween(a, b));
    }
  }
  return fastest;
}

/** Before a step, once all have been surveyed: marks the parties that can meet another in it. */
export function worldEngage(stage: Stage): void {
  for (let index = 0; index < stage.partyCount; index++) stage.partyAt(index).isEngaged = 0;
  // One that is struck may be sent on to a third.
  engagePairs(stage, engagePairs(stage, 0) * 2);
}

/** The longest time in which a contact with this strain sinks no farther than it may. */
@inline function timeFor(strain: f32): f32 {
  return <f32>1 / sqrt<f32>(SINKING * strain);
}

/** The strain that allows no longer a time. */
@inline export function strainFor(seconds: f32): f32 {
  return <f32>1 / (SINKING * seconds * seconds);
}

/**
 * A stand-in has no sign that a wall or another ball stops its ball, or sends it back. This is the
 * speed that it may be wrong by. A sheet's fastest vertices only flutter, and drive no ball.
 */
function stoppedSpeedOf(balls: Party, other: Party): f32 {
  if (balls.kind != PartyKind.balls) return 0;
  if (!balls.hasSurfaces && other.kind != PartyKind.balls) return 0;
  const speed = speedBetween(balls, other);
  if (other.kind != PartyKind.sheet) return speed;
  return min(speed, topSpeedOf(balls) + other.usualSpeed + other.drivenSpeed);
}

@inline function hasKind(a: Party, b: Party, kind: PartyKind): bool {
  return a.kind == kind || b.kind == kind;
}

/** The time in which the two go as far on each other as one search can serve for. */
function longestHorizonOf(a: Party, b: Party): f32 {
  if (hasKind(a, b, PartyKind.liquid)) return 0;
  const way = TRAVEL * max(a.size, b.size);
  const half = speedBetween(a, b) * 0.5;
  return way / (half + sqrt<f32>(half * half + max(a.weight, b.weight) * way));
}

/** What a contact of the two is taken to bear before it has been measured. */
@inline function leastStrainOf(a: Party, b: Party): f32 {
  return (LEAST_WEIGHTS * max(a.weight, b.weight)) / max(a.depth, b.depth);
}

function longestRoundOf(stage: Stage, a: Party, b: Party): f32 {
  // A liquid searches for itself, so a round need only tell which of the other's vertices it may
  // wet.
  if (hasKind(a, b, PartyKind.liquid))
    return min((a.size + b.size) / speedBetween(a, b), timeFor(stage.ballStrain));
  if (!hasKind(a, b, PartyKind.balls)) return longestHorizonOf(a, b);
  const speed = max(speedBetween(a, b), max(stoppedSpeedOf(a, b), stoppedSpeedOf(b, a)) * 2);
  const strain = max(leastStrainOf(a, b), stage.ballStrain);
  return min((TRAVEL * max(a.size, b.size)) / speed, timeFor(strain));
}

/** Surveys the parties, and returns how many rounds the rest of the step needs. */
export function worldPlanRounds(stage: Stage, left: f32): f32 {
  let longest: f32 = Infinity;
  stage.longestHorizon = left;
  stage.leastStrain = 0;
  for (let second = 0; second < stage.partyCount; second++) {
    const b = stage.partyAt(second);
    if (!b.isEngaged) continue;
    surveyParty(stage, b);
    for (let first = 0; first < second; first++) {
      const a = stage.partyAt(first);
      if (!a.isEngaged || !areWithin(a, b, reachBetween(a, b, left) * 2 + max(a.size, b.size)))
        continue;
      longest = min(longest, longestRoundOf(stage, a, b));
      stage.longestHorizon = min(stage.longestHorizon, longestHorizonOf(a, b));
      if (!hasKind(a, b, PartyKind.liquid))
        stage.leastStrain = max(stage.leastStrain, leastStrainOf(a, b));
    }
  }
  return max<f32>(ceil(left / longest - ROUNDING), 1);
}

/** After the search: how many beats the round needs, or 0 if nothing can touch. */
export function worldPlanBeats(stage: Stage): f32 {
  if (stage.nodesEnd == stage.nodes) return 0;
  let longest = timeFor(max(stage.contactStrain, stage.leastStrain));
  for (let index = 0; index < stage.partyCount; index++) {
    const party = stage.partyAt(index);
    if (party.isEngaged && party.keepsBeat) longest = min(longest, party.longestBeat);
  }
  return max<f32>(ceil(stage.round / longest - ROUNDING), 1);
}

/** A strain is followed only outside a band, so that what is at rest keeps its stiffness. */
@inline export function followStrain(stage: Stage, kept: f32, found: f32): f32 {
  if (found > kept) return min(found * 1.3, f32.MAX_VALUE);
  const forgotten = max((FORGETTING * stage.round) / stage.dt, LEAST_FORGETTING);
  return found * 3 < kept ? kept * (<f32>1 - forgotten) : kept;
}
