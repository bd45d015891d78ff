// 5,000 rough spheres rolling down a bumpy bowl of 49,928 static triangles.
import { Vector3 } from 'three';
import { seeded } from '../../../test/support/random.js';
import { GRAIN_SETTINGS, grains, mean, overlaps, rmsSpeed } from './grains.js';
import { treeOf } from './tree.js';

/** @import { BallScene, TriangleMesh } from '../types.js' */

/** Vertices along a side. */
const SIDE = 159;
const HALF = 18;

/** @type {(x: number, z: number) => number} */
const heightAt = (x, z) => 0.015 * (x * x + z * z) + 0.05 * Math.sin(3 * x) * Math.sin(2.6 * z);

/**
 * Its triangles face up. The vertices are jittered sideways, so it is no height field.
 * @returns {TriangleMesh}
 */
function bowl() {
  const random = seeded(11);
  /** @type {(place: number) => number} */
  function coordinateOf(place) {
    const isOnRim = place === 0 || place === SIDE - 1;
    const jittered = place + (isOnRim ? 0 : 0.2) * random(-1, 1);
    return HALF * ((2 * jittered) / (SIDE - 1) - 1);
  }
  const positions = new Float32Array(3 * SIDE * SIDE);
  const triangles = [];
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const vertex = row * SIDE + column;
      const x = coordinateOf(column);
      const z = coordinateOf(row);
      positions.set([x, heightAt(x, z), z], 3 * vertex);
      if (column === SIDE - 1 || row === SIDE - 1) continue;
      triangles.push(vertex, vertex + SIDE, vertex + 1);
      triangles.push(vertex + 1, vertex + SIDE, vertex + SIDE + 1);
    }
  }
  return { positions, triangles: Uint32Array.from(triangles) };
}

/** @returns {BallScene} */
export function build() {
  const mesh = bowl();
  const tree = treeOf(mesh);
  const layout = {
    seed: 12,
    counts: [71, 1, 71],
    pitch: 0.3,
    jitter: 0.02,
    half: [10.65, 0.15, 10.65],
    rmsSpeed: 0,
  };
  const bodies = grains(5000, 0.1, layout);
  for (const { position } of bodies) position[1] += heightAt(position[0], position[2]) + 0.2;

  // A ball that is lost counts in neither the sinking nor the height.
  const records = bodies.map(({ radius }, index) => ({ index, radius, sunk: 0, fate: 'kept' }));
  /** @type {(fate: string) => typeof records} */
  const whose = (fate) => records.filter((record) => record.fate === fate);
  return {
    ...GRAIN_SETTINGS,
    dim: 3,
    stride: 3,
    count: bodies.length,
    steps: 300,
    walls: [],
    mesh,
    bodies,
    sample(state) {
      for (const record of whose('kept')) {
        const center = new Vector3().fromArray(state, 3 * record.index);
        const isOverBowl = Math.max(Math.abs(center.x), Math.abs(center.z)) <= HALF;
        const nearest = isOverBowl && tree.closestPointToPoint(center);
        if (!nearest) {
          record.fate = 'over rim';
          continue;
        }
        const height = Math.sign(center.y - nearest.point.y) * nearest.distance;
        record.sunk = Math.max(record.sunk, 1 - height / record.radius);
        if (height < -record.radius) record.fate = 'fell through';
      }
    },
    score: (state, world) => ({
      'sunk/r': Math.max(...whose('kept').map(({ sunk }) => sunk)),
      'fell through': whose('fell through').length,
      'over rim': whose('over rim').length,
      'mean y': mean(whose('kept').map(({ index }) => state[3 * index + 1])),
      'rms m/s': rmsSpeed(world),
      'overlap/r': overlaps(state, bodies).worst,
    }),
  };
}
