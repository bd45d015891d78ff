// Keeps the preconditioner in step with the contacts. Where a contact's Hessian has changed by much
// since the factor was made, the difference goes into the border.
import { inner, makeRow, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { Block, diagonalise } from '../implicit/block';
import {
  findContactBlock,
  firstSpring,
  Spring,
  SPRING_BYTES,
  springsEnd,
} from '../implicit/springs';
import { Yielder } from '../implicit/yielding';
import {
  addRowAt,
  isCoarse,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
  verticesEnd,
  weightAt,
} from '../state/body';
import { addTerm, borderOf, PATH_SCRATCH } from './border';
import { turnBlock } from './turning';

/** A term sign·u·uᵀ that is to go into the border, for a coupled contact or else for a vertex. */
@unmanaged class Change {
  direction: Row;
  contact: Spring;
  vertex: usize;
  sign: f32;
  /** 1: a vertex's weight in its own term. */
  weight: f32;
}

/** The stiffness along any direction may be out by this factor. The quasi-Newton update copes. */
const MOST_RATIO: f32 = 2;
/** A contact counts for little if it is softer than this many times the inertia that it acts on. */
const INERTIA_FLOOR: f32 = 4;
/** Nor does a share of a contact's stiffness that is as small as this, which f32 blurs. */
const BLURRED: f32 = 1e-5;
/**
 * Once a few contacts hold two surfaces together, their neighbours add little, and a term costs as
 * the square of those before it. So with this many in the border, a coupled term must double the
 * stiffness along it. They may fill `COUPLED_SHARE` of the border.
 */
const COSTLY_TERMS: f32 = 384;
const COUPLED_SHARE: f32 = 0.75;
/** Coupled contacts are offered in so many interleaved rounds, which spreads the first ones out. */
const ROUNDS: usize = 5;
const MOST_CHANGES = <i32>(PATH_SCRATCH / offsetof<Change>());

const WANTED = changetype<Block>(memory.data(offsetof<Block>(), 16));
const MATCHED = changetype<Block>(memory.data(offsetof<Block>(), 16));
const RATIOS = changetype<Block>(memory.data(offsetof<Block>(), 16));
const AXES = changetype<Block>(memory.data(offsetof<Block>(), 16));

let changeCount = 0;
let vertexChanges = 0;

@inline function changeAt(index: i32): Change {
  return changetype<Change>(threadScratch + <usize>index * offsetof<Change>());
}

@inline function readBlock(body: Solid, columns: Vector, vertex: usize, block: Block): void {
  block.x = rowAt(body, columns, vertex);
  block.y = rowAt(body, columns + 1, vertex);
  block.z = rowAt(body, columns + 2, vertex);
}

function addBlock(body: Solid, columns: Vector, vertex: usize, scale: f32, block: Block): void {
  addRowAt(body, columns, vertex, times(block.x, scale));
  addRowAt(body, columns + 1, vertex, times(block.y, scale));
  addRowAt(body, columns + 2, vertex, times(block.z, scale));
}

@inline function traceAt(body: Solid, columns: Vector, vertex: usize): f32 {
  const x = load<f32>(vectorOf(body, columns) + vertex);
  const y = load<f32>(vectorOf(body, columns + 1) + vertex, 4);
  return x + y + load<f32>(vectorOf(body, columns + 2) + vertex, 8);
}

function listChange(contact: Spring, vertex: usize, ratio: f32, direction: Row): void {
  if (!(ratio > MOST_RATIO || ratio * MOST_RATIO < 1)) return;
  if (!changetype<usize>(contact)) vertexChanges++;
  else if (ratio > 1 && WANTED.trace <= MOST_RATIO * contact.waived) return;
  if (changeCount++ >= MOST_CHANGES) return;
  const change = changeAt(changeCount - 1);
  change.direction = times(direction, sqrt(abs(ratio - 1)));
  change.contact = contact;
  change.vertex = vertex;
  change.sign = ratio > 1 ? 1 : -1;
  change.weight = 1;
}

/**
 * Lists the terms that bring `matched` near `WANTED`. With `inertia` added to both, and
 * matched = L·Lᵀ, those are the eigenvectors of L⁻¹·wanted·L⁻ᵀ whose eigenvalues are far from 1.
 */
function listChanges(matched: Block, inertia: f32, contact: Spring, vertex: usize): void {
  const floor = inertia + BLURRED * matched.trace;
  const first = matched.x + makeRow(floor, 0, 0);
  const lowerX = times(first, <f32>1 / sqrt(first.x));
  const second = matched.y + makeRow(0, floor, 0) - times(lowerX, lowerX.y);
  const lowerY = times(makeRow(0, second.y, second.z), <f32>1 / sqrt(second.y));
  const lowerZ = makeRow(
    0,
    0,
    sqrt(matched.z.z + floor - lowerX.z * lowerX.z - lowerY.z * lowerY.z),
  );
  // The rows of L⁻¹.
  const x = makeRow(<f32>1 / lowerX.x, 0, 0);
  const y = times(makeRow(0, 1, 0) - times(x, lowerX.y), <f32>1 / lowerY.y);
  const z = times(makeRow(0, 0, 1) - times(x, lowerX.z) - times(y, lowerY.z), <f32>1 / lowerZ.z);
  const wantedX = WANTED.times(x) + times(x, floor);
  const wantedY = WANTED.times(y) + times(y, floor);
  const wantedZ = WANTED.times(z) + times(z, floor);
  RATIOS.x = makeRow(inner(x, wantedX), inner(y, wantedX), inner(z, wantedX));
  RATIOS.y = makeRow(RATIOS.x.y, inner(y, wantedY), inner(z, wantedY));
  RATIOS.z = makeRow(RATIOS.x.z, RATIOS.y.z, inner(z, wantedZ));
  const offX = square(RATIOS.x - makeRow(1, 0, 0));
  const offY = square(RATIOS.y - makeRow(0, 1, 0));
  const offZ = square(RATIOS.z - makeRow(0, 0, 1));
  const nearest = <f32>1 - <f32>1 / MOST_RATIO;
  if (offX + offY + offZ < nearest * nearest) return;

  diagonalise(RATIOS, AXES);
  for (let axis: usize = 0; axis < 3; axis++) {
    const ratio = load<f32>(changetype<usize>(RATIOS) + axis * VERTEX + 4 * axis);
    const own = load<Row>(changetype<usize>(AXES) + axis * VERTEX);
    listChange(
      contact,
      vertex,
      ratio,
      times(lowerX, own.x) + times(lowerY, own.y) + times(lowerZ, own.z),
    );
  }
}

/** m/h² for the contact's point. */
function inertiaOf(body: Solid, contact: Spring): f32 {
  let inverse: f32 = 0;
  for (let corner = 0; corner < contact.vertexCount; corner++) {
    const weight = weightAt(body, contact.vertexAt(corner));
    if (weight > 0) inverse += (contact.weightAt(corner) * contact.weightAt(corner)) / weight;
  }
  if (changetype<usize>(contact.yielder))
    inverse += <f32>1 / weightAt(body, contact.yielder.offset);
  return <f32>1 / inverse;
}

function listAllChanges(body: Solid): void {
  changeCount = vertexChanges = 0;
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    const wanted = traceAt(body, Vector.wantedContact, vertex);
    if (wanted == 0 && traceAt(body, Vector.matchedContact, vertex) == 0) continue;
    if (weightAt(body, vertex) == 0) continue;
    readBlock(body, Vector.wantedContact, vertex, WANTED);
    readBlock(body, Vector.matchedContact, vertex, MATCHED);
    listChanges(MATCHED, INERTIA_FLOOR * weightAt(body, vertex), changetype<Spring>(0), vertex);
  }
  if (isCoarse(body)) return;
  for (let round: usize = 0; round < ROUNDS; round++) {
    const first = firstSpring(body) + round * SPRING_BYTES;
    for (let at = first; at < springsEnd(body); at += ROUNDS * SPRING_BYTES) {
      const contact = changetype<Spring>(at);
      if (!contact.isCoupled) continue;
      findContactBlock(body, contact, false, WANTED);
      if (WANTED.trace == 0 && contact.matched.trace == 0) continue;
      listChanges(contact.matched, INERTIA_FLOOR * inertiaOf(body, contact), contact, 0);
    }
  }
}

