// Rods that form no loop are solved together and exactly, in linear time: from the leaves inward
// each joint learns how its branches let it move, and from the root outward each rod finds its
// pull. Rods pull along the directions that they had when the substep began (SHAKE), which keeps
// energy.
import { maximum, minimum } from '../../../core/lanes/lanes';
import {
  inner,
  makeRow,
  norm,
  over,
  Row,
  times,
  withoutW,
  zeroRow,
} from '../../../core/lanes/rows';
import { parallelFor, Task } from '../../../core/threads/team';
import { SHORTEST } from '../../../kernels/springs/law';
import { Bundle } from '../bundles';
import { Particle, ParticleLayout } from '../particles';
import { NetworkPart } from '../records';

/** A particle, with the branches that have been joined to it so far. */
@unmanaged export class TreeJoint {
  /** The rows of its inverse mass matrix. */
  giveX: Row;
  giveY: Row;
  giveZ: Row;
  /** How far it would move if nothing else pulled on it. */
  drift: Row;
  /** What else pulls on it. */
  pull: Row;
}

@unmanaged export class TreeRod {
  /** From the parent towards the child. */
  direction: Row;
  /** Child − parent, before the solve. */
  firstSpan: Row;
  /** How the parent moves for a unit pull on it. */
  response: Row;
  child: Particle;
  parent: Particle;
  childJoint: TreeJoint;
  parentJoint: TreeJoint;
  /** Its bundle's address, plus 4·lane. */
  lane: usize;
  /** Its bundle's, in this substep. */
  restLength: f32;
  /** 1 or −1: the x of `direction` if its ends coincide. */
  side: f32;
  isTensionOnly: i32;
  isCut: i32;
  isSlack: i32;
  /** What is to be taken out of its length, and how much a unit pull takes out. */
  error: f32;
  give: f32;
  /** In kg·m, so far in this substep. */
  pull: f32;
  /** These fill the record up to a whole number of rows. */
  spareA: i32;
  spareB: i32;
  spareC: i32;
}

/** Whole trees that one thread solves. Each rod comes before the one that its parent hangs by. */
@unmanaged export class Grove {
  rods: usize;
  end: usize;
  /**
   * The largest pull, as the share of its length by which it would move a rod's own ends. Beyond
   * about 1, a taut chain zigzags more at each substep.
   */
  load: f32;
}

/**
 * A rod yields by this share of what its pull would move its own ends. Without it, a straight chain
 * between two pins has no solution, and f32 loses a heavy load behind a light particle.
 */
const COMPLIANCE: f32 = 5e-4;
/** The strain that may be left for the next substep. */
const TOLERANCE: f32 = 1e-4;
const MOST_PASSES = 6;
/**
 * A rod that turns this far in a substep, in radians, pulls along its new direction. That damps the
 * chatter which the substep cannot follow, and hardly touches a swing.
 */
const QUICK_TURN: f32 = 0.1;
/** A tension-only rod within this share of its length is first tried as taut. */
const NEARLY_TAUT: f32 = 0.999;

@inline function spanOf(rod: TreeRod): Row {
  return withoutW(rod.child.start - rod.parent.start + (rod.child.shift - rod.parent.shift));
}

@inline function inverseMassesOf(rod: TreeRod): f32 {
  return rod.child.inverseMass + rod.parent.inverseMass;
}

@inline function isIdle(rod: TreeRod): bool {
  return rod.isCut != 0 || inverseMassesOf(rod) == 0;
}

@inline function clearJoint(joint: TreeJoint, inverseMass: f32): void {
  joint.giveX = makeRow(inverseMass, 0, 0);
  joint.giveY = makeRow(0, inverseMass, 0);
  joint.giveZ = makeRow(0, 0, inverseMass);
  joint.drift = zeroRow();
  joint.pull = zeroRow();
}

@inline function responseOf(joint: TreeJoint, pull: Row): Row {
  return times(joint.giveX, pull.x) + times(joint.giveY, pull.y) + times(joint.giveZ, pull.z);
}

@inline function clearJoints(rod: TreeRod): void {
  clearJoint(rod.childJoint, rod.child.inverseMass);
  clearJoint(rod.parentJoint, rod.parent.inverseMass);
}

/** The particles have just drifted for `h`. */
function aim(grove: Grove, h: f32): void {
  for (let at = grove.rods; at < grove.end; at += offsetof<TreeRod>()) {
    const rod = changetype<TreeRod>(at);
    const span = spanOf(rod);
    const length = norm(span);
    const travel = withoutW(times(rod.child.velocity - rod.parent.velocity, h));
    const lateness = minimum<f32>(1, norm(travel) / (QUICK_TURN * length));
    const along = span - times(travel, <f32>1 - lateness);
    rod.direction = length < SHORTEST ? makeRow(rod.side, 0, 0) : over(along, norm(along));
    rod.firstSpan = span;
    rod.restLength = load<f32>(rod.lane, offsetof<Bundle>('restLength'));
    rod.error = length - rod.restLength;
    rod.pull = 0;
    rod.isSlack = isIdle(rod) || (rod.isTensionOnly != 0 && length < NEARLY_TAUT * rod.restLength);
    clearJoints(rod);
  }
}

