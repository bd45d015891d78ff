// Keeps a network from passing through itself. Each pair stays on the side where it began the
// substep, so the thickness may be far less than a substep's travel, and a tangle is left as it is.
import { lanesLess } from '../../../core/lanes/fours';
import { floatAt, setFloat } from '../../../core/lanes/lists';
import { norm, Row, square, zeroRow } from '../../../core/lanes/rows';
import { Particle, particleOf } from '../particles';
import { Network, NetworkPart } from '../records';
import { partBalls } from './balls/contacts';
import { updateBalls } from './balls/search';
import { partFaces } from './faces/contacts';
import { agePaths } from './faces/paths';
import { raiseFlag } from './faces/records';
import { beginFaces, updateFaces } from './faces/search';
import { meanMoveOf, usualMoveOf } from './foresight';
import { fitGaps } from './growth';
import { rowAt, SelfCollision, setRowAt } from './records';

/** The share of an overlap that a substep takes out. */
const RECOVERY: f32 = 0.2;
/** The greatest lasting load on a pair, in weights of its own. */
const MOST_WEIGHTS: f32 = 40;
/** In radii: a move that is too small to put a pair in danger. */
const HARMLESS: f32 = 0.03;
/** The pairs are gone through again while one is in danger. */
const MOST_PASSES = 6;

@inline function placeOf(origin: Row, particle: Particle): Row {
  return particle.start - origin + particle.shift;
}

/**
 * Goes through the pairs once, and returns whether any was in danger. `isFirst` is false if the
 * substep has done so before. Every step begins with a search, so pairs are no part of the state.
 */
function passOver(part: NetworkPart, self: SelfCollision, isFirst: bool): bool {
  const faces = self.faces;
  const left = part.substeps - part.substep + 1;
  if (faces && isFirst) agePaths(self, faces);
  const hasNewBalls = isFirst && self.ballRadii != 0 && updateBalls(self, left);
  const hasNewFaces = faces != null && updateFaces(self, faces, left);
  fitGaps(self, hasNewBalls, hasNewFaces, isFirst && part.substep == 1);
  const recovery: f32 = isFirst ? RECOVERY : 0;
  const isBallInDanger = partBalls(self, recovery);
  if (!faces) return isBallInDanger;
  if (isBallInDanger) memory.fill(faces.jolted, 1, self.count);
  return partFaces(self, faces, isFirst, recovery) || isBallInDanger;
}

/** Call it when the particles have been loaded. */
export function beginSelfCollision(part: NetworkPart): void {
  const network = part.network;
  const self = changetype<SelfCollision>(network.selfCollision);
  self.sag = MOST_WEIGHTS * norm(network.gravity) * part.h * part.h;
  self.origin = network.particleAt(0).start;
  self.age = self.mostBalls = 0;
  const faces = self.faces;
  if (faces) beginFaces(faces);
  keepSides(network);
}

/** Each pair is to stay on the side where it is now. */
export function keepSides(network: Network): void {
  const self = changetype<SelfCollision>(network.selfCollision);
  const blocks = network.blocks;
  const origin: v128 = self.origin;
  const previous = self.previous;
  for (let vertex = 0, count = self.count; vertex < count; vertex++)
    setRowAt(previous, vertex, placeOf(origin, particleOf(blocks, vertex)));
}

/** Marks the vertices that rods or obstacles have moved by much since the last pass. */
function noteJolts(network: Network, self: SelfCollision, jolted: usize): void {
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    const move = placeOf(self.origin, network.particleAt(vertex)) - rowAt(self.current, vertex);
    const harmless = HARMLESS * floatAt(self.radii, vertex);
    if (square(move) > harmless * harmless) raiseFlag(jolted, vertex);
  }
}

function loadVertices(network: Network, self: SelfCollision): void {
  const blocks = network.blocks;
  const origin: v128 = self.origin;
  const current = self.current;
  const previous = self.previous;
  const travels = self.travels;
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    const place = placeOf(origin, particleOf(blocks, vertex));
    setRowAt(current, vertex, place);
    setRowAt(travels, vertex, place - rowAt(previous, vertex));
  }
}

function saveVertices(network: Network, self: SelfCollision, h: f32): void {
  const blocks = network.blocks;
  const touched = network.touched;
  const origin = self.origin;
  const current = self.current;
  const previous = self.previous;
  const travels = self.travels;
  const pushes = self.pushes;
  const inverseH: v128 = f32x4.splat(<f32>1 / h);
  for (let vertex = 0, count = self.count; vertex < count; vertex++) {
    const particle = particleOf(blocks, vertex);
    const loaded = placeOf(origin, particle);
    const kick = rowAt(travels, vertex) - (loaded - rowAt(previous, vertex));
    const push = rowAt(current, vertex) - loaded;
    particle.shift += push;
    setFloat(pushes, vertex, square(push));
    particle.velocity += kick * inverseH;
    // Which vertices were kicked is too random for a branch.
    const mark = touched + <usize>vertex;
    store<u8>(mark, load<u8>(mark) | lanesLess(zeroRow(), kick * kick));
  }
}

/**
 * Returns whether any pair was in danger. `isFirst` is false if the substep has been here before.
 */
export function collideWithSelf(part: NetworkPart, isFirst: bool): bool {
  const network = part.network;
  const self = changetype<SelfCollision>(network.selfCollision);
  if (!isFirst && self.faces) noteJolts(network, self, self.faces!.jolted);
  loadVertices(network, self);
  const wasInDanger = passOver(part, self, isFirst);
  for (let pass = 1, isInDanger = wasInDanger; isInDanger && pass < MOST_PASSES; pass++)
    isInDanger = passOver(part, self, false);
  saveVertices(network, self, part.h);
  return wasInDanger;
}

/** Whether shorter substeps would leave its pairs less to undo. They do nothing for a tangle. */
export function isBrisk(network: Network): bool {
  const self = changetype<SelfCollision>(network.selfCollision);
  return usualMoveOf(self, meanMoveOf(self)) > self.briskMove;
}
