// Free flight, four coordinates at a time.
import { add, equal, keep, maximum, multiply, splat, subtract } from '../lanes/lanes';
import { acceleration, drift, kick } from '../verlet/law';

/**
 * Flies the coordinates whose values lie in [at, end), each for its own time in `times`.
 * A negative time is that of a sleeping world, which keeps its velocities.
 */
export function advance(at: usize, end: usize, planeBytes: usize, times: usize, gravity: usize): void {
  const half = splat<Wide>(0.5);
  for (; at < end; at += sizeof<Wide>(), times += sizeof<Wide>()) {
    // The planes, in the order of `DicePlane`.
    const rates = at + planeBytes, forces = rates + planeBytes, lows = forces + planeBytes, seen = lows + planeBytes, inverseMasses = seen + planeBytes;
    const value = load<Wide>(at), rate = load<Wide>(rates), signedTime = load<Wide>(times);
    const pull = acceleration<Wide>(load<Wide>(forces), load<Wide>(inverseMasses), load<Wide>(gravity + (at & (sizeof<Wide>() & 4))));
    const pullTime = maximum<Wide>(splat<Wide>(0), signedTime), time = add<Wide>(pullTime, subtract<Wide>(pullTime, signedTime));
    const low = keep<Wide>(equal<Wide>(value, load<Wide>(seen)), load<Wide>(lows)), boost = multiply<Wide>(pull, pullTime);
    const travel = drift<Wide>(low, kick<Wide>(rate, boost, half), time), next = add<Wide>(value, travel);
    store<Wide>(lows, subtract<Wide>(travel, subtract<Wide>(next, value)));
    store<Wide>(seen, next);
    store<Wide>(at, next);
    store<Wide>(rates, add<Wide>(rate, boost));
  }
}
