import { lesser } from '../../../core/lanes/lanes';
import { inner, Row } from '../../../core/lanes/rows';
import { Sizes, threadScratch } from '../../../core/pack/memory';
import { Manifold, MANIFOLD_BYTES, Point, POINT_BYTES } from '../search/manifold';
import { Body, BODY_BYTES } from './body';
import { TrayBatch, TrayRecord, TraySizes } from './records';
import { MISSED_LANDING } from './tolerances';

// One tray while it is stepped. It lives in the thread's scratch.

/** A plane that is fixed to one die of a pair, the base, and has all of that die behind it. */
@unmanaged export class Separation {
  normal: Row;
  /** From the base's centre. */
  distance: f32;
  /** To the nearest corner of the other die. */
  gap: f32;
  base: Body;
  die: Body;
}

@unmanaged export class World {
  halfExtents: Row;
  /** Where the tray's centre was when the step began. */
  origin: Row;
  /** The time of the current visit, and the length of the step. */
  now: f64;
  end: f64;
  /** When the step began, in the caller's step. Only that of a chosen roll may not be 0. */
  start: f32;
  batch: TrayBatch;
  record: TrayRecord;
  trayIndex: i32;
  dieCount: i32;
  /** A bit for each die of the island that is being visited. */
  island: u32;
  /** A bit for each body that moves with the tray: a fixed piece, or a die that is kept. */
  fixed: u32;
  endManifold: Manifold;
  endPoint: Point;
  /** Visits and solves of a manifold, in the current slice of the step. */
  work: i32;
  /** What a visit moves the clock on by at least. It grows with the work. */
  leastSpan: f32;
  /** The island's number of manifolds, by which its tolerances are multiplied. */
  looseness: f32;
  /** The solver's, in its current sweep. */
  largestChange: f32;
  /** Coulomb's coefficient, or 0 while a die of the island slips. */
  friction: f32;
  /** In radii: the arm at which friction resists a turn on one corner. */
  bluntness: f32;
  /** The smallest of the island's. */
  gauge: f32;
  /** In gauges: a point that is nearer takes part in an impact. */
  touchingGap: f32;
  /** A point that is slower than this, and no further off than `heldGap` gauges, is held. */
  stillSpeed: f32;
  heldGap: f32;
  /** A bound on the acceleration with which the island's corners are drawn to a surface. */
  pull: f32;
  /**
   * What gave the separation that was found last: the base's best face, and the pair of edges if
   * that was better. If not, `baseEdge` is −1.
   */
  face: i32;
  baseEdge: i32;
  dieEdge: i32;
  /** Whether the manifold that was solved last would stay as it is if it were solved again. */
  isManifoldExact: bool;
  isTrayMoving: bool;
  listsImpacts: bool;
  /** Whether a die may have been left deep in a wall. */
  isDisturbed: bool;
  /** Whether a solve, a contact or the time of a landing was given up in this step. */
  hasGivenUp: bool;

  @inline get tray(): Body {
    return changetype<Body>(changetype<usize>(this) + TRAY_AT);
  }

  @inline die(index: i32): Body {
    return changetype<Body>(changetype<usize>(this) + DICE_AT + <usize>index * BODY_BYTES);
  }

  @inline separationOf(a: Body, b: Body): Separation {
    const later = max(a.index, b.index);
    const pair = ((later * (later - 1)) >> 1) + min(a.index, b.index);
    return changetype<Separation>(
      changetype<usize>(this) + SEPARATIONS_AT + <usize>pair * offsetof<Separation>(),
    );
  }

  @inline get firstManifold(): Manifold {
    return changetype<Manifold>(changetype<usize>(this) + MANIFOLDS_AT);
  }

  @inline get firstPoint(): Point {
    return changetype<Point>(changetype<usize>(this) + POINTS_AT);
  }

  /** Room for what one function needs while it runs. */
  @inline get workspace(): usize {
    return changetype<usize>(this) + WORKSPACE_AT;
  }
}

