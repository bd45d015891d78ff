// A contact between two systems. It holds a weighted sum of up to four nodes in front of a plane.
import { Contact } from '../../../collision/contacts/contact';
import { rollingArmOf } from '../../../collision/contacts/friction';
import { weighContact } from '../../../collision/contacts/law';
import { clamp, greater } from '../../../core/lanes/lanes';
import { floatAt } from '../../../core/lanes/lists';
import {
  cross,
  inner,
  Row,
  rowOf,
  square,
  times,
  withoutW,
  zeroRow,
} from '../../../core/lanes/rows';
import { copyKey, KEY, MemoryKey, recall } from './memories';
import { Node } from '../../../collision/members/node';
import { hasRoomForNodes, nodeOf } from './node';
import { Element, Party, PartyKind } from '../../../collision/members/party';
import { Stage } from './stage';

/** The share of its usual overlap that a contact with a sheet of no thickness may have. */
const THIN_SHARE: f32 = 0.3;

/** An open contact is looked at again before it could close with this much more of its bound. */
const SUDDEN_SHARE: f32 = 0.5;

/**
 * How fast a gap that is left alone may close. `mostClosing` is the search's bound on `closing`.
 */
@inline export function fastestClosing(closing: f32, mostClosing: f32): f32 {
  return greater(closing, 0) + SUDDEN_SHARE * mostClosing;
}

@unmanaged export class Meeting extends Contact {
  /** Those of the second party are negative, so the weighted sum is an offset. */
  weights: Row;
  /** On the first party, in the last beat. */
  force: Row;
  /** The same of the torque that resists rolling, and its angular impulse in this beat. */
  torque: Row;
  angularImpulse: Row;
  /** Room for its `MemoryKey`. */
  key: Row;
  /** The first is of the first party, and the last of the second. A spare one has no weight. */
  nodeA: Node;
  nodeB: Node;
  nodeC: Node;
  nodeD: Node;
  /** The least offset along the normal. */
  thickness: f32;
  /** From a ball's centre to where friction acts: that of `nodeA`, and that of `nodeD`. */
  armA: f32;
  armD: f32;
  /** The most torque against rolling, for each unit of load. */
  rollingArm: f32;
  /** Between two balls. Anything else gives by itself. */
  restitution: f32;
  /** The lesser load of the last two beats, which leaves a blow out. */
  steadyLoad: f32;
  /** For this beat: how fast the gap has to open, and how fast it was closing. */
  leastSpeed: f32;
  closing: f32;
  /** The search's bound on the closing speed, and the first beat in which it could have closed. */
  mostClosing: f32;
  nextBeat: i32;
  /** The nearest point is a corner or an edge, so the normal turns as the two go by. */
  isRound: bool;
  /** The element whose nearest point it follows, or null if it keeps its point until a search. */
  element: Element | null;
  /** `tiltOf(nodeB)` and `tiltOf(nodeC)` when that point was found. */
  tiltB: f32;
  tiltC: f32;
  /** Meetings lie in a list, where each must start at a multiple of 16 bytes. */
  padding: i64;

  @inline get memoryKey(): MemoryKey {
    return changetype<MemoryKey>(changetype<usize>(this) + offsetof<Meeting>('key'));
  }

  @inline weighted(offset: usize): Row {
    const weights = this.weights;
    const early =
      times(rowOf(this.nodeA, offset), weights.x) + times(rowOf(this.nodeB, offset), weights.y);
    return (
      early +
      (times(rowOf(this.nodeC, offset), weights.z) + times(rowOf(this.nodeD, offset), weights.w))
    );
  }

  /** The weights add up to 0, so this is taken from the first node, for precision. */
  @inline get offset(): Row {
    const origin = this.nodeA.position;
    const weights = this.weights;
    const late =
      times(this.nodeC.position - origin, weights.z) +
      times(this.nodeD.position - origin, weights.w);
    return times(this.nodeB.position - origin, weights.y) + late;
  }

  /** How far a node lies above the last one, along the normal. */
  @inline tiltOf(node: Node): f32 {
    return inner(node.position - this.nodeD.position, this.normal);
  }

  @inline noteTilts(): void {
    this.tiltB = this.tiltOf(this.nodeB);
    this.tiltC = this.tiltOf(this.nodeC);
  }

