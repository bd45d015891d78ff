// Twenty running characters of four capsules each, ten in a cape and ten in a skirt.
import { dot, itemOf, minus, scaled } from '../../../test/support/vectors.js';
import { SAMPLE_EVERY } from '../types.js';
import { mean } from './grains.js';
import { poseAt } from './runner.js';
import { edgeLength, freeEdges, gridMesh, lumpedMasses } from './sheets.js';

/** @import { Capsule, Character, WardrobeScene } from '../types.js' */
/**
 * A garment in its wearer's frame. Its first row is pinned.
 * @typedef {object} Pattern
 * @property {number} columns
 * @property {number} rows
 * @property {boolean} isTube
 * @property {(column: number, row: number) => number[]} pointAt
 */

const CHARACTERS = 20;
const DT = 1 / 60;
/** kg/m². */
const DENSITY = 0.4;
/** m/N. */
const SHEAR_COMPLIANCE = 0.1;

/** @type {Pattern} */
const CAPE = {
  columns: 14,
  rows: 28,
  isTube: false,
  pointAt: (column, row) => [
    (0.44 * column) / 13 - 0.22,
    1.5 - (1.1 * row) / 27,
    -0.18 - (0.1 * row) / 27,
  ],
};

/** @type {Pattern} */
const SKIRT = {
  columns: 24,
  rows: 12,
  isTube: true,
  pointAt(column, row) {
    const radius = 0.17 + 0.014 * row;
    const angle = (2 * Math.PI * column) / 24;
    return [radius * Math.cos(angle), 1 - 0.045 * row, radius * Math.sin(angle)];
  },
};

/** @type {(character: number, pattern: Pattern, first: number) => Character} */
function dress(character, pattern, first) {
  const { columns, rows } = pattern;
  const points = Array.from({ length: columns * rows }, (_, particle) =>
    pattern.pointAt(particle % columns, Math.floor(particle / columns)),
  );
  const positions = new Float32Array(3 * points.length);
  poseAt(character, 0).place(points, positions);

  const pinned = [...Array(columns).keys()];
  const mesh = gridMesh(pattern);
  const structural = freeEdges(mesh.structural, pinned);
  // The rows run downwards, so the triangles are turned over to face away from the body.
  const triangles = mesh.triangles.map(([a, b, c]) => [a, c, b]);
  const masses = lumpedMasses(points, triangles, DENSITY);
  return {
    first,
    pinPoints: points.slice(0, columns),
    poseAt: (time) => poseAt(character, time),
    structural,
    cloth: {
      count: points.length,
      positions,
      edges: [...structural, ...mesh.shear],
      compliance: [...structural.map(() => 0), ...mesh.shear.map(() => SHEAR_COMPLIANCE)],
      triangles,
      pinned,
      masses,
      mass: mean(masses),
      thickness: 0.016,
    },
  };
}

/**
 * Negative outside it.
 * @type {(point: number[], capsule: Capsule) => number}
 */
function depthInCapsule(point, { start, end, radius }) {
  const axis = minus(end, start);
  const offset = minus(point, start);
  const share = Math.min(1, Math.max(0, dot(offset, axis) / dot(axis, axis)));
  return radius - Math.hypot(...minus(offset, scaled(axis, share)));
}

/** @returns {WardrobeScene} */
export function build() {
  /** @type {Character[]} */
  const characters = [];
  let count = 0;
  for (let character = 0; character < CHARACTERS; character++) {
    characters.push(dress(character, character % 2 === 0 ? CAPE : SKIRT, count));
    count += characters[character].cloth.count;
  }
  /** @type {number[]} */
  const stretches = [];
  let samples = 0;
  let deepest = 0;
  let inside = 0;
  return {
    kind: 'wardrobe',
    stride: 3,
    count,
    dt: DT,
    steps: 240,
    gravity: -9.81,
    friction: 0.2,
    characters,
    sample(state) {
      samples++;
      for (const character of characters) {
        const { cloth, structural, first } = character;
        const particles = state.subarray(3 * first);
        for (const edge of structural) {
          const stretch = edgeLength(particles, edge) / edgeLength(cloth.positions, edge) - 1;
          stretches.push(Math.max(0, stretch));
        }
        const { capsules } = character.poseAt(samples * SAMPLE_EVERY * DT);
        for (let particle = 0; particle < cloth.count; particle++) {
          const point = itemOf(particles, particle, 3);
          const depth = Math.max(...capsules.map((capsule) => depthInCapsule(point, capsule)));
          deepest = Math.max(deepest, depth);
          if (depth > 0) inside++;
        }
      }
    },
    score(_state, _world, stepTimes) {
      const ascending = Float64Array.from(stretches).sort();
      return {
        'worst ms': Math.max(...stepTimes),
        'mean stretch %': 100 * mean(ascending),
        // The maximum can be one edge that a foot has caught, so this is the one to compare.
        'p99.9 stretch %': 100 * ascending[Math.floor(0.999 * ascending.length)],
        'max stretch %': 100 * ascending[ascending.length - 1],
        'in capsule mm': 1000 * deepest,
        'particles inside': inside / samples,
      };
    },
  };
}
