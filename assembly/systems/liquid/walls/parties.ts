// The walls that other systems of a world make. The world has built their trees, and given a node
// to each vertex that may be wet.
import { Node } from '../../../collision/members/node';
import { Element, Party, PartyKind } from '../../../collision/members/party';
import { absolute, clamp, maximum, minimum, NO_DIRECTION } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  uniformRow,
} from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { fitItemTree, hideItem, setItemBox } from '../../../geometry/proximity/items';
import {
  childIn,
  leastLane,
  slotOf,
  squaredGaps,
  squaredLimit,
  TreeNode,
} from '../../../geometry/trees/node';
import { leastOf, quadOf, whereLess } from '../../../core/lanes/quads';
import { LIQUID } from '../state/record';
import {
  copyWall,
  MOST_CANDIDATES,
  MOST_WALLS,
  Owner,
  Wall,
  WALL_BYTES,
  wallAt,
  WallScratch,
} from './wall';

/** In a particle's radii: a surface that rises no more above a nearer one is part of that. */
const FLUSH: f32 = 0.02;

/** The search that is running. There is one, so a liquid among parties keeps to one thread. */
@unmanaged class Query {
  point: Row;
  reach: f32;
  time: f32;
  seconds: f32;
  count: i32;
  wantsNearest: bool;
}

const QUERY = changetype<Query>(memory.data(offsetof<Query>(), 16));

@inline function candidateAt(place: i32): Wall {
  return changetype<Wall>(threadScratch + WallScratch.candidates + <usize>place * WALL_BYTES);
}

@inline export function velocityOfNodes(wall: Wall): Row {
  const weights = wall.weights;
  const early = times(wall.a.velocity, weights.x) + times(wall.b.velocity, weights.y);
  return early + times(wall.c.velocity, weights.z);
}

@inline function placeOf(node: Node, time: f32): Row {
  return node.position + times(node.velocity, time);
}

/** Fills in the nodes of an element. False if it is dry. */
@inline function findNodes(wall: Wall, party: Party, element: Element): bool {
  wall.a = changetype<Node>(<usize>indexAt(party.nodes, element.a));
  wall.b = changetype<Node>(<usize>indexAt(party.nodes, element.b));
  wall.c = changetype<Node>(<usize>indexAt(party.nodes, element.c));
  return (
    changetype<usize>(wall.a) != 0 &&
    changetype<usize>(wall.b) != 0 &&
    changetype<usize>(wall.c) != 0
  );
}

@inline function partyAt(index: i32): Party {
  return changetype<Party>(<usize>indexAt(LIQUID.parties, index));
}

function fitParty(party: Party): void {
  const wall = candidateAt(0);
  const radius = uniformRow(party.mostRadius, 3);
  for (let index = 0; index < party.elementCount; index++) {
    if (!findNodes(wall, party, party.elementAt(index))) {
      hideItem(party.elementTree, index);
      continue;
    }
    const a = placeOf(wall.a, LIQUID.time);
    const b = placeOf(wall.b, LIQUID.time);
    const c = placeOf(wall.c, LIQUID.time);
    const speed = sqrt<f32>(
      max(square(wall.a.velocity), max(square(wall.b.velocity), square(wall.c.velocity))),
    );
    const margin = radius + uniformRow(speed * LIQUID.timeLeft, 3);
    const low = minimum<Row>(a, minimum<Row>(b, c)) - margin;
    setItemBox(party.elementTree, index, low, maximum<Row>(a, maximum<Row>(b, c)) + margin);
    LIQUID.partySpeed = max(LIQUID.partySpeed, speed);
  }
  fitItemTree(party.elementTree);
}

/** Gives each element the box that it stays in until the step ends, unless it is pushed. */
export function fitParties(): void {
  LIQUID.partySpeed = 0;
  for (let index = 0; index < LIQUID.partyCount; index++)
    if (partyAt(index).isWet) fitParty(partyAt(index));
}

