// A 64 × 64 cloth dropped edge first on to a floor, where it folds on itself.
import { DoubleSide, Ray } from 'three';
import { mean } from './grains.js';
import { along, edgeLength, edgesOf, gridMesh, stretchMeter } from './sheets.js';
import { treeOf } from './tree.js';

/** Particles along a side. */
const SIDE = 64;
const PITCH = 0.016;
/** m/N. */
const SHEAR_COMPLIANCE = 0.1;

/**
 * Counts the pairs of an edge and a triangle, with no corner in common, that pass through each
 * other.
 * @type {(positions: Float32Array, triangles: number[][]) => number}
 */
function countCrossings(positions, triangles) {
  const tree = treeOf({ positions, triangles: Uint32Array.from(triangles.flat()) });
  const ray = new Ray();
  let count = 0;
  for (const edge of edgesOf(triangles)) {
    ray.origin.fromArray(positions, 3 * edge[0]);
    ray.direction
      .fromArray(positions, 3 * edge[1])
      .sub(ray.origin)
      .normalize();
    for (const { face } of tree.raycast(ray, DoubleSide, 0, edgeLength(positions, edge))) {
      if (face && ![face.a, face.b, face.c].some((corner) => edge.includes(corner))) count++;
    }
  }
  return count;
}

/** @returns {import('../types.js').ClothScene} */
export function build() {
  const positions = new Float32Array(3 * SIDE * SIDE);
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const here = row * SIDE + column;
      const x = (column - (SIDE - 1) / 2) * PITCH;
      const up = row * PITCH;
      // Slanted ripples start the folds.
      positions.set([x, 0.1 + up, 0.02 * Math.sin(20 * up + 2 * x)], 3 * here);
    }
  }
  const { structural, shear, triangles } = gridMesh({ columns: SIDE, rows: SIDE });
  const stretch = stretchMeter(positions, structural);
  let crossings = 0;
  return {
    kind: 'cloth',
    stride: 3,
    count: SIDE * SIDE,
    dt: 1 / 60,
    steps: 120,
    gravity: -9.81,
    positions,
    edges: [...structural, ...shear],
    compliance: [...structural.map(() => 0), ...shear.map(() => SHEAR_COMPLIANCE)],
    triangles,
    pinned: [],
    mass: 5e-5,
    thickness: 0.007,
    friction: 0.5,
    selfCollision: true,
    sample(state) {
      stretch.sample(state);
      crossings += countCrossings(state, triangles);
    },
    score: (state) => ({
      crossings,
      'at end': countCrossings(state, triangles),
      ...stretch.score(state),
      'mean y mm': 1000 * mean(along(state, 1)),
      'z span m': Math.max(...along(state, 2)) - Math.min(...along(state, 2)),
    }),
  };
}
