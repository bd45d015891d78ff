// Whole frames of other people's engines, with kernels and without.
import * as carom from 'carom';
import * as dropIns from 'carom/d3';
import { kernelAtoms, plainAtoms } from './atoms.js';
import { kernelJelly, plainJelly } from './jelly.js';
import { layout } from './layout.js';
import { race } from './race.js';
import { kernelWaves, peerWaves } from './waves.js';

const pack = carom.createPack({ backend: 'wasm' });

/** @type {Record<string, () => void>} */
const TABLES = {
  layout() {
    console.log("\nA tick of a graph layout, against d3's forces. Outcome: rms radius.");
    console.table(
      [
        [2, 5000],
        [2, 500],
        [2, 50],
        [3, 5000],
      ].map(([dim, nodes]) => ({
        dim,
        nodes,
        ...race(layout(dim, nodes), layout(dim, nodes, dropIns), 300, 0.05),
      })),
    );
  },
  atoms() {
    console.log('\nA step of a Lennard-Jones liquid, against plain JS. Outcome: energy an atom.');
    console.table(
      [10, 6, 16].map((cells) => ({
        atoms: 4 * cells ** 3,
        ...race(plainAtoms(cells), kernelAtoms(carom, pack, cells), 300, 1e-3),
      })),
    );
  },
  jelly() {
    console.log('\nA frame of an XPBD soft body, against plain JS. Outcome: mean height.');
    console.table(
      [
        [11, 200],
        [5, 2000],
        [21, 50],
      ].map(([side, frames]) => ({
        tetrahedra: 6 * (side - 1) ** 3,
        ...race(plainJelly(carom, side), kernelJelly(carom, pack, side), frames, 0.02),
      })),
    );
  },
  refit() {
    console.log('\nA refit and a ray, against three-mesh-bvh. Outcome: the sum of the distances.');
    console.table(
      [
        [158, 300],
        [22, 5000],
        [500, 60],
      ].map(([cells, frames]) => ({
        triangles: 2 * cells ** 2,
        ...race(peerWaves(cells), kernelWaves(carom, pack, cells), frames, 1e-5),
      })),
    );
  },
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TABLES))
  TABLES[name]();
