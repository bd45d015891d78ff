// Hands the contacts' impulses to the systems, and learns what the systems did with them.
//
// The part of an impulse that only balances a vertex's own acceleration is handed over as a force,
// so that what rests has no velocity. The rest is a blow, and changes the velocity at once. Balls
// are stepped once a round, so the world moves stand-ins for them in its beats. It splits each blow
// between the two ends of the round, which takes the ball to where its stand-in went.
import { greater, lesser } from '../../../core/lanes/lanes';
import {
  inner,
  norm,
  over,
  readRow,
  Row,
  square,
  times,
  writeRow,
  zeroRow,
} from '../../../core/lanes/rows';
import { followStrain, strainFor } from '../search/pace';
import { Meeting } from '../state/meeting';
import { Node } from '../../../collision/members/node';
import { PartyKind } from '../../../collision/members/party';
import { setSpinAt, spinAt } from '../state/node';
import { Stage } from '../state/stage';

/**
 * A vertex is expected to gain no more than this times what its weight and its load could explain.
 */
const MOST_GAIN: f32 = 1.5;
/** The share of a surprise that it expects again. With all, a stiff or damped vertex would buzz. */
const FOLLOWING: f32 = 0.45;
/** The share of a change in its load that a solid's `steadyForce` follows in a beat. */
const STEADYING: f32 = 0.1;
/** A steady load makes no error in a stand-in, so a change of it may sink a ball so many depths. */
const BALL_DEPTHS: f32 = 6;
/** How far, in depths, a ball may end a round from its stand-in. */
const MOST_MISS: f32 = 0.25;
const MOST_HEAVINESS: f32 = 1000;

/** `part / whole`, kept within [0, 1]. 0 / 0 gives 0. */
@inline function shareOf(part: f32, whole: f32): f32 {
  return lesser(1, greater(0, part / whole));
}

/** The part of a change that only undoes another. */
@inline function balancingPartOf(change: Row, other: Row): Row {
  return times(change, shareOf(-inner(other, change), square(change)));
}

@inline function lastingPartOf(node: Node, beat: f32): Row {
  if (node.inverseMass == 0) return node.impulse;
  return balancingPartOf(node.impulse, times(node.gain, beat / node.inverseMass));
}

@inline function setTwist(node: Node, twist: Row): void {
  store<Row>(node.party.twists + <usize>node.vertex * sizeof<Row>(), twist);
}

/**
 * A force acts too late in a substep for the vertex's damping to feel it. So one that answered the
 * vertex's own speed would stop it twice over, and a solid, whose substep is as long as its damping
 * allows, would buzz. It gets as a force only what has lasted for many beats, until the contact
 * lets go of half of that. A sheet's light vertices would drift by such a delay, and a liquid's
 * walls would not move as its solve expects.
 */
@inline function steadyPartOf(node: Node, beat: f32): Row {
  const lasting = lastingPartOf(node, beat);
  const isDrySolid = node.party.kind == PartyKind.solid && !node.party.isWet;
  if (node.inverseMass == 0 || !isDrySolid) return lasting;
  node.steadyForce += times(over(lasting, beat) - node.steadyForce, STEADYING);
  const steady = times(node.steadyForce, beat);
  return times(steady, shareOf(2 * inner(steady, lasting), square(steady)));
}

@inline function addToVector(stage: Stage, array: usize, node: Node, change: Row): Row {
  const address = stage.vectorAt(array, node.vertex);
  const sum = readRow(address, stage.dim) + change;
  writeRow(address, stage.dim, sum);
  return sum;
}

@inline function handOver(stage: Stage, node: Node, seconds: f32): void {
  const party = node.party;
  node.ownForce = readRow(stage.vectorAt(party.force, node.vertex), stage.dim);
  addToVector(stage, party.force, node, over(node.lasting, seconds));
  node.givenVelocity = addToVector(
    stage,
    party.velocity,
    node,
    times(node.early, node.inverseMass),
  );
}

@inline function followed(expected: Row, found: Row, most: f32): Row {
  const row = expected + times(found - expected, FOLLOWING);
  return square(row) > most * most ? times(row, most / norm(row)) : row;
}

@inline function takeBack(stage: Stage, node: Node, seconds: f32): void {
  const party = node.party;
  writeRow(stage.vectorAt(party.force, node.vertex), stage.dim, node.ownForce);
  const velocity = stage.velocityOf(party, node.vertex);
  const gain = over(velocity - node.givenVelocity - times(node.lasting, node.inverseMass), seconds);
  const most =
    node.inverseMass > 0 ? MOST_GAIN * (party.weight + node.borne * node.inverseMass) : <f32>0;
  node.gain = followed(node.gain, gain, most);
  node.lastVelocity = velocity;
}

