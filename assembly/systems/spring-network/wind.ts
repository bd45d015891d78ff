// Air presses on each triangle as on a flat plate: along its normal, by ½·density·area·speed times
// the speed across it. That is drag when it faces the wind, and mostly lift when it is nearly edge
// on.
import { maximum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { cross, inner, norm, Row, times, withoutW, zeroRow } from '../../core/lanes/rows';
import { parallelFor, Task } from '../../core/threads/team';
import { withW } from './particles';
import { Network, NetworkPart, Patch } from './records';

/** Skin friction on both sides, as a share of the plate's drag. It is what draws a flag out. */
const SKIN: f32 = 0.02;

@inline function sailAt(network: Network, triangle: i32): usize {
  return network.sails + ((<usize>triangle) << 4);
}

/** A triangle's sail is its normal times the root of its area, and has its area in w. */
function setSails(context: usize, begin: i32, end: i32): void {
  const part = changetype<NetworkPart>(context);
  const network = part.network;
  const first = part.firstTriangle;
  for (let triangle = first + begin; triangle < first + end; triangle++) {
    const a = network.particleAt(network.cornerOf(triangle, 0));
    const b = network.particleAt(network.cornerOf(triangle, 1));
    const c = network.particleAt(network.cornerOf(triangle, 2));
    const toB = b.start - a.start + (b.shift - a.shift);
    const toC = c.start - a.start + (c.shift - a.shift);
    const normal = cross(toB, toC);
    const area = norm(normal) / 2;
    let sail = zeroRow();
    if (area > 0 && !network.isTorn(triangle))
      sail = withW(times(normal, <f32>0.5 / sqrt<f32>(area)), area);
    store<Row>(sailAt(network, triangle), sail);
  }
}

/** Sails follow the triangles at every substep: kept for a whole step, they flutter in a gale. */
export function trimSails(part: NetworkPart): void {
  const task: Task = setSails;
  parallelFor(task, changetype<usize>(part), part.endTriangle - part.firstTriangle, 16, 2048);
}

/** Each particle takes a third of each of its triangles, at its own velocity. */
export function blow(part: NetworkPart, tile: Patch, time: f32): void {
  const network = part.network;
  const forEachArea = (network.airDensity * time) / 6;
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const particle = network.particleAt(slot);
    const flow = withoutW(network.wind - particle.velocity);
    let pressure = zeroRow();
    let sails = zeroRow();
    const end = indexAt(network.fanStarts, slot + 1);
    for (let at = indexAt(network.fanStarts, slot); at < end; at++) {
      const sail = load<Row>(sailAt(network, indexAt(network.fans, at)));
      pressure += times(sail, inner(sail, flow));
      sails += sail;
    }
    const area = sails.w;
    const push = times(withoutW(pressure), <f32>1 - SKIN) + times(flow, SKIN * area);
    const rate = forEachArea * norm(flow) * particle.inverseMass;
    // Air too strong for the substep brings the particle to its own speed, and not past it.
    particle.velocity += times(push, rate / maximum<f32>(1, rate * area));
  }
}