/** False if the point is behind a solid's face, and not square to it. */
function measure(wall: Wall, party: Party, element: Element, point: Row, time: f32): bool {
  findNodes(wall, party, element);
  const a = placeOf(wall.a, time);
  const toB = placeOf(wall.b, time) - a;
  const toC = placeOf(wall.c, time) - a;
  const weights = element.closestTo(point - a, toB, toC);
  const offset = point - a - times(toB, weights.y) - times(toC, weights.z);
  const length = norm(offset);
  const radii = makeRow(
    party.radiusOf(element.a),
    party.radiusOf(element.b),
    party.radiusOf(element.c),
  );
  const outward = cross(toB, LIQUID.dim == 2 ? makeRow(0, 0, 1) : toC);
  wall.weights = weights;
  wall.normal = length > NO_DIRECTION ? over(offset, length) : makeRow(0, 1, 0);
  wall.distance = length - inner(weights, radii);
  wall.velocity = velocityOfNodes(wall);
  wall.owner = Owner.party;
  wall.isFlat = false;
  wall.yields = true;
  wall.isBehind = party.kind == PartyKind.solid && inner(offset, outward) < 0;
  return !wall.isBehind || element.isWithin(weights);
}

function offer(party: Party, element: Element): void {
  const count = QUERY.count;
  const wall = candidateAt(count);
  if (!measure(wall, party, element, QUERY.point, QUERY.time)) return;
  if (!(wall.distance < QUERY.reach + LIQUID.partySpeed * QUERY.seconds)) return;
  if (QUERY.wantsNearest) QUERY.reach = clamp<f32>(wall.distance, 0, QUERY.reach);
  if (count < MOST_CANDIDATES) QUERY.count++;
  else if (wall.distance < farthestOf(count).distance) copyWall(farthestOf(count), wall);
}

/** Goes to the nearest child first, so that a search for the nearest can leave the others out. */
function visit(party: Party, node: TreeNode): void {
  const point = QUERY.point;
  const far = quadOf(Infinity);
  let gaps = squaredGaps(node, quadOf(point.x), quadOf(point.y), quadOf(point.z));
  while (leastOf(gaps) <= squaredLimit(QUERY.reach)) {
    const lane = leastLane(gaps);
    const child = childIn(slotOf(node, lane));
    if (child < 0) offer(party, party.elementAt(~child));
    else visit(party, changetype<TreeNode>(child));
    gaps = whereLess(absolute<Row>(f32x4(0, 1, 2, 3) - quadOf(<f32>lane)), quadOf(0.5), far, gaps);
  }
}

/**
 * Lists the elements that can come within `reach` of a point in `seconds`, and counts them. With
 * `wantsNearest`, it may leave out all but that.
 */
export function listCandidates(
  point: Row,
  reach: f32,
  time: f32,
  seconds: f32,
  wantsNearest: bool,
): i32 {
  QUERY.point = point;
  QUERY.reach = reach;
  QUERY.time = time;
  QUERY.seconds = seconds;
  QUERY.wantsNearest = wantsNearest;
  QUERY.count = 0;
  for (let index = 0; index < LIQUID.partyCount; index++)
    if (partyAt(index).isWet) visit(partyAt(index), partyAt(index).elementTree.root);
  return QUERY.count;
}

function farthestOf(count: i32): Wall {
  let farthest = candidateAt(0);
  for (let place = 1; place < count; place++)
    if (candidateAt(place).distance > farthest.distance) farthest = candidateAt(place);
  return farthest;
}

export function nearestCandidate(count: i32): Wall {
  let nearest = candidateAt(0);
  for (let place = 1; place < count; place++)
    if (candidateAt(place).distance < nearest.distance) nearest = candidateAt(place);
  return nearest;
}

/** Keeps the candidates that stand out of a wall's plane, and counts them. */
function dropHiddenBy(wall: Wall, count: i32): i32 {
  const flush = FLUSH * LIQUID.radius;
  let kept = 0;
  for (let place = 0; place < count; place++) {
    const other = candidateAt(place);
    const rise = wall.distance - other.distance * inner(wall.normal, other.normal);
    if (other.isBehind || !(rise > flush)) continue;
    copyWall(candidateAt(kept++), other);
  }
  return kept;
}

/** Adds the candidates to `walls` that have been found, nearest first. Returns their new number. */
export function addCandidates(walls: i32, count: i32): i32 {
  while (count > 0 && walls < MOST_WALLS) {
    const wall = wallAt(walls++);
    copyWall(wall, nearestCandidate(count));
    count = dropHiddenBy(wall, count);
    // Only the nearest can be behind. The point is then in that solid, and leaves by this face.
    if (!wall.isBehind) continue;
    wall.normal = -wall.normal;
    wall.distance = -wall.distance;
    break;
  }
  return walls;
}