/** A stiffer contact may be waived, since a preconditioner that is too soft hides no error. */
function changeCoupled(body: Solid, change: Change): bool {
  const border = borderOf(body);
  const contact = change.contact;
  const vertices = changetype<usize>(contact) + offsetof<Spring>('vertices');
  const weights = changetype<usize>(contact) + offsetof<Spring>('weights');
  const isStiffer = change.sign > 0;
  const cost = <f32>border.count / COSTLY_TERMS;
  const leastGain: f32 = isStiffer ? <f32>1 + cost * cost : 0;
  const hasRoom = !isStiffer || <f32>border.count < COUPLED_SHARE * <f32>border.capacity;
  if (
    hasRoom &&
    addTerm(
      body,
      vertices,
      weights,
      contact.vertexCount,
      contact.yielder,
      contact.point,
      change.direction,
      change.sign,
      leastGain,
    )
  ) {
    contact.matched.addOuter(change.sign, change.direction);
    return true;
  }
  if (!isStiffer) return false;
  findContactBlock(body, contact, false, WANTED);
  contact.waived = WANTED.trace;
  return true;
}

function makeChange(body: Solid, change: Change): bool {
  if (changetype<usize>(change.contact)) return changeCoupled(body, change);
  const vertex = changetype<usize>(change) + offsetof<Change>('vertex');
  const weight = changetype<usize>(change) + offsetof<Change>('weight');
  if (
    !addTerm(
      body,
      vertex,
      weight,
      1,
      changetype<Yielder>(0),
      zeroRow(),
      change.direction,
      change.sign,
      0,
    )
  )
    return false;
  MATCHED.clear();
  MATCHED.addOuter(change.sign, change.direction);
  addBlock(body, Vector.matchedContact, change.vertex, 1, MATCHED);
  return true;
}

