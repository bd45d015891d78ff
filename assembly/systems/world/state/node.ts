// A vertex that has a contact in this round.
import { floatAt, indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { makeRow, readRow, Row, writeRow, zeroRow } from '../../../core/lanes/rows';
import { isRemembered, recall, setKey, Topic } from './memories';
import { Party } from './party';
import { Stage, StageRoom } from './stage';

@unmanaged export class Node {
  /** At the end of the beat, with its contacts' impulses so far. */
  velocity: Row;
  spin: Row;
  /** At the start of the beat. */
  position: Row;
  lastVelocity: Row;
  /** The acceleration that its own system is expected to give it, and the same of its spin. */
  gain: Row;
  spinGain: Row;
  /** Of its contacts, in this beat. */
  impulse: Row;
  /** Its spin without them. */
  freeSpin: Row;
  /** The impulses that its system is owed: as a force, before its step, and after. */
  lasting: Row;
  early: Row;
  late: Row;
  /** While its system steps: the user's own force, and the motion that it was given. */
  ownForce: Row;
  givenVelocity: Row;
  givenSpin: Row;

  party: Party;
  vertex: i32;
  inverseMass: f32;
  inverseInertia: f32;
  /** The sum of its contacts' steady loads. */
  borne: f32;
  /** Whether a contact has pushed it in this round, and in the last. */
  isPushed: bool;
  wasPushed: bool;
  padding: i64;

  @inline inverseMassIn(party: Party): f32 {
    return this.party == party ? this.inverseMass : 0;
  }
}

@inline export function spinAt(stage: Stage, party: Party, vertex: i32): Row {
  if (party.spin == 0) return zeroRow();
  return stage.dim == 3
    ? readRow(party.spin + <usize>(12 * vertex), 3)
    : makeRow(0, 0, floatAt(party.spin, vertex));
}

@inline export function setSpinAt(stage: Stage, party: Party, vertex: i32, spin: Row): void {
  if (stage.dim == 3) writeRow(party.spin + <usize>(12 * vertex), 3, spin);
  else setFloat(party.spin, vertex, spin.z);
}

/** Whether there is room for the nodes of one more contact. */
@inline export function hasRoomForNodes(stage: Stage): bool {
  return (
    stage.nodesEnd + 4 * offsetof<Node>() <=
    stage.nodes + <usize>(StageRoom.nodesEach * stage.capacity) * offsetof<Node>()
  );
}

function addNode(stage: Stage, party: Party, vertex: i32): Node {
  const node = changetype<Node>(stage.nodesEnd);
  stage.nodesEnd += offsetof<Node>();
  setIndex(party.nodes, vertex, changetype<i32>(node));
  party.isTouched = 1;
  node.party = party;
  node.vertex = vertex;
  node.position = party.placeOf(vertex);
  node.lastVelocity = readRow(stage.vectorAt(party.velocity, vertex), stage.dim);
  node.spin = node.freeSpin = spinAt(stage, party, vertex);
  node.lasting = node.early = node.late = zeroRow();
  node.inverseMass = floatAt(party.inverseMass, vertex);
  const radius = party.radiusOf(vertex);
  node.inverseInertia =
    party.spin == 0 ? 0 : (party.spinEase * node.inverseMass) / (radius * radius);
  setKey(Topic.gain, party, vertex, 0, 0);
  const kept = recall(stage);
  node.gain = kept.first;
  node.spinGain = party.spin == 0 ? zeroRow() : kept.second;
  node.wasPushed = isRemembered(kept);
  node.isPushed = false;
  return node;
}

@inline export function nodeOf(stage: Stage, party: Party, vertex: i32): Node {
  const node = <usize>indexAt(party.nodes, vertex);
  return node != 0 ? changetype<Node>(node) : addNode(stage, party, vertex);
}

/** After a search, so that the next starts with none. */
export function unlinkNodes(stage: Stage): void {
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    setIndex(node.party.nodes, node.vertex, 0);
  }
}
