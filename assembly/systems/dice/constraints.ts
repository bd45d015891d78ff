// Gradients of the constraints, and the joint solve for their impulses.
import { component, cornerComponent, normalX, normalY, poseOf, Vector } from './pose';
import { CONSTRAINTS_AT, World, WORLD_BYTES } from './world';

/**
 * One corner's motion against the outward normal of wall `facing`, whose gradient in q is (x, y,
 * dieArm, −x, −y, boxArm). A wall in contact has three constraints: two corners (a lone one twice),
 * then friction, which is the same for both.
 */
@unmanaged export class Constraint {
  x: f64;
  y: f64;
  dieArm: f64;
  boxArm: f64;
  /**
   * ∇φᵀ M⁻¹ ∇ψ with itself, and with the next of its wall's three constraints, the last one going
   * round to the first.
   */
  self: f64;
  link: f64;
  impulse: f64;
  /** The rate before any impulse, and the one to reach. */
  before: f64;
  target: f64;
  corner: i32;
  facing: i32;
  isFriction: bool;
}

const CONSTRAINT_BYTES: usize = (offsetof<Constraint>() + 7) & ~7;
const MOST_SWEEPS = 64;
const TOLERANCE = 1e-7;

@inline export function firstConstraint(world: World): Constraint {
  return changetype<Constraint>(changetype<usize>(world) + CONSTRAINTS_AT);
}

@inline export function constraintAfter(constraint: Constraint, count: usize = 1): Constraint {
  return changetype<Constraint>(changetype<usize>(constraint) + count * CONSTRAINT_BYTES);
}

@inline export function isConstraint(world: World, constraint: Constraint): bool {
  return changetype<usize>(constraint) < world.constraintsEnd;
}

/** ∇φ·q̇ */
@inline export function rateOf(world: World, constraint: Constraint): f64 {
  findRate(world, constraint);
  return world.result;
}

function findRate(world: World, constraint: Constraint): void {
  const die = world.die;
  const box = world.box;
  world.result =
    constraint.x * (die.vx - box.vx) +
    constraint.y * (die.vy - box.vy) +
    constraint.dieArm * die.spin +
    constraint.boxArm * box.spin;
}

/** Sets `a.link`. */
function couple(world: World, a: Constraint, b: Constraint): void {
  const die = world.die;
  const box = world.box;
  const turning =
    a.dieArm * b.dieArm * die.inverseInertia + a.boxArm * b.boxArm * box.inverseInertia;
  a.link = (a.x * b.x + a.y * b.y) * (die.inverseMass + box.inverseMass) + turning;
}

/** Adds λ to a constraint's impulse, so that the momentum jumps by λ·∇φ. */
@inline export function push(world: World, constraint: Constraint, impulse: f64): void {
  world.argument = impulse;
  applyImpulse(world, constraint);
}

function applyImpulse(world: World, constraint: Constraint): void {
  const die = world.die;
  const box = world.box;
  const impulse = world.argument;
  if (impulse == 0) return;
  constraint.impulse += impulse;
  world.pushed += abs(impulse);
  die.vx += impulse * constraint.x * die.inverseMass;
  die.vy += impulse * constraint.y * die.inverseMass;
  die.spin += impulse * constraint.dieArm * die.inverseInertia;
  box.vx -= impulse * constraint.x * box.inverseMass;
  box.vy -= impulse * constraint.y * box.inverseMass;
  box.spin += impulse * constraint.boxArm * box.inverseInertia;
}

export function makeConstraint(
  world: World,
  constraint: Constraint,
  corner: i32,
  facing: i32,
  isFriction: bool,
): void {
  const pose = poseOf(world);
  constraint.corner = corner;
  constraint.facing = facing;
  constraint.isFriction = isFriction;
  constraint.x = -normalX(pose, facing);
  constraint.y = -normalY(pose, facing);
  constraint.dieArm = cornerComponent(pose, corner, facing + 1);
  constraint.boxArm = -constraint.dieArm - component(pose, Vector.centre, facing + 1);
  couple(world, constraint, constraint);
  constraint.self = constraint.link;
  constraint.impulse = 0;
  constraint.target = constraint.before = rateOf(world, constraint);
  world.constraintsEnd = changetype<usize>(constraintAfter(constraint));
  assert(world.constraintsEnd <= changetype<usize>(world) + WORLD_BYTES, 'the constraints fit');
  assert(!(constraint.self <= 0), 'a contact has a side that can move');
}

