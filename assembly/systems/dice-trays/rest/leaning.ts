// Friction can prop a die against a wall or another die for good. Where leaning is not allowed, a
// die that would fall asleep so loses its friction until it lies flat.
import { absolute, LANES, largestLane, maximum, splat } from '../../../core/lanes/lanes';
import { norm, Row } from '../../../core/lanes/rows';
import { Body } from '../state/body';
import { World } from '../state/world';

/** The cosine of 0.8°, a little inside the degree from which a die is reported as cocked. */
const LEVEL: f32 = 0.9999;
/** In √(gauge / gravity). A die that is wedged, as in a heap, gets its friction back after this. */
const LONGEST_SLIP: f32 = 30;

/** The tray's axis that is nearest to gravity. */
function downOf(world: World): Row {
  const axes = world.tray.axes;
  const pull = axes.applyTransposed(world.batch.gravity);
  const sizes = absolute<Row>(pull);
  if (sizes.x >= sizes.y && sizes.x >= sizes.z) return pull.x < 0 ? -axes.x : axes.x;
  if (sizes.y >= sizes.z) return pull.y < 0 ? -axes.y : axes.y;
  return pull.z < 0 ? -axes.z : axes.z;
}

export function shouldSlip(world: World, die: Body): bool {
  if (!(die.slipTime < LONGEST_SLIP * sqrt<f32>(die.gauge / norm(world.batch.gravity))))
    return false;
  const down = die.axes.applyTransposed(downOf(world));
  let facing = splat<Wide>(0);
  for (let first = 0; first < die.shape.faceCount; first += LANES) {
    facing = maximum<Wide>(facing, die.shape.faces(first).normal.along(down));
  }
  return largestLane<Wide>(facing) < LEVEL;
}
