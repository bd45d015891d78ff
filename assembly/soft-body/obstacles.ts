// The contact part of the objective.
import { contactEnergy, contactSlope, contactWeight } from '../contact/law';
import { maximum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { measure } from '../obstacles/distance';
import { listMeasured } from '../obstacles/near';
import { obstacleAt, ObstacleRecord, Shape } from '../obstacles/obstacle';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_X, PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { addTo } from '../pack/operand';
import { Solid, Vector, vectorOf, VERTEX } from './body';

const LIST: usize = PROBES_BYTES;
/**
 * Three columns: from each probe to its vertex. Far from the origin, rounding alone makes this a
 * large part of a depth.
 */
const LEFT_OVER: usize = LIST + COLUMN;
/** A word for each probe, so that a vertex inside two obstacles is counted once. */
const COUNTED: usize = LEFT_OVER + 3 * COLUMN;
/**
 * In m/s²: the most that k times a contact's lever may be, so that a resting depth of about g/k
 * stays above its rounding.
 */
const MOST_LEVERED: f32 = 1e8;

/**
 * With `none` the gradient is added to. Otherwise `Vector.keptContact` is: k·m·nnᵀ, or that and the
 * curvature of spheres.
 */
export const enum ContactBlocks {
  none,
  flat,
  curved,
}

/** Returns a bound on how far a probe is from its vertex. */
function stageProbes(body: Solid, begin: i32, end: i32): f32 {
  let most: f32 = 0;
  const origin = vectorOf(body, Vector.origin);
  const fine = vectorOf(body, Vector.fine);
  const move = vectorOf(body, Vector.move);
  for (let axis: usize = 0; axis < 3; axis++) {
    for (
      let at = <usize>begin * VERTEX + 4 * axis, probe = threadScratch + axis * COLUMN;
      at < <usize>end * VERTEX;
      at += VERTEX, probe += 4
    ) {
      const point = load<f32>(origin + at) + load<f32>(vectorOf(body, body.probed) + at);
      const leftOver = load<f32>(origin + at) - point + load<f32>(move + at) + load<f32>(fine + at);
      store<f32>(probe, point, PROBE_X);
      store<f32>(probe, leftOver, LEFT_OVER);
      most = maximum<f32>(most, abs(leftOver));
    }
  }
  memory.fill(threadScratch + COUNTED, 0, COLUMN);
  return 2 * most;
}

function touch(
  body: Solid,
  obstacle: ObstacleRecord,
  vertex: i32,
  probe: usize,
  blocks: ContactBlocks,
): void {
  const dim = <usize>body.dim;
  const offset = <usize>vertex * VERTEX;
  // A depth is rounded like the distance to the obstacle's own point, the lever, which may be far
  // larger.
  let distance = load<f32>(probe, PROBE_DISTANCE);
  let lever: f32 = 0;
  for (
    let column = probe, center = changetype<usize>(obstacle);
    column < probe + dim * COLUMN;
    column += COLUMN, center += 4
  ) {
    const normal = load<f32>(column, PROBE_NORMAL_X);
    distance += normal * load<f32>(column, LEFT_OVER);
    lever += abs(
      normal * (load<f32>(column, PROBE_X) - load<f32>(center, offsetof<ObstacleRecord>('x'))),
    );
  }
  const mass = load<f32>(body.mass + 4 * indexAt(body.order, vertex));
  if (!(distance < 0 && mass > 0)) return;
  const stiffness = min(body.contactStiffness, MOST_LEVERED / lever);
  const weight = contactWeight<f32>(stiffness, mass, distance);
  const slope = contactSlope<f32>(weight, distance);
  body.contactEnergy += <f64>contactEnergy<f32>(weight, distance);
  body.contactDepth = max(body.contactDepth, -distance);
  body.contactVertices += 1 - load<i32>(probe, COUNTED);
  store<i32>(probe, 1, COUNTED);
  if (load<f32>(vectorOf(body, Vector.weight) + offset) == 0 || weight == 0) return;
  const fromCenter = obstacle.radius + obstacle.side * distance;
  const bend =
    blocks == ContactBlocks.curved && obstacle.shape == Shape.sphere && fromCenter > 0
      ? (obstacle.side * slope) / fromCenter
      : 0;
  let isKept = false;
  for (let axis: usize = 0; axis < dim; axis++) {
    const normal = load<f32>(probe + axis * COLUMN, PROBE_NORMAL_X);
    const column = vectorOf(body, Vector.keptContact + <i32>axis) + offset;
    if (blocks == ContactBlocks.none)
      addTo(vectorOf(body, Vector.gradient) + offset + 4 * axis, slope * normal);
    for (let row: usize = 0; row < dim && blocks != ContactBlocks.none; row++) {
      addTo(
        column + 4 * row,
        (weight - bend) * (normal * load<f32>(probe + row * COLUMN, PROBE_NORMAL_X)) +
          (row == axis ? bend : 0),
      );
    }
    if (load<f32>(column + 4 * axis) != 0) isKept = true;
  }
  body.contactNoise = max(body.contactNoise, <f32>1e-7 * lever);
  body.magnitude -= <f64>(slope * (lever / 16 - distance));
  body.contacts++;
  body.keptContacts += <i32>isKept;
}

/** Sums up the contact at `Vector.move`, and adds its gradient or its Hessian. */
export function softBodyContact(body: Solid, blocks: ContactBlocks): void {
  const probes = threadScratch;
  body.contactEnergy = 0;
  body.contactDepth = body.contactNoise = 0;
  body.contactVertices = body.contacts = body.keptContacts = 0;
  for (let begin = 0; begin < body.count && body.obstacleCount > 0; begin += BLOCK) {
    const count = min(BLOCK, body.count - begin);
    const margin = stageProbes(body, begin, begin + count);
    for (let index = 0; index < body.obstacleCount; index++) {
      measure(obstacleAt(index), probes, count);
      for (
        let entry = 0, near = listMeasured(probes + LIST, probes, 0, count, margin);
        entry < near;
        entry++
      ) {
        const probe = indexAt(probes + LIST, entry);
        touch(body, obstacleAt(index), begin + probe, probes + 4 * probe, blocks);
      }
    }
  }
}
