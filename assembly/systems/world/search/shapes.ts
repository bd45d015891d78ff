// Keeps a party's boxes, trees and normals up with its vertices.
import { greater, maximum, minimum, NO_DIRECTION } from '../../../core/lanes/lanes';
import {
  across,
  cross,
  inner,
  makeRow,
  norm,
  over,
  readRow,
  Row,
  square,
  times,
  uniformRow,
  zeroRow,
} from '../../../core/lanes/rows';
import {
  buildItemTree,
  fitItemTree,
  hideItem,
  openItemTree,
  setItemBox,
} from '../../../geometry/proximity/items';
import { setItem } from '../../../geometry/trees/build';
import { Edge, Element, Party, PartyKind } from '../../../collision/members/party';
import { Stage } from '../state/stage';

/** Wings whose directions have a lower cosine lie nearly flat, and their edge is no ridge. */
const FLAT_WINGS: f32 = -0.95;

/** Zero for a row of no length. */
@inline export function directionOf(row: Row): Row {
  const length = norm(row);
  return length > NO_DIRECTION ? over(row, length) : zeroRow();
}

/** `middle` is that of the box round its velocities. A wall may stop any, so rest is among them. */
function surveySpeeds(stage: Stage, party: Party, middle: Row): void {
  let widest = party.hasSurfaces ? square(middle) : <f32>0;
  let sum = zeroRow();
  let squares = zeroRow();
  for (let vertex = 0; vertex < party.count; vertex++) {
    const velocity = stage.velocityOf(party, vertex);
    widest = greater(widest, square(velocity - middle));
    sum += velocity;
    squares += velocity * velocity;
  }
  party.velocities = f32x4.replace_lane(middle, 3, sqrt<f32>(widest));
  party.meanVelocity = over(sum, <f32>party.count);
  party.usualSpeed = sqrt<f32>((squares.x + squares.y + squares.z) / <f32>party.count);
}

/** Reads the live arrays, at the start of a round. */
export function surveyParty(stage: Stage, party: Party): void {
  const dim = stage.dim;
  let low = uniformRow(Infinity, 3);
  let high = -low;
  let least = party.hasSurfaces ? zeroRow() : low;
  let most = -least;
  for (let vertex = 0; vertex < party.count; vertex++) {
    const place = readRow(stage.vectorAt(party.position, vertex), dim);
    const velocity = readRow(stage.vectorAt(party.velocity, vertex), dim);
    store<Row>(party.places + <usize>vertex * sizeof<Row>(), place);
    low = minimum<Row>(low, place);
    high = maximum<Row>(high, place);
    least = minimum<Row>(least, velocity);
    most = maximum<Row>(most, velocity);
  }
  party.low = low;
  party.high = high;
  if (party.count > 0) surveySpeeds(stage, party, times(least + most, 0.5));
  party.hasFittedElements = party.hasFittedEdges = 0;
}

/** Of a triangle, or of a segment in 2D, which has a solid on its left. Else zero. */
@inline export function normalOfElement(stage: Stage, party: Party, element: Element): Row {
  const a = party.placeOf(element.a);
  const toC = stage.dim == 2 ? makeRow(0, 0, 1) : party.placeOf(element.c) - a;
  return directionOf(cross(party.placeOf(element.b) - a, toC));
}

@inline function addToNormal(party: Party, vertex: i32, normal: Row): void {
  store<Row>(party.normals + <usize>vertex * sizeof<Row>(), party.normalOf(vertex) + normal);
}

function findNormals(stage: Stage, solid: Party): void {
  memory.fill(solid.normals, 0, <usize>solid.count * sizeof<Row>());
  for (let index = 0; index < solid.elementCount; index++) {
    const face = solid.elementAt(index);
    const normal = normalOfElement(stage, solid, face);
    addToNormal(solid, face.a, normal);
    addToNormal(solid, face.b, normal);
    if (face.c != face.b) addToNormal(solid, face.c, normal);
  }
}

/**
 * From `places`. A tree's shape decides the order of the contacts, so a mesh's is built at rest,
 * and that of balls anew in each step.
 */
export function buildTrees(party: Party): void {
  party.isBuilt = 1;
  openItemTree(party.elementTree, party.elementCount);
  for (let index = 0; index < party.elementCount; index++) {
    const element = party.elementAt(index);
    setItem(
      party.elementTree,
      index,
      party.placeOf(element.a) + party.placeOf(element.b) + party.placeOf(element.c),
    );
  }
  buildItemTree(party.elementTree);
  openItemTree(party.edgeTree, party.edgeCount);
  for (let index = 0; index < party.edgeCount; index++)
    setItem(
      party.edgeTree,
      index,
      party.placeOf(party.edgeAt(index).a) + party.placeOf(party.edgeAt(index).b),
    );
  buildItemTree(party.edgeTree);
}

export function fitElements(stage: Stage, party: Party): void {
  if (party.hasFittedElements) return;
  party.hasFittedElements = 1;
  if (!party.isBuilt) buildTrees(party);
  for (let index = 0; index < party.elementCount; index++) {
    const element = party.elementAt(index);
    const a = party.placeOf(element.a);
    const b = party.placeOf(element.b);
    const c = party.placeOf(element.c);
    setItemBox(
      party.elementTree,
      index,
      minimum<Row>(a, minimum<Row>(b, c)),
      maximum<Row>(a, maximum<Row>(b, c)),
    );
  }
  fitItemTree(party.elementTree);
  if (party.kind == PartyKind.solid) findNormals(stage, party);
}

/** The unit vector from an edge towards one of its wings, square to it. Zero for no wing. */
export function towardsWing(party: Party, edge: Edge, wing: i32): Row {
  if (wing < 0) return zeroRow();
  const a = party.placeOf(edge.a);
  return directionOf(across(party.placeOf(wing) - a, directionOf(party.placeOf(edge.b) - a)));
}

/** Where a solid is flat, what crosses an edge has a vertex nearly as deep, or meets a ridge. */
@inline export function canBeTouched(party: Party, edge: Edge): bool {
  if (party.kind != PartyKind.solid) return true;
  return (
    inner(towardsWing(party, edge, edge.leftWing), towardsWing(party, edge, edge.rightWing)) >
    FLAT_WINGS
  );
}

/** Follows `fitElements`. */
export function fitEdges(party: Party): void {
  if (party.hasFittedEdges) return;
  party.hasFittedEdges = 1;
  for (let index = 0; index < party.edgeCount; index++) {
    const edge = party.edgeAt(index);
    const a = party.placeOf(edge.a);
    const b = party.placeOf(edge.b);
    if (canBeTouched(party, edge))
      setItemBox(party.edgeTree, index, minimum<Row>(a, b), maximum<Row>(a, b));
    else hideItem(party.edgeTree, index);
  }
  fitItemTree(party.edgeTree);
}