/** Hands a beat's impulses to the systems that keep it. Step those next. */
export function worldHandOver(stage: Stage): void {
  const beat = stage.beat;
  const lateShare = (<f32>stage.beats * beat) / stage.round;
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    if (node.party.keepsBeat) {
      node.lasting = steadyPartOf(node, beat);
      node.early = node.impulse - node.lasting;
      handOver(stage, node, beat);
      continue;
    }
    const lasting = lastingPartOf(node, beat);
    const blow = node.impulse - lasting;
    node.lasting += lasting;
    node.early += times(blow, <f32>1 - lateShare);
    node.late += times(blow, lateShare);
    const smoothChange = times(node.gain, beat) + times(lasting, node.inverseMass);
    node.position += times(node.velocity - times(smoothChange, 0.5), beat);
    node.lastVelocity = node.velocity;
  }
  stage.beats++;
}

/** After the systems that keep the beat have stepped. */
export function worldEndBeat(stage: Stage): void {
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    if (changetype<Node>(at).party.keepsBeat) takeBack(stage, changetype<Node>(at), stage.beat);
  }
}

/** After the last beat. Step the systems that have not kept the beat next. */
export function worldHandToBalls(stage: Stage): void {
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    const party = node.party;
    if (party.keepsBeat) continue;
    handOver(stage, node, stage.round);
    if (party.spin == 0) continue;
    const change = node.spin - node.freeSpin;
    const lasting = balancingPartOf(change, times(node.spinGain, stage.round));
    node.givenSpin = spinAt(stage, party, node.vertex) + change;
    setSpinAt(stage, party, node.vertex, node.givenSpin - lasting);
    setTwist(node, over(lasting, stage.round));
  }
}

function takeBackBall(stage: Stage, node: Node): void {
  const party = node.party;
  takeBack(stage, node, stage.round);
  node.lastVelocity = addToVector(stage, party.velocity, node, times(node.late, node.inverseMass));
  if (party.spin == 0) return;
  setTwist(node, zeroRow());
  const gain = over(spinAt(stage, party, node.vertex) - node.givenSpin, stage.round);
  node.spinGain = followed(
    node.spinGain,
    gain,
    MOST_GAIN * node.borne * party.radiusOf(node.vertex) * node.inverseInertia,
  );
}

/**
 * A contact that still closes after a step has a light side that something held, where the world
 * expected it to give way. That makes it a spring of the light mass over the square of the step,
 * which has to stop the heavy side within a depth.
 */
function strainOfSqueeze(meeting: Meeting): f32 {
  const closing = greater(
    -inner(meeting.weighted(offsetof<Node>('lastVelocity')), meeting.normal),
    0,
  );
  const own = meeting.inverseMassOf(meeting.nodeA.party);
  const other = meeting.inverseMassOf(meeting.nodeD.party);
  // A side that is pinned has no momentum to be stopped.
  const heaviness = min(own, other) > 0 ? max(own / other, other / own) : <f32>1;
  const rate = closing / meeting.depth;
  return rate * rate * min(heaviness, MOST_HEAVINESS);
}

/**
 * A ball that a wall holds does not go where its stand-in was pushed, so what pushed it sinks in.
 * A miss that no change of speed explains, such as rounding, would not shrink with the round.
 */
function strainOfMiss(stage: Stage, node: Node): f32 {
  const place = readRow(stage.vectorAt(node.party.position, node.vertex), stage.dim);
  const missSpeed = norm(place - node.position) / stage.round;
  const speed = lesser(missSpeed, norm(node.lastVelocity - node.velocity));
  return strainFor((MOST_MISS * node.party.depth) / speed);
}

/** After all systems have stepped. It sets the next round's pace. */
export function worldEndRound(stage: Stage): void {
  let ballStrain: f32 = 0;
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    if (node.party.keepsBeat) continue;
    takeBackBall(stage, node);
    ballStrain = max(ballStrain, norm(node.gain) / (BALL_DEPTHS * node.party.depth));
    ballStrain = max(ballStrain, strainOfMiss(stage, node));
  }
  let contactStrain: f32 = 0;
  for (let at = stage.contacts; at < stage.contactsEnd; at += offsetof<Meeting>()) {
    const meeting = changetype<Meeting>(at);
    if (square(meeting.force) == 0) continue;
    contactStrain = max(contactStrain, meeting.steadyLoad / (meeting.normalMass * meeting.depth));
    if (meeting.lighterNode.party.keepsBeat)
      contactStrain = max(contactStrain, strainOfSqueeze(meeting));
    else ballStrain = max(ballStrain, strainOfSqueeze(meeting));
  }
  stage.ballStrain = followStrain(stage, stage.ballStrain, ballStrain);
  stage.contactStrain = followStrain(stage, stage.contactStrain, contactStrain);
}
