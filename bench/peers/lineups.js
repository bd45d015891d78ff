// Who runs each scene. A peer has the cheapest settings found that come near carom's accuracy,
// which is printed beside every time. Where its defaults are much cheaper and much less accurate,
// they have a row too.

/** @import { Options } from './types.js' */
/** @typedef {{ label: string, engine: string, options: Options }} Entry */

/** @type {(label: string, engine: string, options?: Options) => Entry} */
const entry = (label, engine, options = {}) => ({ label, engine, options });

const CAROM = entry('carom', 'carom');
const TWO_THREADS = entry('carom, 2 threads', 'carom', { threads: 2 });
/** @type {(substeps: number) => Entry[]} Cloth is compared at equal stretch, then as it comes. */
const clothRows = (substeps) => [
  entry(`carom, ${substeps} substeps`, 'carom', { substeps }),
  entry('carom, the same on 2 threads', 'carom', { substeps, threads: 2 }),
  entry('carom, defaults', 'carom'),
];
const BOX2D = entry('Box2D v3', 'box2d');
const JOLT = entry('Jolt', 'jolt');
const RAPIER = entry('Rapier', 'rapier');
const PLAIN = entry('plain JS', 'plain');

/**
 * carom on one thread comes first.
 * @type {Record<string, Entry[]>}
 */
export const LINEUPS = {
  pit3d: [CAROM, TWO_THREADS, entry('Jolt, 1 mm slop', 'jolt', { slop: 0.001 })],
  drum2d: [
    CAROM,
    TWO_THREADS,
    entry('Box2D v3, stiff, 2 × 8 substeps', 'box2d', {
      scale: 10,
      split: 2,
      substeps: 8,
      hertz: 120,
    }),
    entry('Box2D v3, defaults', 'box2d'),
  ],
  terrain: [CAROM, TWO_THREADS, entry('Havok', 'havok')],
  garment: [
    ...clothRows(27),
    entry('Jolt, 40 substeps, tethers', 'jolt', { substeps: 40, tethers: 2 }),
    entry('Jolt, 10 substeps, tethers', 'jolt', { substeps: 10, tethers: 2 }),
  ],
  drape: [
    ...clothRows(12),
    entry('plain JS, 15 substeps', 'plain', { substeps: 15 }),
    entry('Rapier', 'rapier', { unit: 0.4 }),
  ],
  dice3d: [
    CAROM,
    TWO_THREADS,
    entry('Jolt, 4 steps, sleeping', 'jolt', {
      scale: 50,
      split: 4,
      slop: 0.002,
      margin: 0.3,
      sleep: true,
    }),
  ],
  hammock: [
    CAROM,
    entry('Jolt, 8 × 12 substeps', 'jolt', { split: 8, substeps: 12, slop: 0.001, iterations: 2 }),
  ],
  wardrobe: [
    entry('carom, 10 substeps', 'carom', { substeps: 10 }),
    entry('carom, defaults', 'carom'),
    entry('Jolt, 3 × 6 substeps, tethers', 'jolt', { split: 3, substeps: 6, tethers: 1 }),
  ],
  jellies: [CAROM, entry('plain JS, 10 substeps', 'plain', { substeps: 10, middles: true })],
  dam2d: [CAROM, entry('plain JS FLIP, 2 substeps', 'plain', { substeps: 2, sweeps: 20 })],
  dam3d: [CAROM, entry('plain JS FLIP, 2 substeps', 'plain', { substeps: 2, sweeps: 15 })],
  gas2d: [CAROM, TWO_THREADS, BOX2D, RAPIER, PLAIN],
  gas3d: [CAROM, TWO_THREADS, JOLT, RAPIER, PLAIN],
  pile2d: [CAROM, TWO_THREADS, BOX2D, RAPIER],
  cloth: [
    ...clothRows(8),
    entry('Jolt, 10 substeps, tethers', 'jolt', { substeps: 10, tethers: 1 }),
    RAPIER,
    entry('plain JS, 10 substeps', 'plain', { substeps: 10 }),
  ],
  beam: [
    CAROM,
    TWO_THREADS,
    entry('Rapier FEM', 'rapier'),
    entry('Rapier, constraints', 'rapier', { fem: false }),
  ],
  dice: [CAROM, BOX2D, RAPIER],
  cradle: [CAROM, BOX2D, RAPIER, entry('Jolt', 'jolt', { dim: 3 })],
};