/**
 * A heap of 32 dice has about 100 manifolds. Beyond these, dice are only kept apart by moving them.
 */
const MOST_MANIFOLDS: usize = 176;
const MOST_POINTS: usize = 640;
const MOST_PAIRS: usize = (TraySizes.mostDice * (TraySizes.mostDice - 1)) / 2;

const TRAY_AT: usize = (offsetof<World>() + 15) & ~15;
const DICE_AT: usize = TRAY_AT + BODY_BYTES;
const WORKSPACE_AT: usize = DICE_AT + BODY_BYTES * TraySizes.mostDice;
/** Two polygons of twice `mostCorners` rows. */
export const WORKSPACE_BYTES: usize = 4 * TraySizes.mostCorners * 16;
const SEPARATIONS_AT: usize = WORKSPACE_AT + WORKSPACE_BYTES;
const MANIFOLDS_AT: usize = SEPARATIONS_AT + MOST_PAIRS * offsetof<Separation>();
/** One manifold more than can be kept, so that there is always one to fill. */
const POINTS_AT: usize = MANIFOLDS_AT + (MOST_MANIFOLDS + 1) * MANIFOLD_BYTES;
const WORLD_BYTES: usize = POINTS_AT + MOST_POINTS * POINT_BYTES;

@inline export function currentWorld(): World {
  if (WORLD_BYTES > <usize>Sizes.threadScratch) ERROR('A tray must fit in the scratch');
  return changetype<World>(threadScratch);
}

/** Begins a manifold, to which points are then added. It counts once it is closed. */
@inline export function openManifold(
  world: World,
  die: Body,
  base: Body,
  wall: i32,
  normal: Row,
): Manifold {
  const manifold = world.endManifold;
  manifold.normal = normal;
  manifold.die = die;
  manifold.base = base;
  manifold.wall = wall;
  manifold.gauge = lesser(die.gauge, base.gauge);
  manifold.radius = lesser(die.radius, base.radius);
  manifold.firstPoint = world.endPoint;
  return manifold;
}

@inline export function rateAt(manifold: Manifold, position: Row): f32 {
  return inner(
    manifold.normal,
    manifold.die.velocityAt(position) - manifold.base.velocityAt(position),
  );
}

@inline export function addPoint(
  world: World,
  manifold: Manifold,
  position: Row,
  gap: f32,
): void {
  const point = world.endPoint;
  if (changetype<usize>(point) == changetype<usize>(world) + WORLD_BYTES) {
    world.hasGivenUp = true;
    return;
  }
  point.position = position;
  point.gap = gap;
  point.rate = rateAt(manifold, position);
  world.endPoint = point.next;
}

/** Keeps the manifold if it has any points, and says so. */
@inline export function closeManifold(world: World, manifold: Manifold): bool {
  if (world.endPoint == manifold.firstPoint) return false;
  if (changetype<usize>(manifold.next) == changetype<usize>(world.firstPoint)) {
    world.hasGivenUp = true;
    return false;
  }
  manifold.endPoint = world.endPoint;
  world.endManifold = manifold.next;
  return true;
}

/** Notes that a die was moved out of an overlap, by this many gauges. */
@inline export function disturb(world: World, distance: f32): void {
  assert(
    distance < MISSED_LANDING || world.now == 0 || world.isDisturbed || world.hasGivenUp,
    'the look ahead has missed no landing',
  );
  world.isDisturbed = true;
}

/** The set of all the tray's dice and fixed pieces. It must have some. */
@inline export function everyBody(world: World): u32 {
  return u32.MAX_VALUE >>> (32 - world.dieCount);
}

/** The lowest member of a set of dice that is not empty. */
@inline export function firstOf(world: World, dice: u32): Body {
  return world.die(<i32>ctz(dice));
}

@inline export function withoutFirst(dice: u32): u32 {
  return dice & (dice - 1);
}

@inline export function bitOf(die: Body): u32 {
  return (<u32>1) << die.index;
}
