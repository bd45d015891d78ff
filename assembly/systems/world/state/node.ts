// Gives a node to each vertex that has a contact.
import { Node } from '../../../collision/members/node';
import { floatAt, indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { makeRow, readRow, Row, writeRow, zeroRow } from '../../../core/lanes/rows';
import { isRemembered, recall, setKey, Topic } from './memories';
import { Party } from '../../../collision/members/party';
import { Stage, StageRoom } from './stage';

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

/** Gives a node its vertex's present motion, for a round. */
@inline function startNode(stage: Stage, node: Node): void {
  const party = node.party;
  node.position = party.placeOf(node.vertex);
  node.lastVelocity = stage.velocityOf(party, node.vertex);
  node.spin = node.freeSpin = spinAt(stage, party, node.vertex);
  node.lasting = node.early = node.late = zeroRow();
  node.isPushed = false;
}

/** For another round. It keeps what a new search would have recalled. */
export function resumeNode(stage: Stage, node: Node): void {
  node.wasPushed = node.isPushed;
  if (!node.isPushed) node.gain = node.spinGain = node.steadyForce = zeroRow();
  startNode(stage, node);
}

function addNode(stage: Stage, party: Party, vertex: i32): Node {
  const node = changetype<Node>(stage.nodesEnd);
  stage.nodesEnd += offsetof<Node>();
  setIndex(party.nodes, vertex, changetype<i32>(node));
  party.isTouched = 1;
  node.party = party;
  node.vertex = vertex;
  startNode(stage, node);
  node.inverseMass = floatAt(party.inverseMass, vertex);
  const radius = party.radiusOf(vertex);
  node.inverseInertia =
    party.spin == 0 ? 0 : (party.spinEase * node.inverseMass) / (radius * radius);
  setKey(Topic.gain, party, vertex, 0, 0);
  const kept = recall(stage);
  node.gain = kept.first;
  node.spinGain = party.spin == 0 ? zeroRow() : kept.second;
  node.steadyForce = party.keepsBeat ? kept.second : zeroRow();
  node.wasPushed = isRemembered(kept);
  return node;
}

@inline export function nodeOf(stage: Stage, party: Party, vertex: i32): Node {
  const node = <usize>indexAt(party.nodes, vertex);
  return node != 0 ? changetype<Node>(node) : addNode(stage, party, vertex);
}

/** When a search has served, or lacked room, so that the next starts with none. */
export function unlinkNodes(stage: Stage): void {
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    setIndex(node.party.nodes, node.vertex, 0);
  }
  for (let index = 0; index < stage.partyCount; index++)
    stage.partyAt(index).isTouched = stage.partyAt(index).isWet = 0;
}