  /** That of the lightest node of one party. */
  @inline inverseMassOf(party: Party): f32 {
    const early = greater(this.nodeA.inverseMassIn(party), this.nodeB.inverseMassIn(party));
    return greater(
      early,
      greater(this.nodeC.inverseMassIn(party), this.nodeD.inverseMassIn(party)),
    );
  }

  /** Of `nodeA` and `nodeD`, which stand for the two sides. */
  @inline get lighterNode(): Node {
    const own = this.inverseMassOf(this.nodeA.party);
    return own >= this.inverseMassOf(this.nodeD.party) ? this.nodeA : this.nodeD;
  }

  /**
   * The overlap that it may have. What sinks past the middle of a sheet shows on its other side.
   */
  @inline get depth(): f32 {
    const a = this.nodeA.party;
    const d = this.nodeD.party;
    const depth = max(a.depth, d.depth);
    const hasSheet = a.kind == PartyKind.sheet || d.kind == PartyKind.sheet;
    return hasSheet ? clamp<f32>(this.thickness * 0.5, depth * THIN_SHARE, depth) : depth;
  }
}

/** Both sides of a meeting at once. See collision/contacts/contact.ts. */
@unmanaged export class BothSides {
  @inline velocityAt(contact: Contact): Row {
    const meeting = changetype<Meeting>(contact);
    const turning =
      times(meeting.nodeA.spin, meeting.armA) + times(meeting.nodeD.spin, meeting.armD);
    return meeting.weighted(offsetof<Node>('velocity')) + cross(meeting.normal, turning);
  }

  @inline inverseMassAlong(contact: Contact, direction: Row): f32 {
    const meeting = changetype<Meeting>(contact);
    const squares = meeting.weights * meeting.weights;
    const early = squares.x * meeting.nodeA.inverseMass + squares.y * meeting.nodeB.inverseMass;
    const late = squares.z * meeting.nodeC.inverseMass + squares.w * meeting.nodeD.inverseMass;
    const turning =
      meeting.nodeA.inverseInertia * meeting.armA * meeting.armA +
      meeting.nodeD.inverseInertia * meeting.armD * meeting.armD;
    return early + late + turning * square(cross(meeting.normal, direction));
  }

  @inline push(contact: Contact, impulse: Row): void {
    const meeting = changetype<Meeting>(contact);
    const weights = meeting.weights;
    meeting.nodeA.velocity += times(impulse, weights.x * meeting.nodeA.inverseMass);
    meeting.nodeB.velocity += times(impulse, weights.y * meeting.nodeB.inverseMass);
    meeting.nodeC.velocity += times(impulse, weights.z * meeting.nodeC.inverseMass);
    meeting.nodeD.velocity += times(impulse, weights.w * meeting.nodeD.inverseMass);
    if (meeting.armA == 0) return;
    const moment = cross(impulse, meeting.normal);
    meeting.nodeA.spin += times(moment, meeting.armA * meeting.nodeA.inverseInertia);
    meeting.nodeD.spin += times(moment, meeting.armD * meeting.nodeD.inverseInertia);
  }
}

/** The other side, which has nothing left to do. */
@unmanaged export class NoSide {
  @inline velocityAt(_: Contact): Row {
    return zeroRow();
  }

  @inline inverseMassAlong(_: Contact, __: Row): f32 {
    return 0;
  }

  @inline push(_: Contact, __: Row): void {}
}

export const BOTH = changetype<BothSides>(0);
export const NONE = changetype<NoSide>(0);

/** What a search asks for. The first `ownCount` vertices are the first party's. */
@unmanaged class Request {
  weights: Row;
  normal: Row;
  a: i32;
  b: i32;
  c: i32;
  d: i32;
  ownCount: i32;
  thickness: f32;
  /** The widest gap between the two parties that can close within the horizon. */
  reach: f32;
  isRound: bool;
  element: Element | null;
}

export const REQUEST = changetype<Request>(memory.data(offsetof<Request>(), 16));

/** If its free nodes have less weight than this, a contact could hold only by flinging them. */
const LEAST_FREE_WEIGHT: f32 = 0.05;

@inline function freeWeightOf(party: Party, vertex: i32, weight: f32): f32 {
  return floatAt(party.inverseMass, vertex) > 0 ? abs(weight) : 0;
}

