// What it costs to build a network, to pin a particle and to cut a spring, on an irregular mesh of
// rods that is numbered at random. Run it after a build.
import { clothMesh, createPack, meshSprings, SpringNetwork } from 'carom';
import { seeded } from '../../../test/support/random.js';

/** @type {(action: () => unknown) => number} */
function timeOf(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** @type {(action: (turn: number) => unknown) => number} */
const bestOf = (action) => Math.min(...[1, 2, 3, 4, 5].map((turn) => timeOf(() => action(turn))));

/** @param {number} side */
function measure(side) {
  const random = seeded(1);
  const grid = clothMesh({ shape: [side, side] });
  const keys = Array.from({ length: side * side }, () => random());
  const numbers = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  const position = new Float32Array(grid.position.length);
  grid.position.forEach((value, entry) => {
    position[3 * numbers[Math.floor(entry / 3)] + (entry % 3)] = value + random(-0.3, 0.3) / side;
  });
  const springs = meshSprings({
    triangles: grid.triangles.map((corner) => numbers[corner]),
    stretch: Infinity,
  });
  const pack = createPack();
  const options = { dim: 3, position, ...springs, mass: 1, pinned: [numbers[0]], substeps: 1 };
  const start = performance.now();
  const network = new SpringNetwork(pack, options);
  const setUp = performance.now() - start;
  const step = bestOf(() => network.step(1 / 60));
  const pin = bestOf((turn) => (network.pin(turn), network.step(1 / 60)));
  const cut = bestOf((turn) => (network.cut(turn), network.step(1 / 60)));
  const row = {
    particles: network.count,
    'set-up ms': Math.round(setUp),
    'ms more after pin': +(pin - step).toFixed(1),
    'ms more after cut': +(cut - step).toFixed(1),
    bytesInUse: pack.bytesInUse,
  };
  pack.dispose();
  return row;
}

console.table([100, 316].map(measure));
