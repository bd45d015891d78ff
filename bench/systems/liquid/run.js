// Times Liquid on dams of several sizes and kinds: node bench/systems/liquid/run.js
import { createPack, Liquid } from 'carom';
import { fill } from '../../../test/systems/liquid/scenes.js';
import { rounded } from '../../support/format.js';

/** @import { LiquidOptions } from 'carom' */
/**
 * @typedef {{ dim: number, spacing: number, length?: number, isBox?: boolean, threads?: number }}
 * Dam
 */

const STEPS = 240;

/**
 * Columns of 2 × 4 m, one to every 9.6 m of the tank, which is 1.28 m wide in 3D.
 * @type {(dam: Dam, options?: Partial<LiquidOptions>) => Promise<Record<string, string | number>>}
 */
async function breakDam({ dim, spacing, length = 1, isBox = false, threads = 1 }, options = {}) {
  const pack = createPack({ threads });
  const [min, max] = [[0, 0, 0].slice(0, dim), [9.6 * length, 8, 1.28].slice(0, dim)];
  const halfExtents = max.map((side) => side / 2);
  const liquid = new Liquid(pack, {
    dim,
    spacing,
    position: fill(
      spacing,
      min,
      [max[0], 4, 1.28].slice(0, dim),
      (/** @type {number[]} */ [x]) => 9.6 - Math.abs((x % 19.2) - 9.6) < 2,
    ),
    gravity: [0, -9.81, 0].slice(0, dim),
    ...(isBox
      ? { obstacles: [{ type: 'box', center: halfExtents, halfExtents, inside: true }] }
      : { bounds: { min, max } }),
    ...options,
  });
  await pack.ready;
  let [stepping, drawing, substeps] = [0, 0, 0];
  for (let step = 0; step < STEPS; step++) {
    const start = performance.now();
    substeps += liquid.step(1 / 60).substeps;
    const middle = performance.now();
    liquid.surface();
    stepping += middle - start;
    drawing += performance.now() - middle;
  }
  const row = {
    particles: liquid.count,
    'ms a step': rounded(stepping / STEPS),
    substeps: rounded(substeps / STEPS),
    'surface ms': rounded(drawing / STEPS),
    MiB: rounded(pack.bytesInUse / 2 ** 20),
  };
  pack.dispose();
  return row;
}

for (const [dim, spacing] of [
  [2, 0.02],
  [3, 0.08],
]) {
  console.log(`\nA dam in ${dim}D.`);
  console.table({
    'in bounds': await breakDam({ dim, spacing }),
    coarse: await breakDam({ dim, spacing: spacing * (dim === 2 ? 4 : 2) }),
    'ten times as long': await breakDam({ dim, spacing, length: 10 }),
    'in a box': await breakDam({ dim, spacing, isBox: true }),
    'in a box, 2 threads': await breakDam({ dim, spacing, isBox: true, threads: 2 }),
    honey: await breakDam({ dim, spacing }, { viscosity: 10 }),
  });
}
