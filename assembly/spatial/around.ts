// Finds the spheres of one level that overlap a sphere of any size.
import { LANES, splat } from '../lanes/lanes';
import { floatAt } from '../lanes/lists';
import { Row, uniformRow } from '../lanes/rows';
import { cellAlong, Level, placeOf, SphereGrid, startOf } from './cells';
import { overlapBits } from './overlap';

@unmanaged export class Probe {
  center: Row;
  radius: f32;
  /** Called once for each sphere that overlaps it, by sorted index. */
  visit: (probe: usize, found: i32) => void;
}

/** Any line will do. */
const ANY_LINE = i32.MIN_VALUE;

/** Other lines of cells may share the run's place in the table, so a hit must be in line (y, z). */
@inline function probeRun(
  grid: SphereGrid,
  level: Level,
  probe: Probe,
  y: i32,
  z: i32,
  begin: i32,
  end: i32,
): void {
  for (let index = begin; index < end; index += LANES) {
    const center = probe.center;
    const touching = splat<Wide>(probe.radius) + load<Wide>(grid.radii + <usize>(4 * index));
    let bits = overlapBits<Wide>(
      grid.dim,
      grid.x,
      grid.y,
      grid.z,
      index,
      splat<Wide>(center.x),
      splat<Wide>(center.y),
      splat<Wide>(center.z),
      touching,
    );
    if (IS_WIDE) bits &= ~(-1 << min(end - index, LANES));
    while (bits != 0) {
      const found = IS_WIDE ? index + ctz(bits) : index;
      if (y == ANY_LINE || isInLine(grid, level, found, y, z))
        probe.visit(changetype<usize>(probe), found);
      bits &= bits - 1;
    }
  }
}

@inline function isInLine(grid: SphereGrid, level: Level, index: i32, y: i32, z: i32): bool {
  if (cellAlong(floatAt(grid.y, index) * level.scale.y) != y) return false;
  return grid.dim == 2 || cellAlong(floatAt(grid.z, index) * level.scale.z) == z;
}

export function probeLevel(grid: SphereGrid, level: Level, probe: Probe): void {
  // A little more, for rounding.
  const reach = uniformRow((probe.radius + level.mostRadius) * <f32>1.00001, grid.dim);
  const low = (probe.center - reach) * level.scale;
  const high = (probe.center + reach) * level.scale;
  const leastX = cellAlong(low.x);
  const leastY = cellAlong(low.y);
  const leastZ = cellAlong(low.z);
  const mostY = cellAlong(high.y);
  const mostZ = cellAlong(high.z);
  const width = cellAlong(high.x) - leastX + 1;
  const lines = <f64>(mostY - leastY + 1) * <f64>(mostZ - leastZ + 1);
  if (width > level.mask || lines * LINE_COST >= <f64>(level.end - level.begin)) {
    probeRun(grid, level, probe, ANY_LINE, 0, level.begin, level.end);
    return;
  }
  for (let z = leastZ; z <= mostZ; z++) {
    for (let y = leastY; y <= mostY; y++) {
      let place = placeOf(level, leastX, y, z);
      let stop = place + width;
      // A second turn takes the part of the run that wraps round the table.
      do {
        probeRun(grid, level, probe, y, z, startOf(grid, level, place), startOf(grid, level, stop));
        place = 0;
        stop -= level.mask + 1;
      } while (stop > 0);
    }
  }
}

/** Looking along a line of cells takes about as long as testing this many spheres. */
const LINE_COST: f64 = 12;

/** About how many tests of a sphere it costs to probe a level with this radius. */
export function probeCost(grid: SphereGrid, level: Level, radius: f32): f64 {
  const across = <f64>((radius + level.mostRadius) * level.scale.y) * 2 + 1;
  const lines = grid.dim == 3 ? across * across : across;
  return LINE_COST + min(lines * LINE_COST, <f64>(level.end - level.begin));
}
