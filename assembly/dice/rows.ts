// Gradients of the constraints, and the joint solve for their impulses.
import { component, cornerComponent, normalX, normalY, poseOf, Vector } from './pose';
import { Part, World } from './world';

/**
 * One corner's motion against the outward normal of wall `facing`, whose gradient in q is (x, y,
 * dieArm, −x, −y, boxArm). A wall in contact has three rows: two corners (a lone one twice), then
 * friction, which is the same for both.
 */
@unmanaged export class Row {
  x: f64;
  y: f64;
  dieArm: f64;
  boxArm: f64;
  /**
   * ∇φᵀ M⁻¹ ∇ψ with itself, and with the next of its wall's three rows, the last one going round to
   * the first.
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

const ROW_BYTES: usize = 88;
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
@inline export function rateOf(world: World, row: Row): f64 {
  findRate(world, row);
  return world.result;
}

function findRate(world: World, row: Row): void {
  const die = world.die;
  const box = world.box;
  world.result =
    row.x * (die.vx - box.vx) +
    row.y * (die.vy - box.vy) +
    row.dieArm * die.spin +
    row.boxArm * box.spin;
}

/** Sets `a.link`. */
function couple(world: World, a: Row, b: Row): void {
  const die = world.die;
  const box = world.box;
  const turning =
    a.dieArm * b.dieArm * die.inverseInertia + a.boxArm * b.boxArm * box.inverseInertia;
  a.link = (a.x * b.x + a.y * b.y) * (die.inverseMass + box.inverseMass) + turning;
}

/** Adds λ to a row's impulse, so that the momentum jumps by λ·∇φ. */
@inline export function push(world: World, row: Row, impulse: f64): void {
  world.argument = impulse;
  applyImpulse(world, row);
}

function applyImpulse(world: World, row: Row): void {
  const die = world.die;
  const box = world.box;
  const impulse = world.argument;
  if (impulse == 0) return;
  row.impulse += impulse;
  world.pushed += abs(impulse);
  die.vx += impulse * row.x * die.inverseMass;
  die.vy += impulse * row.y * die.inverseMass;
  die.spin += impulse * row.dieArm * die.inverseInertia;
  box.vx -= impulse * row.x * box.inverseMass;
  box.vy -= impulse * row.y * box.inverseMass;
  box.spin += impulse * row.boxArm * box.inverseInertia;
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
  couple(world, row, row);
  row.self = row.link;
  row.impulse = 0;
  row.target = row.before = rateOf(world, row);
  world.rowsEnd = changetype<usize>(rowAfter(row));
}

/** Makes the rows for a set of contacts that is not empty, at the present pose. */
export function gatherRows(world: World, contacts: i32): void {
  let row = firstRow(world);
  let wall = 0;
  do {
    const corners = contacts & 15;
    if (corners) {
      const second = rowAfter(row);
      const slide = rowAfter(row, 2);
      makeRow(world, row, 31 - clz(corners & -corners), wall, false);
      makeRow(world, second, 31 - clz(corners), wall, false);
      makeRow(world, slide, second.corner, wall + 1, true);
      couple(world, row, second);
      couple(world, second, slide);
      couple(world, slide, row);
      row = rowAfter(row, 3);
    }
    wall++;
  } while ((contacts >>= 4));
}

/** Solves one wall's rows with the other walls' impulses fixed. */
@inline function solveWall(world: World, first: Row): void {
  const second = rowAfter(first);
  const slide = rowAfter(first, 2);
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
  if (
    determinant > 1e-12 * a * c &&
    c * firstNeed > b * secondNeed &&
    a * secondNeed > b * firstNeed
  ) {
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
  let grip =
    slide.impulse +
    (slide.target - rateOf(world, slide)) /
      (slide.self + firstFollow * firstLink + secondFollow * secondLink);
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
export function solveRows(world: World): void {
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    let load = 0.0;
    world.pushed = 0;
    for (let row = firstRow(world); isRow(world, row); row = rowAfter(row, 3)) {
      solveWall(world, row);
      load = max(load, row.impulse + rowAfter(row).impulse);
    }
    if (!(world.pushed > TOLERANCE * load)) return;
  }
}
