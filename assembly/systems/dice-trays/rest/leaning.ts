// A die can stop cocked, propped on a wall or on another die. Where leaning is not allowed, it is
// helped down in two stages, neither of which looks at its numbers.
//
// 1. Its whole island slips: it has no friction until the die lies flat. A wall can then only push,
//    so nothing stays propped unless it is jammed from two sides. No energy is added.
// 2. A die that is jammed is nudged: see nudge.ts.
import { absolute, LANES, largestLane, maximum, splat } from '../../../core/lanes/lanes';
import { norm, Row, square } from '../../../core/lanes/rows';
import { Body } from '../state/body';
import { DieStatus } from '../state/records';
import { bitOf, firstOf, withoutFirst, World } from '../state/world';
import { nudgeOneOf } from './nudge';

/** The cosine of 0.8°, a little inside the degree from which a die is reported as cocked. */
const LEVEL: f32 = 0.9999;
/** In √(gauge / gravity): half a second for a 16 mm cube. A die that slips for longer is jammed. */
const LONGEST_SLIP: f32 = 12;

/** The tray's axis that is nearest to gravity. */
function downOf(world: World): Row {
  const axes = world.tray.axes;
  const pull = axes.applyTransposed(world.batch.gravity);
  const sizes = absolute<Row>(pull);
  if (sizes.x >= sizes.y && sizes.x >= sizes.z) return pull.x < 0 ? -axes.x : axes.x;
  if (sizes.y >= sizes.z) return pull.y < 0 ? -axes.y : axes.y;
  return pull.z < 0 ? -axes.z : axes.z;
}

function liesFlat(world: World, die: Body): bool {
  const down = die.axes.applyTransposed(downOf(world));
  let facing = splat<Wide>(0);
  for (let first = 0; first < die.shape.faceCount; first += LANES) {
    facing = maximum<Wide>(facing, die.shape.faces(first).normal.along(down));
  }
  return largestLane<Wide>(facing) >= LEVEL;
}

@inline function longestSlipOf(world: World, die: Body): f32 {
  return LONGEST_SLIP * sqrt<f32>(die.gauge / norm(world.batch.gravity));
}

/** For a die that has been slipping: takes the island's friction away, unless that is over. */
export function slipOn(world: World, die: Body): void {
  die.isSlipping = die.slipTime < longestSlipOf(world, die) && !liesFlat(world, die);
  if (die.isSlipping) world.friction = 0;
}

export const enum Remedy {
  none,
  slip,
  nudge,
}

/** For an island that has stopped: sets its cocked dice moving again, if it can. */
export function remedyLeaning(world: World): Remedy {
  if (world.batch.allowsLeaning != 0 || square(world.batch.gravity) == 0) return Remedy.none;
  let jammed: u32 = 0;
  let isAnySlipping = false;
  for (let dice = world.island; dice != 0; dice = withoutFirst(dice)) {
    const die = firstOf(world, dice);
    const isCocked = !liesFlat(world, die);
    die.isSlipping = isCocked && die.slipTime < longestSlipOf(world, die);
    if (die.isSlipping) {
      die.status = DieStatus.supported;
      isAnySlipping = true;
    } else if (isCocked) jammed |= bitOf(die);
    else if (world.isTrayMoving) die.slipTime = 0;
  }
  if (isAnySlipping) return Remedy.slip;
  if (jammed == 0 || world.isTrayMoving) return Remedy.none;
  return nudgeOneOf(world, jammed, -downOf(world)) ? Remedy.nudge : Remedy.none;
}
