// FLIP's transfers between particles and grid, with linear weights. A particle's stencil is a
// square of four samples in 2D, and two layers of such squares in 3D.

/** @import { Grid } from './plain-flip.js' */
/**
 * Each particle's lowest sample, and how far it is past that sample along each axis.
 * @typedef {{ corners: Int32Array, fractions: Float32Array }} Stencils
 */

/** The share of a particle's velocity that the grid's replaces in a substep. It damps noise. */
const PIC_SHARE = 0.05;
/** In cells: how near a particle may come to a wall. */
const CLEARANCE = 0.1;

/**
 * @param {Grid} grid
 * @param {Float32Array} x
 * @param {Float32Array} v
 * @param {number} gravity
 * @returns {{ toGrid: () => void, toParticles: () => void }}
 */
export function transfers({ dim, size, strides, isOpen, isWet, density, flow }, x, v, gravity) {
  const count = x.length / dim;
  const is3d = dim === 3;
  const row = strides[1];
  const layer = strides[2];
  const weights = new Float32Array(density.length);
  /** The flow as the particles gave it, before gravity and pressure. */
  const oldFlow = flow.map((faces) => faces.slice());
  /** @type {() => Stencils} */
  const makeStencils = () => ({
    corners: new Int32Array(count),
    fractions: new Float32Array(x.length),
  });
  const onFaces = flow.map(makeStencils);
  const onCenters = makeStencils();

  /**
   * Finds the stencils on the faces across `faceAxis`, or with -1 on the cells' centres.
   * @type {(out: Stencils, faceAxis: number) => void}
   */
  function locate({ corners, fractions }, faceAxis) {
    corners.fill(0);
    for (let axis = 0; axis < dim; axis++) {
      const shift = axis === faceAxis ? 0 : 0.5;
      // Just short of the last sample in the tank, so that no stencil reaches past it.
      const highest = size[axis] - (axis === faceAxis ? 1.001 : 2.001);
      const stride = strides[axis];
      for (let particle = 0, at = axis; particle < count; particle++, at += dim) {
        let place = x[at] - shift;
        if (place < 1) place = 1;
        else if (place > highest) place = highest;
        corners[particle] += (place | 0) * stride;
        fractions[at] = place - (place | 0);
      }
    }
  }

  /**
   * Sums the particles' weights into `mass`, and their velocities along `axis` into any `momentum`.
   * @param {Stencils} stencils
   * @param {Float32Array} mass
   * @param {Float32Array | null} momentum
   * @param {number} axis
   */
  function scatter({ corners, fractions }, mass, momentum, axis) {
    mass.fill(0);
    momentum?.fill(0);
    for (let particle = 0, at = 0; particle < count; particle++, at += dim) {
      const fractionX = fractions[at];
      const fractionY = fractions[at + 1];
      let layerWeight = is3d ? 1 - fractions[at + 2] : 1;
      let cell = corners[particle];
      for (let done = 0; done < dim - 1; done++) {
        const w11 = fractionX * fractionY * layerWeight;
        const w10 = fractionX * layerWeight - w11;
        const w01 = fractionY * layerWeight - w11;
        const w00 = layerWeight - w10 - w01 - w11;
        mass[cell] += w00;
        mass[cell + 1] += w10;
        mass[cell + row] += w01;
        mass[cell + row + 1] += w11;
        if (momentum) {
          const speed = v[at + axis];
          momentum[cell] += w00 * speed;
          momentum[cell + 1] += w10 * speed;
          momentum[cell + row] += w01 * speed;
          momentum[cell + row + 1] += w11 * speed;
        }
        cell += layer;
        layerWeight = 1 - layerWeight;
      }
    }
  }

  /**
   * Along one axis, gives the particles the change in the flow, and moves them with the flow.
   * @param {number} axis
   */
  function gatherAndMove(axis) {
    const { corners, fractions } = onFaces[axis];
    const now = flow[axis];
    const old = oldFlow[axis];
    const lowest = 1 + CLEARANCE;
    const highest = size[axis] - lowest;
    for (let particle = 0, at = 0; particle < count; particle++, at += dim) {
      const fractionX = fractions[at];
      const fractionY = fractions[at + 1];
      let layerWeight = is3d ? 1 - fractions[at + 2] : 1;
      let cell = corners[particle];
      let speed = 0;
      let oldSpeed = 0;
      for (let done = 0; done < dim - 1; done++) {
        const w11 = fractionX * fractionY * layerWeight;
        const w10 = fractionX * layerWeight - w11;
        const w01 = fractionY * layerWeight - w11;
        const w00 = layerWeight - w10 - w01 - w11;
        const above = cell + row;
        speed += w00 * now[cell] + w10 * now[cell + 1] + w01 * now[above] + w11 * now[above + 1];
        oldSpeed += w00 * old[cell] + w10 * old[cell + 1] + w01 * old[above] + w11 * old[above + 1];
        cell += layer;
        layerWeight = 1 - layerWeight;
      }
      v[at + axis] = speed + (1 - PIC_SHARE) * (v[at + axis] - oldSpeed);
      const moved = x[at + axis] + speed;
      x[at + axis] = moved < lowest ? lowest : moved > highest ? highest : moved;
    }
  }

  function markWetCells() {
    isWet.fill(0);
    for (let at = 0; at < x.length; at += dim)
      isWet[(x[at] | 0) + row * (x[at + 1] | 0) + (is3d ? layer * (x[at + 2] | 0) : 0)] = 1;
  }

  /**
   * Turns the momentum on the faces into velocity, adds gravity, and stops the flow through walls.
   * @param {number} axis
   */
  function finishFlow(axis) {
    const now = flow[axis];
    const old = oldFlow[axis];
    const stride = strides[axis];
    const gain = axis === 1 ? gravity : 0;
    for (let cell = stride; cell < now.length; cell++) {
      if (weights[cell] <= 0) continue;
      old[cell] = now[cell] / weights[cell];
      now[cell] = isOpen[cell] & isOpen[cell - stride] ? old[cell] + gain : 0;
    }
  }

  return {
    toGrid() {
      markWetCells();
      locate(onCenters, -1);
      scatter(onCenters, density, null, 0);
      for (let axis = 0; axis < dim; axis++) {
        locate(onFaces[axis], axis);
        scatter(onFaces[axis], weights, flow[axis], axis);
        finishFlow(axis);
      }
    },
    toParticles() {
      for (let axis = 0; axis < dim; axis++) gatherAndMove(axis);
    },
  };
}
