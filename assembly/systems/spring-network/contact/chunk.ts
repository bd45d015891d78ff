// Particles are measured against obstacles a chunk at a time. They are neighbours, so their box is
// small. Their fields lie in columns, like the probes', so four are compared at once.
import { everyAxis } from '../../../collision/obstacles/bounds';
import { isJoinable } from '../../../collision/obstacles/exits';
import { pivotOf } from '../../../collision/obstacles/motion';
import { PROBE_X, PROBE_Y, PROBE_Z } from '../../../collision/obstacles/probes';
import { ROUNDING } from '../../../collision/obstacles/surface';
import { Obstacle } from '../../../collision/obstacles/table';
import { largestOfFour } from '../../../core/lanes/fours';
import {
  absolute,
  lengthSquared,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { norm, Row, times, withoutW, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { particleIn, ParticleLayout } from '../particles';
import { Network } from '../records';
import { MESH_SKIN } from './corners';
import { ContactScratch, probeAt, scratchFor } from './scratch';

export const CHUNK = 64;

/** A `Chunk` is followed by the first slot of each group, and then by the columns. */
const SLOTS: usize = 128;
const COLUMNS: usize = 256;

/** Bytes from the first column. */
export const enum Column {
  velocityX = 0,
  velocityY = 256,
  velocityZ = 512,
  radius = 768,
  /** As the network's `edgeRadii` and `bulges`. */
  edgeRadius = 1024,
  bulge = 1280,
  /**
   * The least gap that it could end the substep with, whichever way it went, and the next least.
   */
  room = 1536,
  nextRoom = 1792,
  /** These are of the obstacle that leaves it the least room. Its index is a float. */
  obstacle = 2048,
  /** No more than the gap that it would end the substep with. */
  endGap = 2304,
  distance = 2560,
  normalX = 2816,
  normalY = 3072,
  normalZ = 3328,
  /** The obstacle that may reach its edges, or a `Nearby`. */
  nearby = 3584,
}

export const COLUMN_BYTES: usize = 4 * CHUNK;

export const enum Nearby {
  none = -1,
  several = -2,
}

@unmanaged export class Chunk {
  /** The box round the probes. */
  low: Row;
  high: Row;
  /** The largest of each, in four lanes. */
  squaredSpeeds: v128;
  radii: v128;
  bulges: v128;
  /** Of particles, in whole groups. */
  count: i32;

  /** The address of a particle's entry in the first column. */
  @inline rowAt(index: i32): usize {
    return changetype<usize>(this) + COLUMNS + ((<usize>index) << 2);
  }

  @inline slotAt(index: i32): i32 {
    return indexAt(changetype<usize>(this) + SLOTS, index >> 2) + (index & 3);
  }

  @inline get speed(): f32 {
    return sqrt<f32>(largestOfFour(this.squaredSpeeds));
  }

  /** Beyond this distance, an obstacle touches none of its particles or their edges. */
  reachOf(ridgeRadius: f32): f32 {
    return edgeReachOf<f32>(ridgeRadius, largestOfFour(this.radii), largestOfFour(this.bulges));
  }

  /** The same for any obstacle. */
  @inline get reach(): f32 {
    return this.reachOf(0);
  }

  /** A bound on the error of a distance, with room for a mesh's skin. */
  @inline get rounding(): f32 {
    const sizes = maximum<Row>(absolute<Row>(this.low), absolute<Row>(this.high));
    return <f32>4 * MESH_SKIN * ROUNDING * norm(sizes);
  }
}

export function openChunk(): Chunk {
  const chunk = scratchFor<Chunk>(ContactScratch.chunk);
  chunk.low = everyAxis(Infinity);
  chunk.high = everyAxis(-Infinity);
  chunk.squaredSpeeds = zeroRow();
  chunk.radii = zeroRow();
  chunk.bulges = zeroRow();
  chunk.count = 0;
  return chunk;
}

/** Adds the group that begins at `slot`, with its probes where it was `lead` seconds ago. */
@inline export function addGroup(network: Network, chunk: Chunk, slot: i32, lead: f32): void {
  const group = network.groupOf(slot);
  const probe = probeAt(chunk.count);
  const row = chunk.rowAt(chunk.count);
  const back = f32x4.splat(lead);
  const velocityA = particleIn(group, 0).velocity;
  const velocityB = particleIn(group, 1).velocity;
  const velocityC = particleIn(group, 2).velocity;
  const velocityD = particleIn(group, 3).velocity;
  const a = particleIn(group, 0).start + (particleIn(group, 0).shift - velocityA * back);
  const b = particleIn(group, 1).start + (particleIn(group, 1).shift - velocityB * back);
  const c = particleIn(group, 2).start + (particleIn(group, 2).shift - velocityC * back);
  const d = particleIn(group, 3).start + (particleIn(group, 3).shift - velocityD * back);
  store<v128>(probe, transposed(a, b, c, d, 0), PROBE_X);
  store<v128>(probe, transposed(a, b, c, d, 1), PROBE_Y);
  store<v128>(probe, transposed(a, b, c, d, 2), PROBE_Z);
  const x = transposed(velocityA, velocityB, velocityC, velocityD, 0);
  const y = transposed(velocityA, velocityB, velocityC, velocityD, 1);
  const z = transposed(velocityA, velocityB, velocityC, velocityD, 2);
  const radius = load<v128>(group, ParticleLayout.radius);
  const edgeRadius = load<v128>(network.edgeRadii + ((<usize>slot) << 2));
  const bulge = load<v128>(network.bulges + ((<usize>slot) << 2));
  store<v128>(row, x, Column.velocityX);
  store<v128>(row, y, Column.velocityY);
  store<v128>(row, z, Column.velocityZ);
  store<v128>(row, radius, Column.radius);
  store<v128>(row, edgeRadius, Column.edgeRadius);
  store<v128>(row, bulge, Column.bulge);
  store<v128>(row, f32x4.splat(Infinity), Column.room);
  store<v128>(row, f32x4.splat(Infinity), Column.nextRoom);
  store<v128>(row, f32x4.splat(<f32>Nearby.none), Column.nearby);
  chunk.low = withoutW(
    minimum<Row>(chunk.low, minimum<Row>(minimum<Row>(a, b), minimum<Row>(c, d))),
  );
  chunk.high = withoutW(
    maximum<Row>(chunk.high, maximum<Row>(maximum<Row>(a, b), maximum<Row>(c, d))),
  );
  chunk.squaredSpeeds = maximum<v128>(chunk.squaredSpeeds, lengthSquared(x, y, z));
  chunk.radii = maximum<v128>(chunk.radii, maximum<v128>(radius, edgeRadius));
  chunk.bulges = maximum<v128>(chunk.bulges, bulge);
  setIndex(changetype<usize>(chunk) + SLOTS, chunk.count >> 2, slot);
  chunk.count += 4;
}

/**
 * While a particle is farther than this from an obstacle, no point of an edge or a face that is
 * nearest to it touches one of the obstacle's ridges. Such a point is at most the root of `bulge`
 * away, at right angles to the ridge's normal.
 */
@inline export function edgeReachOf<T>(ridgeRadius: T, edgeRadius: T, bulge: T): T {
  const across = ridgeRadius + edgeRadius;
  return squareRoot<T>(across * across + bulge) - ridgeRadius;
}

/**
 * Whether all of an obstacle lies behind the tangent plane at its point that is nearest to a probe.
 */
@inline export function isConvex(obstacle: Obstacle): bool {
  return (obstacle.isPlain || isJoinable(obstacle)) && !obstacle.isConcave;
}

/** Where an obstacle's pivot is, so many seconds before the end of the step. */
@inline export function pivotBefore(obstacle: Obstacle, seconds: f32): Row {
  return pivotOf(obstacle, obstacle) - times(obstacle.velocity, seconds);
}

/** From a pivot to a row's probes, on one axis, which must be a constant. */
@inline export function armOn(axis: i32, probe: usize, pivot: Row): Wide {
  if (axis == 0) return load<Wide>(probe, PROBE_X) - splat<Wide>(pivot.x);
  if (axis == 1) return load<Wide>(probe, PROBE_Y) - splat<Wide>(pivot.y);
  return load<Wide>(probe, PROBE_Z) - splat<Wide>(pivot.z);
}

/** The velocity that a rigid obstacle would have at those probes, on one axis. */
@inline export function carriedOn(
  axis: i32,
  probe: usize,
  pivot: Row,
  velocity: Row,
  spin: Row,
): Wide {
  const x = armOn(0, probe, pivot);
  const y = armOn(1, probe, pivot);
  const z = armOn(2, probe, pivot);
  if (axis == 0) return splat<Wide>(velocity.x) + splat<Wide>(spin.y) * z - splat<Wide>(spin.z) * y;
  if (axis == 1) return splat<Wide>(velocity.y) + splat<Wide>(spin.z) * x - splat<Wide>(spin.x) * z;
  return splat<Wide>(velocity.z) + splat<Wide>(spin.x) * y - splat<Wide>(spin.y) * x;
}
