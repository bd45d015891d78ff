// Finds where the edges of two parties cross, in 3D: a rope over a rope, or a cloth over a ridge.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import {
  cross,
  inner,
  norm,
  Row,
  square,
  times,
  uniformRow,
  zeroRow,
} from '../../../core/lanes/rows';
import { closestOnSegments } from '../../../geometry/primitives/closest';
import { listItems } from '../../../geometry/proximity/items';
import { addMeeting, REQUEST } from '../state/meeting';
import { isRemembered, recall, rememberSide, setKey, Topic } from '../state/memories';
import { Edge, Party, PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';
import { areBoxesApart, farthestMoveOf } from './pace';
import { canBeTouched, directionOf, fitEdges, towardsWing } from './shapes';

/** Edges that cross at a smaller sine are left to their ends. */
const PARALLEL_SINE: f32 = 0.05;
/** An edge is not foremost if a wing rises towards the other by more than this sine. */
const RISING: f32 = 0.2;

@inline function wingsOf(party: Party, edge: Edge): Row {
  return towardsWing(party, edge, edge.leftWing) + towardsWing(party, edge, edge.rightWing);
}

function isForemostEdge(party: Party, edge: Edge, direction: Row): bool {
  return (
    inner(towardsWing(party, edge, edge.leftWing), direction) < RISING &&
    inner(towardsWing(party, edge, edge.rightWing), direction) < RISING
  );
}

@inline function radiusAlong(party: Party, edge: Edge, share: f32): f32 {
  return party.radiusOf(edge.a) * (<f32>1 - share) + party.radiusOf(edge.b) * share;
}

function crossEdges(
  stage: Stage,
  own: Party,
  index: i32,
  other: Party,
  otherIndex: i32,
  reach: f32,
): void {
  const edge = own.edgeAt(index);
  const otherEdge = other.edgeAt(otherIndex);
  const a = own.placeOf(edge.a);
  const span = own.placeOf(edge.b) - a;
  const c = other.placeOf(otherEdge.a) - a;
  const otherSpan = other.placeOf(otherEdge.b) - a - c;
  const shares = closestOnSegments(zeroRow(), span, c, c + otherSpan);
  if (!(shares.x > 0 && shares.x < 1 && shares.y > 0 && shares.y < 1)) return;
  const offset = times(span, shares.x) - c - times(otherSpan, shares.y);
  const thickness = radiusAlong(own, edge, shares.x) + radiusAlong(other, otherEdge, shares.y);
  if (norm(offset) > thickness + reach) return;
  let normal = cross(directionOf(span), directionOf(otherSpan));
  if (!(square(normal) > PARALLEL_SINE * PARALLEL_SINE)) return;
  normal = directionOf(normal);

  // A solid tells which side is which. Between sheets, the past does.
  setKey(Topic.edgeSide, own, index, other.id, otherIndex);
  const kept = recall(stage);
  const wasNear = isRemembered(kept) && norm(a - kept.second) <= farthestMoveOf(stage, own);
  let side = wasNear ? kept.first : offset;
  if (other.kind == PartyKind.solid) side = -wingsOf(other, otherEdge);
  else if (own.kind == PartyKind.solid) side = wingsOf(own, edge);
  if (inner(normal, side) < 0) normal = -normal;
  const height = inner(offset, normal);
  if (height < -max(own.depth, other.depth) && !wasNear) return;
  if (!isForemostEdge(other, otherEdge, normal) || !isForemostEdge(own, edge, -normal)) return;
  rememberSide(stage, normal, a);

  REQUEST.weights = f32x4(<f32>1 - shares.x, shares.x, shares.y - 1, -shares.y);
  REQUEST.normal = normal;
  REQUEST.a = edge.a;
  REQUEST.b = edge.b;
  REQUEST.c = otherEdge.a;
  REQUEST.d = otherEdge.b;
  REQUEST.ownCount = 2;
  REQUEST.thickness = thickness;
  REQUEST.element = null;
  REQUEST.isRound = false;
  setKey(Topic.edgeForce, own, index, other.id, otherIndex);
  addMeeting(stage, own, other);
}

export function findEdgeContacts(stage: Stage, own: Party, other: Party, reach: f32): void {
  if (own.edgeCount == 0 || other.edgeCount == 0) return;
  fitEdges(other);
  const margin = uniformRow(own.mostRadius + other.mostRadius + reach, 3);
  for (let index = 0; index < own.edgeCount; index++) {
    const edge = own.edgeAt(index);
    const low = minimum<Row>(own.placeOf(edge.a), own.placeOf(edge.b)) - margin;
    const high = maximum<Row>(own.placeOf(edge.a), own.placeOf(edge.b)) + margin;
    if (areBoxesApart(low, high, other.low, other.high) || !canBeTouched(own, edge)) continue;
    const count = listItems(other.edgeTree, low, high, other.listed);
    for (let entry = 0; entry < count; entry++)
      crossEdges(stage, own, index, other, indexAt(other.listed, entry), reach);
  }
}
