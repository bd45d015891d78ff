// One beat of the contacts between systems, by the law of collision/contacts.
//
// The world knows a vertex's mass, but not what its own system will do to it. So it expects the
// acceleration that the system gave it last time, which makes a steady load exact. A contact
// forgets a share of its load in each beat, and its overlap restores that. That damps what a heavy
// body on light vertices would otherwise keep up.
import { coulombShare } from '../../../collision/contacts/friction';
import { exchangeImpulse, solveContact } from '../../../collision/contacts/law';
import { clamp, greater, lesser } from '../../../core/lanes/lanes';
import { inner, norm, over, readRow, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { Pace } from '../search/pace';
import { BOTH, BothSides, fastestClosing, Meeting, NONE, NoSide } from '../state/meeting';
import { Node } from '../../../collision/members/node';
import { PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';
import { followElement, measureGap } from './gaps';
import { reportImpact } from './impacts';

const PASSES = 2;
/** The share of its load that a contact keeps when it rebounds. */
const RELAXED_SHARE: f32 = 0.25;
/** The share of its load that a contact forgets in a beat, and of its overlap that it undoes. */
const LEAK: f32 = 0.1;
const RECOVERY: f32 = 0.025;
/** A deep overlap opens at this share of √(gravity · size). */
const PARTING_FALL: f32 = 0.3;
/** Without gravity, it opens by this share of the size in a step. */
const PARTING_SHARE: f32 = 0.01;
/** One of up to so many depths, which a load alone may make, opens at this share of that speed. */
const SHALLOW_DEPTHS: f32 = 1.5;
const SHALLOW_SHARE: f32 = 0.02;

@inline function weightAt(meeting: Meeting): f32 {
  return greater(meeting.nodeA.party.weight, meeting.nodeD.party.weight);
}

/**
 * To open an overlap against a load is work from nowhere, so it is slow, and a blow is over first.
 */
function fullPartingSpeedOf(stage: Stage, meeting: Meeting): f32 {
  const size = max(meeting.nodeA.party.size, meeting.nodeD.party.size);
  const weight = weightAt(meeting);
  return weight > 0 ? PARTING_FALL * sqrt<f32>(weight * size) : (PARTING_SHARE * size) / stage.dt;
}

function partingSpeedOf(stage: Stage, meeting: Meeting, overlap: f32): f32 {
  const speed = fullPartingSpeedOf(stage, meeting);
  // Two depths take a vertex to the middle of a sheet. A ball has most of its radius left there.
  const haste: f32 = meeting.nodeA.party.kind == PartyKind.balls ? 0.5 : 2;
  return speed * clamp<f32>((overlap / meeting.depth - SHALLOW_DEPTHS) * haste, SHALLOW_SHARE, 1);
}

/** Whether the two come together faster than a body that rests could. */
@inline function isBlow(stage: Stage, meeting: Meeting): bool {
  return meeting.closing > weightAt(meeting) * stage.dt;
}

function openNodes(stage: Stage): void {
  const beat = stage.beat;
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    const party = node.party;
    if (party.keepsBeat) {
      node.position = readRow(stage.vectorAt(party.position, node.vertex), stage.dim);
      node.lastVelocity = stage.velocityOf(party, node.vertex);
    }
    node.velocity = node.lastVelocity + times(node.gain, beat);
    node.spin += times(node.spinGain, beat);
    node.freeSpin += times(node.spinGain, beat);
    node.impulse = zeroRow();
    node.borne = 0;
  }
}

/** Whether a ball's contact opens faster than its overlap is ever undone. */
@inline function isRebounding(stage: Stage, meeting: Meeting): bool {
  if (meeting.nodeA.party.kind != PartyKind.balls) return false;
  if (-meeting.closing <= weightAt(meeting) * stage.dt) return false;
  // A solid's vertices ring, and each swing would be taken for a rebound. So all of it must leave.
  const other = meeting.nodeD.party;
  const leaving = inner(meeting.nodeA.lastVelocity - other.meanVelocity, meeting.normal);
  if (other.kind == PartyKind.solid && leaving <= 0) return false;
  return (
    meeting.lighterNode.party.hasSurfaces != 0 &&
    -meeting.closing > fullPartingSpeedOf(stage, meeting)
  );
}

@inline function relaxNode(node: Node, beat: f32): void {
  node.velocity -= times(node.gain, (<f32>1 - RELAXED_SHARE) * beat);
  node.gain = times(node.gain, RELAXED_SHARE);
}

/**
 * A light vertex that a floor holds makes its contact a spring, which would return all of a blow.
 * So one that opens under its load stops expecting that load.
 */
function relax(meeting: Meeting, beat: f32): void {
  meeting.steadyLoad *= RELAXED_SHARE;
  relaxNode(meeting.nodeA, beat);
  relaxNode(meeting.nodeB, beat);
  relaxNode(meeting.nodeC, beat);
  relaxNode(meeting.nodeD, beat);
}

@inline function exchangeSpin(meeting: Meeting, angularImpulse: Row): void {
  meeting.nodeA.spin += times(angularImpulse, meeting.nodeA.inverseInertia);
  meeting.nodeD.spin -= times(angularImpulse, meeting.nodeD.inverseInertia);
  meeting.angularImpulse += angularImpulse;
}

/** Returns whether it can close in this beat. */
@inline function openMeeting(stage: Stage, meeting: Meeting): bool {
  const beat = stage.beat;
  followElement(meeting);
  const velocity = meeting.weighted(offsetof<Node>('lastVelocity'));
  const gap = measureGap(meeting, velocity, beat);
  meeting.closing = -inner(velocity, meeting.normal);
  if (meeting.steadyLoad > 0 && isRebounding(stage, meeting)) relax(meeting, beat);
  const safeGap = fastestClosing(meeting.closing, meeting.mostClosing) * beat;
  if (gap >= safeGap) {
    const openBeats = gap / safeGap;
    meeting.nextBeat = stage.beats + <i32>lesser(<f32>Pace.mostBeats, openBeats);
    meeting.force = zeroRow();
    meeting.steadyLoad = 0;
    return false;
  }
  const leak = (LEAK * meeting.steadyLoad * beat) / meeting.normalMass;
  meeting.leastSpeed = -greater(gap, gap * RECOVERY) * stage.beatRate - leak;
  if (meeting.leastSpeed > 0)
    meeting.leastSpeed = lesser(meeting.leastSpeed, partingSpeedOf(stage, meeting, -gap));
  if (meeting.restitution > 0 && meeting.closing * beat > gap && isBlow(stage, meeting))
    meeting.leastSpeed = meeting.restitution * meeting.closing;
  meeting.impulse = meeting.angularImpulse = zeroRow();
  const lastLoad = inner(meeting.force, meeting.normal);
  if (!(meeting.steadyLoad > 0 && lastLoad > 0)) return true;
  const warmth = beat * lesser(meeting.steadyLoad / lastLoad, 1);
  exchangeImpulse<BothSides, NoSide>(meeting, BOTH, NONE, times(meeting.force, warmth));
  if (meeting.rollingArm > 0) exchangeSpin(meeting, times(meeting.torque, warmth));
  return true;
}

function resistRollingAt(meeting: Meeting): void {
  const a = meeting.nodeA;
  const d = meeting.nodeD;
  if (a.inverseInertia == 0) return;
  const before = meeting.angularImpulse;
  const stopping = before - over(a.spin - d.spin, a.inverseInertia + d.inverseInertia);
  const share = coulombShare<f32>(meeting.rollingArm, greater(0, meeting.load), norm(stopping));
  exchangeSpin(meeting, times(stopping, share) - before);
}

@inline function solveMeeting(meeting: Meeting): void {
  // Most are still open, and stay so.
  const opening = inner(meeting.weighted(offsetof<Node>('velocity')), meeting.normal);
  if (opening >= meeting.leastSpeed && square(meeting.impulse) == 0) return;
  solveContact<BothSides, NoSide>(meeting, BOTH, NONE, meeting.leastSpeed, Infinity);
  if (meeting.rollingArm > 0) resistRollingAt(meeting);
}

@inline function bear(node: Node, weight: f32, meeting: Meeting): void {
  node.impulse += times(meeting.impulse, weight);
  node.borne += abs(weight) * meeting.steadyLoad;
  node.isPushed = true;
}

@inline function closeMeeting(stage: Stage, meeting: Meeting): void {
  const before = greater(0, inner(meeting.force, meeting.normal));
  meeting.force = times(meeting.impulse, stage.beatRate);
  meeting.torque = times(meeting.angularImpulse, stage.beatRate);
  meeting.steadyLoad = lesser(before, greater(0, meeting.load * stage.beatRate));
  if (square(meeting.impulse) == 0) return;
  const isFirst = !meeting.nodeA.isPushed && !meeting.nodeA.wasPushed;
  if ((isFirst || meeting.armD > 0) && before == 0 && isBlow(stage, meeting))
    reportImpact(stage, meeting);
  const weights = meeting.weights;
  bear(meeting.nodeA, weights.x, meeting);
  bear(meeting.nodeB, weights.y, meeting);
  bear(meeting.nodeC, weights.z, meeting);
  bear(meeting.nodeD, weights.w, meeting);
}

/** Solves a beat's contacts. Step a liquid next, which pushes on the same nodes. */
export function worldSolveBeat(stage: Stage): void {
  // The table of memories has served, and lends its room to a list of the contacts that can close.
  const first = stage.buckets;
  let end = first;
  stage.beatRate = <f32>1 / stage.beat;
  openNodes(stage);
  for (let at = stage.contacts; at < stage.contactsEnd; at += offsetof<Meeting>()) {
    const meeting = changetype<Meeting>(at);
    if (meeting.nextBeat > stage.beats || !openMeeting(stage, meeting)) continue;
    store<Meeting>(end, meeting);
    end += 4;
  }
  for (let pass = 0; pass < PASSES; pass++) {
    for (let at = first; at < end; at += 4) solveMeeting(load<Meeting>(at));
  }
  for (let at = first; at < end; at += 4) closeMeeting(stage, load<Meeting>(at));
}