function joinInward(grove: Grove): void {
  for (let at = grove.rods; at < grove.end; at += offsetof<TreeRod>()) {
    const rod = changetype<TreeRod>(at);
    if (rod.isSlack) continue;
    const child = rod.childJoint;
    const parent = rod.parentJoint;
    const direction = rod.direction;
    const response = responseOf(parent, direction);
    const bothGive = inner(direction, response + responseOf(child, direction));
    const give = maximum<f32>(0, bothGive) + COMPLIANCE * inverseMassesOf(rod);
    const error = rod.error + inner(direction, child.drift - parent.drift);
    const share = over(response, give);
    parent.giveX -= times(share, response.x);
    parent.giveY -= times(share, response.y);
    parent.giveZ -= times(share, response.z);
    parent.drift += times(share, error);
    rod.response = response;
    rod.give = give;
    rod.error = error;
  }
}

function pullOutward(grove: Grove, isLast: bool): void {
  for (let at = grove.end; at > grove.rods;) {
    at -= offsetof<TreeRod>();
    const rod = changetype<TreeRod>(at);
    let pull: f32 = 0;
    if (!rod.isSlack) pull = (rod.error - inner(rod.response, rod.parentJoint.pull)) / rod.give;
    if (isLast && rod.isTensionOnly) pull = maximum<f32>(0, pull);
    rod.parentJoint.pull += times(rod.direction, pull);
    rod.childJoint.pull = times(rod.direction, -pull);
    const more = pull - rod.pull;
    rod.parent.shift += times(rod.direction, more * rod.parent.inverseMass);
    rod.child.shift -= times(rod.direction, more * rod.child.inverseMass);
    rod.pull = pull;
  }
}

/** Sets the next pass up, and tells whether one is needed. */
function review(grove: Grove): bool {
  let isSolved = true;
  for (let at = grove.rods; at < grove.end; at += offsetof<TreeRod>()) {
    const rod = changetype<TreeRod>(at);
    clearJoints(rod);
    if (isIdle(rod)) continue;
    const span = spanOf(rod);
    const stretch = norm(span) - rod.restLength;
    const tolerance = TOLERANCE * rod.restLength;
    rod.error = stretch - inner(rod.direction, span - rod.firstSpan);
    const isTurning = rod.isSlack ? stretch > tolerance : rod.isTensionOnly != 0 && rod.pull < 0;
    if (isTurning) {
      rod.isSlack = !rod.isSlack;
      isSolved = false;
    } else if (!rod.isSlack) {
      if (abs(stretch - COMPLIANCE * inverseMassesOf(rod) * rod.pull) > tolerance) isSolved = false;
    }
  }
  return !isSolved;
}

function solve(grove: Grove, h: f32): void {
  aim(grove, h);
  for (let pass = 1; ; pass++) {
    joinInward(grove);
    pullOutward(grove, pass == MOST_PASSES);
    if (pass == MOST_PASSES || !review(grove)) break;
  }
}

function record(grove: Grove): void {
  let largest: f32 = 0;
  for (let at = grove.rods; at < grove.end; at += offsetof<TreeRod>()) {
    const rod = changetype<TreeRod>(at);
    const pulls = rod.lane + offsetof<Bundle>('pulls');
    store<f32>(pulls, load<f32>(pulls) + rod.pull);
    if (rod.restLength == 0) continue;
    const own = (abs(rod.pull) * inverseMassesOf(rod)) / (2 * rod.restLength);
    largest = own == own ? maximum<f32>(largest, own) : Infinity;
  }
  grove.load = largest;
}

@inline function groveAt(part: NetworkPart, index: i32): Grove {
  return changetype<Grove>(part.groves + <usize>index * offsetof<Grove>());
}

function solveGroves(context: usize, begin: i32, end: i32): void {
  const part = changetype<NetworkPart>(context);
  for (let index = begin; index < end; index++) {
    solve(groveAt(part, index), part.h);
    record(groveAt(part, index));
  }
}

/** Projects the part's rods, and raises its `load` to theirs. */
export function solveTrees(part: NetworkPart): void {
  const task: Task = solveGroves;
  parallelFor(task, changetype<usize>(part), part.groveCount, 1, max(part.groveCount >> 1, 2));
  for (let index = 0; index < part.groveCount; index++)
    part.load = maximum<f32>(part.load, groveAt(part, index).load);
}

/** The sum of the squares of the rods' errors. */
function misfitOf(grove: Grove): f32 {
  let sum: f32 = 0;
  for (let at = grove.rods; at < grove.end; at += offsetof<TreeRod>()) {
    const rod = changetype<TreeRod>(at);
    const error = norm(spanOf(rod)) - load<f32>(rod.lane, offsetof<Bundle>('restLength'));
    if (!isIdle(rod) && (error > 0 || !rod.isTensionOnly)) sum += error * error;
  }
  return sum;
}

/** Copies one field of the grove's particles to another. */
function copyField(grove: Grove, from: usize, to: usize): void {
  for (let at = grove.rods; at < grove.end; at += offsetof<TreeRod>()) {
    const rod = changetype<TreeRod>(at);
    rod.child.setRowAt(to, rod.child.rowAt(from));
    rod.parent.setRowAt(to, rod.parent.rowAt(from));
  }
}

/**
 * Gives rods that are too long or too short their lengths, and no velocity. A straight chain
 * between two pins may have no such shape near it, and is left as it was.
 */
export function settleTrees(part: NetworkPart): void {
  for (let index = 0; index < part.groveCount; index++) {
    const grove = groveAt(part, index);
    const before = misfitOf(grove);
    copyField(grove, ParticleLayout.shift, ParticleLayout.forDampers);
    for (let round = 0; round < 3; round++) solve(grove, 0);
    if (!(misfitOf(grove) < before))
      copyField(grove, ParticleLayout.forDampers, ParticleLayout.shift);
  }
}
