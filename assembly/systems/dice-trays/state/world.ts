// One tray while it is stepped. It lives in the thread's scratch.
import { inner, Row } from '../../../core/lanes/rows';
import { Sizes, threadScratch } from '../../../core/pack/memory';
import { Patch, PATCH_BYTES, Point, POINT_BYTES } from '../search/manifold';
import { Body, BODY_BYTES } from './body';
import { TrayBatch, TrayRecord, TraySizes } from './records';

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
  batch: TrayBatch;
  record: TrayRecord;
  trayIndex: i32;
  dieCount: i32;
  /** A bit for each die of the island that is being visited. */
  island: u32;
  endPatch: Patch;
  endPoint: Point;
  /** Visits and solves of a patch, in the current slice of the step. */
  work: i32;
  /** What a visit moves the clock on by at least. It grows with the work. */
  leastSpan: f32;
  /** The island's number of patches, by which its tolerances are multiplied. */
  looseness: f32;
  /** The solver's, in its current sweep. */
  largestChange: f32;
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
  /** Whether the patch that was solved last would stay as it is if it were solved again. */
  isPatchExact: bool;
  isTrayMoving: bool;
  listsImpacts: bool;
  /** Whether a die may have been left deep in a wall. */
  isDisturbed: bool;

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

  @inline get firstPatch(): Patch {
    return changetype<Patch>(changetype<usize>(this) + PATCHES_AT);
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
 * A heap of 32 dice has about 100 patches. Beyond these, dice are only kept apart by moving them.
 */
const MOST_PATCHES: usize = 176;
const MOST_POINTS: usize = 640;
const MOST_PAIRS: usize = (TraySizes.mostDice * (TraySizes.mostDice - 1)) / 2;

const TRAY_AT: usize = (offsetof<World>() + 15) & ~15;
const DICE_AT: usize = TRAY_AT + BODY_BYTES;
const WORKSPACE_AT: usize = DICE_AT + BODY_BYTES * TraySizes.mostDice;
/** Two polygons of twice `mostCorners` rows. */
export const WORKSPACE_BYTES: usize = 4 * TraySizes.mostCorners * 16;
const SEPARATIONS_AT: usize = WORKSPACE_AT + WORKSPACE_BYTES;
const PATCHES_AT: usize = SEPARATIONS_AT + MOST_PAIRS * offsetof<Separation>();
/** One patch more than can be kept, so that there is always one to fill. */
const POINTS_AT: usize = PATCHES_AT + (MOST_PATCHES + 1) * PATCH_BYTES;
const WORLD_BYTES: usize = POINTS_AT + MOST_POINTS * POINT_BYTES;

@inline export function currentWorld(): World {
  if (WORLD_BYTES > <usize>Sizes.threadScratch) ERROR('A tray must fit in the scratch');
  return changetype<World>(threadScratch);
}

/** Begins a patch, to which points are then added. It counts once it is closed. */
@inline export function openPatch(
  world: World,
  die: Body,
  base: Body,
  wall: i32,
  normal: Row,
): Patch {
  const patch = world.endPatch;
  patch.normal = normal;
  patch.die = die;
  patch.base = base;
  patch.wall = wall;
  patch.gauge = die.gauge < base.gauge ? die.gauge : base.gauge;
  patch.firstPoint = world.endPoint;
  return patch;
}

@inline export function rateAt(patch: Patch, position: Row): f32 {
  return inner(patch.normal, patch.die.velocityAt(position) - patch.base.velocityAt(position));
}

@inline export function addPoint(world: World, patch: Patch, position: Row, gap: f32): void {
  const point = world.endPoint;
  if (changetype<usize>(point) == changetype<usize>(world) + WORLD_BYTES) return;
  point.position = position;
  point.gap = gap;
  point.rate = rateAt(patch, position);
  world.endPoint = point.next;
}

/** Keeps the patch if it has any points, and says so. */
@inline export function closePatch(world: World, patch: Patch): bool {
  const hasRoom =
    changetype<usize>(patch) < changetype<usize>(world.firstPatch) + MOST_PATCHES * PATCH_BYTES;
  if (world.endPoint == patch.firstPoint || !hasRoom) return false;
  patch.endPoint = world.endPoint;
  world.endPatch = patch.next;
  return true;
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
