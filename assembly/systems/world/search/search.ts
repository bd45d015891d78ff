// Finds the contacts that can close in a round.
import { REQUEST } from '../state/meeting';
import { indexMemories } from '../state/memories';
import { unlinkNodes } from '../state/node';
import { Party, PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';
import { findEdgeContacts } from './edges';
import { areWithin, reachBetween } from './pace';
import { findPointContacts } from './points';
import { wet } from './wet';

function searchPair(stage: Stage, a: Party, b: Party): void {
  const reach = reachBetween(a, b, stage.round);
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