/** The highest member of a set of bits. */
@inline export function lastOf(set: i32): i32 {
  return 31 - clz(set);
}

/** Makes the constraints for a set of contacts that is not empty, at the present pose. */
export function gatherConstraints(world: World, contacts: i32): void {
  assert(contacts > 0 && contacts < 1 << 16, 'some of the sixteen contacts');
  let constraint = firstConstraint(world);
  let wall = 0;
  do {
    const corners = contacts & 15;
    if (corners) {
      const second = constraintAfter(constraint);
      const slide = constraintAfter(constraint, 2);
      makeConstraint(world, constraint, ctz(corners), wall, false);
      makeConstraint(world, second, lastOf(corners), wall, false);
      makeConstraint(world, slide, second.corner, wall + 1, true);
      couple(world, constraint, second);
      couple(world, second, slide);
      couple(world, slide, constraint);
      constraint = constraintAfter(constraint, 3);
    }
    wall++;
  } while ((contacts >>= 4));
}

/** Solves one wall's constraints with the other walls' impulses fixed. */
@inline function solveWall(world: World, first: Constraint): void {
  const second = constraintAfter(first);
  const slide = constraintAfter(first, 2);
  const friction = world.friction;
  const a = first.self;
  const b = first.link;
  const c = second.self;
  const determinant = a * c - b * b;
  const firstNeed = first.target - rateOf(world, first) + a * first.impulse + b * second.impulse;
  const secondNeed = second.target - rateOf(world, second) + b * first.impulse + c * second.impulse;
  // The inverse of the matrix of the corners that push: both, or else one of them.
  let inverseA = 0.0;
  let inverseB = 0.0;
  let inverseC = 0.0;
  const areDistinct = determinant > 1e-12 * a * c;
  if (areDistinct && c * firstNeed > b * secondNeed && a * secondNeed > b * firstNeed) {
    inverseA = c / determinant;
    inverseB = -b / determinant;
    inverseC = a / determinant;
  } else if (firstNeed > 0 && b * firstNeed >= a * secondNeed) inverseA = 1 / a;
  else if (secondNeed > 0) inverseC = 1 / c;
  push(world, first, inverseA * firstNeed + inverseB * secondNeed - first.impulse);
  push(world, second, inverseB * firstNeed + inverseC * secondNeed - second.impulse);
  if (friction == 0) return;

  // The corners' impulses follow the friction so as to keep their rates, which makes one sweep
  // exact for one wall.
  const firstLink = slide.link;
  const secondLink = second.link;
  const firstFollow = -inverseA * firstLink - inverseB * secondLink;
  const secondFollow = -inverseB * firstLink - inverseC * secondLink;
  const follow = firstFollow + secondFollow;
  const load = first.impulse + second.impulse - follow * slide.impulse;
  const slipPerImpulse = slide.self + firstFollow * firstLink + secondFollow * secondLink;
  let grip = slide.impulse + (slide.target - rateOf(world, slide)) / slipPerImpulse;
  if (abs(grip) > friction * (load + follow * grip)) {
    const signed = grip < 0 ? -friction : friction;
    grip = load > 0 ? (signed * load) / (1 - signed * follow) : 0;
  }
  // If that makes a corner pull, the next sweep lets it go.
  const change = grip - slide.impulse;
  push(world, first, firstFollow * change);
  push(world, second, secondFollow * change);
  push(world, slide, change);
}

/**
 * Finds impulses that bring each corner's rate to at least its target, and friction's as near to it
 * as Coulomb's law allows.
 */
export function solveConstraints(world: World): void {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let load = 0.0;
    world.pushed = 0;
    for (
      let constraint = firstConstraint(world);
      isConstraint(world, constraint);
      constraint = constraintAfter(constraint, 3)
    ) {
      solveWall(world, constraint);
      load = max(load, constraint.impulse + constraintAfter(constraint).impulse);
    }
    if (!(world.pushed > TOLERANCE * load)) return;
  }
}
