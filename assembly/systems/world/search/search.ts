// Finds the contacts that can close within a horizon, and keeps them for the rounds that it spans.
import { Node } from '../../../collision/members/node';
import { norm, square } from '../../../core/lanes/rows';
import { resumeMeeting } from '../solver/gaps';
import { Meeting, REQUEST } from '../state/meeting';
import { copyKey, indexMemories, KEY, remember, setKey, Topic } from '../state/memories';
import { resumeNode, unlinkNodes } from '../state/node';
import { Party, PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';
import { findEdgeContacts } from './edges';
import { areWithin, reachBetween, ROUNDING } from './pace';
import { findPointContacts } from './points';
import { wet } from './wet';

function searchPair(stage: Stage, a: Party, b: Party): void {
  const reach = reachBetween(a, b, stage.horizon);
  if (!areWithin(a, b, reach)) return;
  if (a.kind == PartyKind.liquid) return wet(stage, b, a, reach);
  if (b.kind == PartyKind.liquid) return wet(stage, a, b, reach);
  REQUEST.reach = reach;
  // A ball meets all of the other through its elements, so it is never a target but for a ball.
  const isBallA = a.kind == PartyKind.balls;
  const isBallB = b.kind == PartyKind.balls;
  if (isBallA || !isBallB) findPointContacts(stage, a, b, reach);
  if (!isBallA) findPointContacts(stage, b, a, reach);
  findEdgeContacts(stage, a, b, reach);
}

/** False if it ran out of room. It has then changed nothing that lasts. */
export function worldSearch(stage: Stage): bool {
  stage.isFull = stage.beats = 0;
  stage.contactsEnd = stage.contacts;
  stage.nodesEnd = stage.nodes;
  // One that could not serve a second round would only find more.
  stage.horizon =
    stage.longestHorizon < stage.round * (2 - ROUNDING) ? stage.round : stage.longestHorizon;
  stage.searchedUntil = stage.elapsed + stage.horizon;
  for (let index = 0; index < stage.partyCount; index++) {
    const party = stage.partyAt(index);
    party.searchedVelocities = party.velocities;
    party.overrun = 0;
  }
  indexMemories(stage);
  for (let second = 1; second < stage.partyCount; second++) {
    for (let first = 0; first < second && !stage.isFull; first++) {
      const a = stage.partyAt(first);
      const b = stage.partyAt(second);
      if (a.isEngaged && b.isEngaged) searchPair(stage, a, b);
    }
  }
  if (stage.isFull) unlinkNodes(stage);
  return !stage.isFull;
}

/** A reach has a depth to spare, so each of two parties may go half of its own too far. */
function staysWithinSearch(stage: Stage, party: Party): bool {
  const change = party.velocities - party.searchedVelocities;
  party.overrun += max<f32>(norm(change) + change.w, 0) * stage.round;
  return party.overrun <= party.depth * 0.5;
}

/** Readies the last search's contacts for this round too, or returns false if they do not serve. */
export function worldResumeSearch(stage: Stage): bool {
  if (stage.elapsed + stage.round * (1 - ROUNDING) > stage.searchedUntil) return false;
  for (let index = 0; index < stage.partyCount; index++) {
    const party = stage.partyAt(index);
    if (party.isEngaged && !staysWithinSearch(stage, party)) return false;
  }
  stage.beats = 0;
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>())
    resumeNode(stage, changetype<Node>(at));
  for (let at = stage.contacts; at < stage.contactsEnd; at += offsetof<Meeting>())
    resumeMeeting(changetype<Meeting>(at));
  return true;
}

/** After the last round that a search serves. It leaves the next search its memories. */
export function worldCloseSearch(stage: Stage): void {
  for (let at = stage.nodes; at < stage.nodesEnd; at += offsetof<Node>()) {
    const node = changetype<Node>(at);
    if (!node.isPushed) continue;
    setKey(Topic.gain, node.party, node.vertex, 0, 0);
    remember(stage, node.gain, node.party.keepsBeat ? node.steadyForce : node.spinGain);
  }
  unlinkNodes(stage);
  for (let at = stage.contacts; at < stage.contactsEnd; at += offsetof<Meeting>()) {
    const meeting = changetype<Meeting>(at);
    if (square(meeting.force) == 0) continue;
    copyKey(KEY, meeting.memoryKey);
    remember(stage, meeting.force, meeting.torque, meeting.steadyLoad);
  }
  const memories = stage.memories;
  stage.memories = stage.nextMemories;
  stage.nextMemories = memories;
  stage.memoryCount = stage.nextMemoryCount;
}
