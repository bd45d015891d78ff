// FLIP's pressure projection, by red-black over-relaxation that starts from the last pressure.

/** @import { Grid } from './plain-flip.js' */

const RELAXATION = 1.8;
/** The share of a cell's density error that a substep removes. Without it the volume drifts. */
const DRIFT_CORRECTION = 0.2;

/**
 * Returns a function that takes the divergence out of the grid's flow.
 * @type {(grid: Grid, sweeps: number) => () => void}
 */
export function projector({ dim, strides, isOpen, isRed, isWet, density, flow }, sweeps) {
  const cells = density.length;
  const is3d = dim === 3;
  const row = strides[1];
  const layer = strides[2];
  const restDensity = 2 ** dim;
  const pressure = new Float32Array(cells);
  /** The right-hand side of each cell's Poisson equation. */
  const source = new Float32Array(cells);
  /** The relaxation over that equation's diagonal. */
  const gain = new Float32Array(cells);
  /** The red ones, then the black. */
  const wetCells = new Int32Array(cells);

  /**
   * Lists the wet cells and sets up their equations.
   * @returns {number} How many there are.
   */
  function assemble() {
    let reds = 0;
    let firstBlack = cells;
    for (let cell = 0; cell < cells; cell++) {
      if (!isWet[cell]) {
        pressure[cell] = 0;
        continue;
      }
      let divergence = 0;
      let openSides = 0;
      let isSubmerged = true;
      for (let axis = 0; axis < dim; axis++) {
        const low = cell - strides[axis];
        const high = cell + strides[axis];
        divergence += flow[axis][high] - flow[axis][cell];
        openSides += isOpen[low] + isOpen[high];
        isSubmerged &&= isWet[low] === isOpen[low] && isWet[high] === isOpen[high];
      }
      // A cell at the surface is rightly part empty.
      const excess = density[cell] / restDensity - 1;
      source[cell] = (isSubmerged || excess > 0 ? DRIFT_CORRECTION * excess : 0) - divergence;
      gain[cell] = RELAXATION / openSides;
      wetCells[isRed[cell] ? reds++ : --firstBlack] = cell;
    }
    wetCells.copyWithin(reds, firstBlack);
    return reds + cells - firstBlack;
  }

  /** @param {number} wetCount */
  function relax(wetCount) {
    for (let entry = 0; entry < wetCount; entry++) {
      const cell = wetCells[entry];
      const inLayer =
        pressure[cell - 1] + pressure[cell + 1] + pressure[cell - row] + pressure[cell + row];
      const around = inLayer + (is3d ? pressure[cell - layer] + pressure[cell + layer] : 0);
      pressure[cell] = (1 - RELAXATION) * pressure[cell] + gain[cell] * (source[cell] + around);
    }
  }

  /** @type {(axis: number, wetCount: number) => void} */
  function subtractGradient(axis, wetCount) {
    const faces = flow[axis];
    const stride = strides[axis];
    for (let entry = 0; entry < wetCount; entry++) {
      const cell = wetCells[entry];
      faces[cell] -= isOpen[cell - stride] * pressure[cell];
      faces[cell + stride] += isOpen[cell + stride] * pressure[cell];
    }
  }

  return () => {
    const wetCount = assemble();
    for (let sweep = 0; sweep < sweeps; sweep++) relax(wetCount);
    for (let axis = 0; axis < dim; axis++) subtractGradient(axis, wetCount);
  };
}