function setMaterial(meeting: Meeting, own: Party, other: Party): void {
  const a = meeting.nodeA.vertex;
  const d = meeting.nodeD.vertex;
  meeting.friction = min(floatAt(own.friction, a), floatAt(other.friction, d));
  meeting.restitution = meeting.armA = meeting.armD = meeting.rollingArm = 0;
  if (own.kind != PartyKind.balls) return;
  // Friction acts on both at one point, which keeps the angular momentum.
  const distance = max<f32>(inner(meeting.offset, meeting.normal), 0);
  let radius = own.radiusOf(a);
  let rollingFriction = own.rollingFriction;
  meeting.armA = min(distance, meeting.thickness);
  if (other.kind == PartyKind.balls) {
    meeting.restitution = min(floatAt(own.restitution, a), floatAt(other.restitution, d));
    meeting.armA = (distance * radius) / meeting.thickness;
    meeting.armD = distance - meeting.armA;
    radius *= other.radiusOf(d) / meeting.thickness;
    rollingFriction = min(rollingFriction, other.rollingFriction);
  }
  if (own.spin != 0) meeting.rollingArm = rollingArmOf(rollingFriction, own.spinEase, radius);
}

/** The weighted sum of a vector of the requested vertices: of their places, or their velocities. */
@inline function requestedSumOf(a: Row, b: Row, c: Row, d: Row): Row {
  const weights = REQUEST.weights;
  return times(b - a, weights.y) + (times(c - a, weights.z) + times(d - a, weights.w));
}

/** Whether the first beat would put the requested contact off until after the horizon. */
@inline function staysOpen(stage: Stage, own: Party, second: Party, other: Party): bool {
  const offset = requestedSumOf(
    own.placeOf(REQUEST.a),
    second.placeOf(REQUEST.b),
    other.placeOf(REQUEST.c),
    other.placeOf(REQUEST.d),
  );
  const gap = inner(offset, REQUEST.normal) - REQUEST.thickness;
  if (gap < SUDDEN_SHARE * REQUEST.reach) return false;
  const velocity = requestedSumOf(
    stage.velocityOf(own, REQUEST.a),
    stage.velocityOf(second, REQUEST.b),
    stage.velocityOf(other, REQUEST.c),
    stage.velocityOf(other, REQUEST.d),
  );
  const closing = -inner(velocity, REQUEST.normal);
  return gap >= fastestClosing(closing * stage.horizon, REQUEST.reach);
}

/** Adds the contact of `REQUEST` and `KEY`, with the force that it had, unless it stays open. */
export function addMeeting(stage: Stage, own: Party, other: Party): void {
  const weights = REQUEST.weights;
  const second = REQUEST.ownCount > 1 ? own : other;
  if (staysOpen(stage, own, second, other)) return;
  const freeWeight =
    freeWeightOf(own, REQUEST.a, weights.x) +
    freeWeightOf(second, REQUEST.b, weights.y) +
    freeWeightOf(other, REQUEST.c, weights.z) +
    freeWeightOf(other, REQUEST.d, weights.w);
  if (freeWeight < LEAST_FREE_WEIGHT) return;
  const hasRoom = stage.contactsEnd < stage.contacts + <usize>stage.capacity * offsetof<Meeting>();
  if (!hasRoom || !hasRoomForNodes(stage)) {
    stage.isFull = 1;
    return;
  }
  assert(abs(square(REQUEST.normal) - 1) < 1e-3, 'a contact has a unit normal');
  assert(stage.contactsEnd % 16 == 0, 'a contact is aligned');
  const meeting = changetype<Meeting>(stage.contactsEnd);
  stage.contactsEnd += offsetof<Meeting>();
  const kept = recall(stage);
  copyKey(meeting.memoryKey, KEY);
  meeting.force = kept.first;
  meeting.torque = withoutW(kept.second);
  meeting.steadyLoad = max<f32>(kept.second.w, 0);
  meeting.nodeA = nodeOf(stage, own, REQUEST.a);
  meeting.nodeB = nodeOf(stage, second, REQUEST.b);
  meeting.nodeC = nodeOf(stage, other, REQUEST.c);
  meeting.nodeD = nodeOf(stage, other, REQUEST.d);
  meeting.weights = weights;
  meeting.normal = REQUEST.normal;
  meeting.thickness = REQUEST.thickness;
  meeting.isRound = REQUEST.isRound;
  meeting.element = meeting.nodeA.inverseMass > 0 ? REQUEST.element : null;
  meeting.noteTilts();
  meeting.yields = false;
  meeting.mostClosing = REQUEST.reach / stage.horizon;
  meeting.nextBeat = 0;
  setMaterial(meeting, own, other);
  weighContact<BothSides, NoSide>(meeting, BOTH, NONE);
}
