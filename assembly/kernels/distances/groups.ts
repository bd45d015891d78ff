// Distance constraints by a schedule, for the WASM back end. It gives the bits of `projectSingly`.
import {
  both,
  choose,
  drop,
  keep,
  lengthSquared,
  less,
  lessOrEqual,
  maskBits,
  splat,
} from '../../core/lanes/lanes';
import { transposed } from '../../core/lanes/transpose';
import { cornerAt, groupBytes, valuesOfGroup } from '../constraints/schedule';
import { shortestWay } from '../spatial/period';
import { DistancesCall, limited, totalWeight } from './call';
import { COINCIDENT, excessOf } from './law';

/** Writes back the rows of one end of a group, from a lane for each constraint. */
@inline function writeEnd(
  rows: usize,
  group: usize,
  end: i32,
  x: v128,
  y: v128,
  z: v128,
  inverseMass: v128,
): void {
  v128.store(cornerAt(rows, group, end, 0), transposed(x, y, z, inverseMass, 0));
  v128.store(cornerAt(rows, group, end, 1), transposed(x, y, z, inverseMass, 1));
  v128.store(cornerAt(rows, group, end, 2), transposed(x, y, z, inverseMass, 2));
  v128.store(cornerAt(rows, group, end, 3), transposed(x, y, z, inverseMass, 3));
}

@inline function projectGroup(
  call: DistancesCall,
  wraps: bool,
  rows: usize,
  group: usize,
): void {
  const wanted = valuesOfGroup(call.restLength, group);
  const strength = valuesOfGroup(call.strength, group);
  const compliance = valuesOfGroup(call.compliance, group);
  const a0 = v128.load(cornerAt(rows, group, 0, 0));
  const a1 = v128.load(cornerAt(rows, group, 0, 1));
  const a2 = v128.load(cornerAt(rows, group, 0, 2));
  const a3 = v128.load(cornerAt(rows, group, 0, 3));
  const ax = transposed(a0, a1, a2, a3, 0);
  const ay = transposed(a0, a1, a2, a3, 1);
  const az = transposed(a0, a1, a2, a3, 2);
  const inverseA = transposed(a0, a1, a2, a3, 3);
  const b0 = v128.load(cornerAt(rows, group, 1, 0));
  const b1 = v128.load(cornerAt(rows, group, 1, 1));
  const b2 = v128.load(cornerAt(rows, group, 1, 2));
  const b3 = v128.load(cornerAt(rows, group, 1, 3));
  const bx = transposed(b0, b1, b2, b3, 0);
  const by = transposed(b0, b1, b2, b3, 1);
  const bz = transposed(b0, b1, b2, b3, 2);
  const inverseB = transposed(b0, b1, b2, b3, 3);

  let dx = bx - ax;
  let dy = by - ay;
  let dz = bz - az;
  if (wraps) {
    dx = shortestWay(dx, splat<v128>(call.period.x), splat<v128>(call.inversePeriod.x));
    dy = shortestWay(dy, splat<v128>(call.period.y), splat<v128>(call.inversePeriod.y));
    dz = shortestWay(dz, splat<v128>(call.period.z), splat<v128>(call.inversePeriod.z));
  }
  const squared = lengthSquared(dx, dy, dz);
  const total = totalWeight(call, inverseA, inverseB, compliance);
  const shareA = strength * (inverseA / total);
  const shareB = strength * (inverseB / total);
  let excess = limited(call, excessOf(squared, wanted));
  let moveA = excess * shareA;
  let moveB = excess * shareB;

  const isSound = less(squared + wanted + shareA, splat<v128>(Infinity));
  const areApart = lessOrEqual(splat<v128>(COINCIDENT), squared);
  if (maskBits(both(isSound, areApart)) != 15) {
    const isOneParticle = i32x4.eq(v128.load(group, 16), v128.load(group, 32));
    const moves = drop(isOneParticle, isSound);
    dx = keep(moves, choose(areApart, dx, splat<v128>(1)));
    dy = keep(both(moves, areApart), dy);
    dz = keep(both(moves, areApart), dz);
    excess = choose(areApart, excess, limited(call, -wanted));
    // Adding −0, like taking away +0, changes no bit.
    moveA = choose(moves, excess * shareA, -splat<v128>(0));
    moveB = keep(moves, excess * shareB);
  }
  writeEnd(rows, group, 0, ax + dx * moveA, ay + dy * moveA, az + dz * moveA, inverseA);
  writeEnd(rows, group, 1, bx - dx * moveB, by - dy * moveB, bz - dz * moveB, inverseB);
}

export function projectGroups(context: usize, group: usize, end: usize): void {
  const call = changetype<DistancesCall>(context);
  const wraps = call.wraps != 0;
  const rows = call.rows;
  for (; group < end; group += groupBytes(2)) projectGroup(call, wraps, rows, group);
}
