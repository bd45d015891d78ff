// Gradients of the constraints, and the joint solve for their impulses.
import { component, cornerComponent, normalX, normalY, poseOf, Vector } from './pose';
import { Part, World } from './world';

/**
 * One corner's motion against the outward normal of wall `facing`, whose gradient in q is (x, y, dieArm, −x, −y, boxArm).
 * A wall in contact has three rows: two corners (a lone one twice), then friction, which is the same for both.
 */
@unmanaged export class Row {
  x: f64;
  y: f64;
  dieArm: f64;
  boxArm: f64;
  impulse: f64;
  /** The rate before any impulse, and the one to reach. */
  before: f64;
  target: f64;
  corner: i32;
  facing: i32;
  isFriction: bool;
}

export const ROW_BYTES: usize = 72;
const MOST_SWEEPS = 64;
const TOLERANCE = 1e-7;

@inline export function firstRow(world: World): Row {
  return changetype<Row>(changetype<usize>(world) + Part.rows);
}

@inline export function rowAfter(row: Row, count: usize = 1): Row {
  return changetype<Row>(changetype<usize>(row) + count * ROW_BYTES);
}

@inline export function isRow(world: World, row: Row): bool {
  return changetype<usize>(row) < world.rowsEnd;
}

/** ∇φ·q̇ */
export function rateOf(world: World, row: Row): f64 {
  const die = world.die, box = world.box;
  return row.x * (die.vx - box.vx) + row.y * (die.vy - box.vy) + row.dieArm * die.spin + row.boxArm * box.spin;
}

/** ∇φᵀ M⁻¹ ∇ψ */
export function coupling(world: World, a: Row, b: Row): f64 {
  const die = world.die, box = world.box;
  return (a.x * b.x + a.y * b.y) * (die.inverseMass + box.inverseMass) + a.dieArm * b.dieArm * die.inverseInertia + a.boxArm * b.boxArm * box.inverseInertia;
}

/** Makes a row's impulse λ, so that the momentum has jumped by λ·∇φ in all. Returns the size of the change. */
export function setImpulse(world: World, row: Row, impulse: f64): f64 {
  const die = world.die, box = world.box, change = impulse - row.impulse;
  if (change == 0) return 0;
  row.impulse = impulse;
  die.vx += change * row.x * die.inverseMass;
  die.vy += change * row.y * die.inverseMass;
  die.spin += change * row.dieArm * die.inverseInertia;
  box.vx -= change * row.x * box.inverseMass;
  box.vy -= change * row.y * box.inverseMass;
  box.spin += change * row.boxArm * box.inverseInertia;
  return abs(change);
}

export function makeRow(world: World, row: Row, corner: i32, facing: i32, isFriction: bool): void {
  const pose = poseOf(world);
  row.corner = corner;
  row.facing = facing;
  row.isFriction = isFriction;
  row.x = -normalX(pose, facing);
  row.y = -normalY(pose, facing);
  row.dieArm = cornerComponent(pose, corner, facing + 1);
  row.boxArm = -row.dieArm - component(pose, Vector.centre, facing + 1);
  row.impulse = 0;
  row.target = row.before = rateOf(world, row);
  world.rowsEnd = changetype<usize>(rowAfter(row));
}

/** Makes the rows for a set of contacts that is not empty, at the present pose. */
export function gatherRows(world: World, contacts: i32): void {
  let row = firstRow(world), wall = 0;
  do {
    const corners = contacts & 15;
    if (corners) {
      makeRow(world, row, 31 - clz(corners & -corners), wall, false);
      makeRow(world, rowAfter(row), 31 - clz(corners), wall, false);
      makeRow(world, rowAfter(row, 2), 31 - clz(corners), wall + 1, true);
      row = rowAfter(row, 3);
    }
    wall++;
  } while ((contacts >>= 4));
}

/** Solves one wall's rows with the other walls' impulses fixed. Returns how much its impulses changed. */
@inline function solveWall(world: World, first: Row): f64 {
  const second = rowAfter(first), slide = rowAfter(first, 2), friction = world.friction;
  const a = coupling(world, first, first), b = coupling(world, first, second), c = coupling(world, second, second), determinant = a * c - b * b;
  const firstNeed = first.target - rateOf(world, first) + a * first.impulse + b * second.impulse;
  const secondNeed = second.target - rateOf(world, second) + b * first.impulse + c * second.impulse;
  // The inverse of the matrix of the corners that push: both, or else one of them.
  let inverseA = 0.0, inverseB = 0.0, inverseC = 0.0;
  if (determinant > 1e-12 * a * c && c * firstNeed > b * secondNeed && a * secondNeed > b * firstNeed) {
    inverseA = c / determinant;
    inverseB = -b / determinant;
    inverseC = a / determinant;
  } else if (firstNeed > 0 && b * firstNeed >= a * secondNeed) inverseA = 1 / a;
  else if (secondNeed > 0) inverseC = 1 / c;
  let change = setImpulse(world, first, inverseA * firstNeed + inverseB * secondNeed);
  change += setImpulse(world, second, inverseB * firstNeed + inverseC * secondNeed);
  if (friction == 0) return change;

  // The corners' impulses follow the friction so as to keep their rates, which makes one sweep exact for one wall.
  const firstLink = coupling(world, first, slide), secondLink = coupling(world, second, slide);
  const firstFollow = -inverseA * firstLink - inverseB * secondLink, secondFollow = -inverseB * firstLink - inverseC * secondLink;
  const follow = firstFollow + secondFollow, load = first.impulse + second.impulse - follow * slide.impulse;
  let grip = slide.impulse + (slide.target - rateOf(world, slide)) / (coupling(world, slide, slide) + firstFollow * firstLink + secondFollow * secondLink);
  if (abs(grip) > friction * (load + follow * grip)) {
    const signed = grip < 0 ? -friction : friction;
    grip = load > 0 ? (signed * load) / (1 - signed * follow) : 0;
  }
  // If that makes a corner pull, the next sweep lets it go.
  setImpulse(world, first, first.impulse + firstFollow * (grip - slide.impulse));
  setImpulse(world, second, second.impulse + secondFollow * (grip - slide.impulse));
  return change + setImpulse(world, slide, grip);
}

/** Finds impulses that bring each corner's rate to at least its target, and friction's as near to it as Coulomb's law allows. */
export function solveRows(world: World): void {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let change = 0.0, load = 0.0;
    for (let row = firstRow(world); isRow(world, row); row = rowAfter(row, 3)) {
      change += solveWall(world, row);
      load = max(load, row.impulse + rowAfter(row).impulse);
    }
    if (!(change > TOLERANCE * load)) return;
  }
}
