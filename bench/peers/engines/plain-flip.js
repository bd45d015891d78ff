// Liquid as a developer might write it: FLIP on a staggered grid whose cells are two spacings wide.
// It knows no solid but the tank. Inside, lengths are in cells and times in substeps.
import { projector } from './plain-flip-pressure.js';
import { transfers } from './plain-flip-transfer.js';

/** @import { LiquidScene, Options, ParticleWorld } from '../types.js' */
/**
 * The tank's cells, in a border of solid ones. A cell's number is also that of its low faces.
 * @typedef {object} Grid
 * @property {number} dim
 * @property {Int32Array} size Cells along each axis.
 * @property {Int32Array} strides From a cell to the next, along each axis.
 * @property {Uint8Array} isOpen 1 for a cell that is not solid.
 * @property {Uint8Array} isRed 1 for every other cell, as on a chessboard.
 * @property {Uint8Array} isWet 1 for a cell with a particle in it.
 * @property {Float32Array} density In particles a cell.
 * @property {Float32Array[]} flow For each axis, the velocity through the faces across it.
 */

/** @type {(half: number[], cellWidth: number) => Grid} */
function makeGrid(half, cellWidth) {
  const size = Int32Array.from(half, (extent) => Math.round((2 * extent) / cellWidth) + 2);
  const strides = Int32Array.of(1, size[0], size[0] * size[1]);
  const cells = size.reduce((a, b) => a * b);
  const isOpen = new Uint8Array(cells);
  const isRed = new Uint8Array(cells);
  for (let cell = 0; cell < cells; cell++) {
    const place = half.map((_, axis) => Math.floor(cell / strides[axis]) % size[axis]);
    isOpen[cell] = Number(place.every((index, axis) => index > 0 && index < size[axis] - 1));
    isRed[cell] = place.reduce((a, b) => a + b) % 2;
  }
  return {
    dim: half.length,
    size,
    strides,
    isOpen,
    isRed,
    isWet: new Uint8Array(cells),
    density: new Float32Array(cells),
    flow: half.map(() => new Float32Array(cells)),
  };
}

/** @type {(library: null, scene: LiquidScene, options: Options) => ParticleWorld} */
export function liquid(_, scene, { substeps = 4, sweeps = 30 }) {
  const { dim, half, dt } = scene;
  const cellWidth = 2 * scene.spacing;
  const gravity = (scene.gravity * (dt / substeps) ** 2) / cellWidth;
  const grid = makeGrid(half, cellWidth);
  const x = scene.positions.map((value, at) => 1 + (value + half[at % dim]) / cellWidth);
  const v = new Float32Array(x.length);
  const { toGrid, toParticles } = transfers(grid, x, v, gravity);
  const project = projector(grid, sweeps);
  return {
    step() {
      for (let done = 0; done < substeps; done++) {
        toGrid();
        project();
        toParticles();
      }
    },
    read(out) {
      for (let axis = 0; axis < dim; axis++) {
        for (let at = axis; at < x.length; at += dim)
          out[at] = (x[at] - 1) * cellWidth - half[axis];
      }
    },
    velocity: () => v.map((speed) => (speed * cellWidth * substeps) / dt),
  };
}