/** Makes the listed changes of one sign, and returns how many failed. */
function makeChanges(body: Solid, sign: f32): i32 {
  let failed = 0;
  for (let index = 0; index < min(changeCount, MOST_CHANGES); index++)
    if (changeAt(index).sign == sign && !makeChange(body, changeAt(index))) failed++;
  return failed;
}

/** The curvature of a ball is in the factor, and is no part of what is matched. */
function dropNegativePart(block: Block): void {
  const trace = block.trace;
  const squared = square(block.x) + square(block.y) + square(block.z);
  if (trace > 0 && trace * trace > (<f32>1 - BLURRED) * squared) return;
  diagonalise(block, AXES);
  const values = makeRow(block.x.x, block.y.y, block.z.z);
  block.clear();
  block.addOuter(max<f32>(values.x, 0), AXES.x);
  block.addOuter(max<f32>(values.y, 0), AXES.y);
  block.addOuter(max<f32>(values.z, 0), AXES.z);
}

/** Lets the terms that the border went without be offered again. */
export function softBodyForgetWaivers(body: Solid): void {
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES)
    changetype<Spring>(at).waived = 0;
}

/** Leaves the preconditioner with the kept factor's contacts alone. */
export function softBodyClearBorder(body: Solid): void {
  const border = borderOf(body);
  border.count = 0;
  border.poolEnd = border.pool;
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    readBlock(body, Vector.keptContact, vertex, MATCHED);
    if (traceAt(body, Vector.keptContact, vertex) != 0) {
      dropNegativePart(MATCHED);
      turnBlock(body, vertex, MATCHED);
    }
    setRowAt(body, Vector.matchedContact, vertex, MATCHED.x);
    setRowAt(body, Vector.matchedContact + 1, vertex, MATCHED.y);
    setRowAt(body, Vector.matchedContact + 2, vertex, MATCHED.z);
  }
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES)
    changetype<Spring>(at).matched.clear();
  softBodyForgetWaivers(body);
}

/** Sets `Vector.wantedContact` from the last evaluation. Only a factor can take it `isExact`. */
export function softBodyFindContactBlocks(body: Solid, isExact: bool): void {
  memory.fill(vectorOf(body, Vector.wantedContact), 0, 3 * body.vectorStride);
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    // A coarse grid has no border, so there each vertex sees the others as fixed.
    if (contact.isCoupled && !isCoarse(body)) continue;
    findContactBlock(body, contact, isExact, WANTED);
    for (let corner = 0; corner < contact.vertexCount; corner++)
      addBlock(
        body,
        Vector.wantedContact,
        contact.vertexAt(corner),
        abs(contact.weightAt(corner)),
        WANTED,
      );
  }
}

/**
 * Follows `softBodyFindContactBlocks`. Lists what the border lacks, and returns how many of those
 * terms a new factor would make needless.
 */
export function softBodyListChanges(body: Solid): i32 {
  const border = borderOf(body);
  listAllChanges(body);
  if (border.count > 0 && border.count + vertexChanges >= border.capacity) {
    softBodyClearBorder(body);
    listAllChanges(body);
  }
  return vertexChanges;
}

/**
 * Puts the listed terms into the border, and returns how many did not go in. Stiffness is added
 * before any is taken away, which keeps the pivots far from 0.
 */
export function softBodyMakeChanges(body: Solid): i32 {
  const unlisted = max(changeCount - MOST_CHANGES, 0);
  const failed = makeChanges(body, 1);
  return unlisted + failed + makeChanges(body, -1);
}
