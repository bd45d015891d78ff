// Scenes whose bits are pinned for every host, back end and thread count. Browsers load this file
// as it is.
import { seeded } from '../../support/random.js';

const RUBBER = { youngsModulus: 1e6, poissonRatio: 0.4, density: 1000 };
const FIRST_ORDER = { material: 'simkit', order: 1, surfaceContact: false };
const leftEnd = ({ position, dim }) =>
  Array.from({ length: position.length / dim }, (_, vertex) => vertex).filter(
    (vertex) => position[dim * vertex] === 0,
  );

function run(body, steps, before) {
  for (let step = 0; step < steps; step++) {
    before?.(step);
    body.step(1 / 60);
  }
  const state = [
    body.position.slice(),
    body.velocity.slice(),
    Float64Array.from(Object.values(body.energy())),
  ];
  body.dispose();
  return state;
}

function runTwoJellies({ boxMesh, SoftBody }, pack, solver) {
  // Enough elements and vertices to be shared among threads.
  const lower = boxMesh({ shape: [9, 3, 9], max: [0.8, 0.2, 0.8] });
  const upper = boxMesh({ shape: [7, 4, 7], min: [0.13, 0.21, 0.07], max: [0.6, 0.45, 0.6] });
  const first = lower.position.length / 3;
  const pebble = { type: 'sphere', center: [0.45, -0.04, 0.35], radius: 0.03, kinematic: true };
  const body = new SoftBody(pack, {
    dim: 3,
    position: [...lower.position, ...upper.position],
    elements: [...lower.elements, ...upper.elements.map((vertex) => vertex + first)],
    ...RUBBER,
    damping: 0.002,
    friction: 0.5,
    solver,
    selfCollision: true,
    gravity: [1, -9.81, 0],
    obstacles: [{ type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }, pebble],
  });
  return run(body, 4, () => (pebble.center[1] += 0.005));
}

export const scenes = {
  'soft body: a ball in a hanging sheet': {
    hash: 'cff4afcd',
    run({ gridMesh, SoftBody }, pack) {
      const mesh = gridMesh({ shape: [9, 7] });
      const ball = { type: 'sphere', center: [0.6, -0.3], radius: 0.25 };
      const body = new SoftBody(pack, {
        ...mesh,
        ...RUBBER,
        gravity: [0, -9.81],
        pinned: leftEnd(mesh),
        pinStiffness: 1e7,
        ...FIRST_ORDER,
        obstacles: [ball],
      });
      return run(body, 20, (step) => (ball.center[1] = 0.02 * step - 0.3));
    },
  },
  'soft body: a scrambled cube on a slope': {
    hash: '7249c9d3',
    run({ boxMesh, SoftBody }, pack) {
      const random = seeded(1);
      const obstacles = [{ type: 'plane', point: [0, 0, 0], normal: [0.2, 1, 0.1] }];
      const body = new SoftBody(pack, {
        ...boxMesh({ shape: [4, 4, 3] }),
        ...RUBBER,
        ...FIRST_ORDER,
        gravity: [0, -9.81, 0],
        obstacles,
      });
      body.position.set(body.position.map((value) => value + random(-0.4, 0.4)));
      return run(body, 10);
    },
  },
  'soft body: a cantilever shared among threads': {
    hash: '52b0cc01',
    run({ boxMesh, SoftBody }, pack) {
      const mesh = boxMesh({ shape: [41, 5, 5], max: [4, 0.4, 0.4] });
      return run(
        new SoftBody(pack, {
          ...mesh,
          ...RUBBER,
          ...FIRST_ORDER,
          gravity: [0, -9.81, 0],
          pinned: leftEnd(mesh),
        }),
        2,
      );
    },
  },
  'soft body: two jellies with every option': {
    hash: 'a554bb75',
    run: (carom, pack) => runTwoJellies(carom, pack, 'implicit'),
  },
  'soft body: the same in explicit substeps': {
    hash: '44da7d4b',
    run: (carom, pack) => runTwoJellies(carom, pack, 'explicit'),
  },
  'soft body: a cube with a coarse grid': {
    hash: '543cfc86',
    run({ boxMesh, SoftBody }, pack) {
      const mesh = boxMesh({ shape: [14, 14, 14] });
      return run(
        new SoftBody(pack, {
          ...mesh,
          ...RUBBER,
          ...FIRST_ORDER,
          gravity: [0, -9.81, 0],
          pinned: leftEnd(mesh),
        }),
        1,
      );
    },
  },
};

/**
 * A small block that stands on a floor. Once it has settled, its positions and its energy stay as
 * they are.
 */
export const soak = {
  dt: 1 / 60,
  build: ({ gridMesh, SoftBody }, pack) =>
    new SoftBody(pack, {
      ...gridMesh({ shape: [4, 4] }),
      ...RUBBER,
      damping: 0.01,
      gravity: [0, -9.81],
      pinned: [0],
      obstacles: [{ type: 'plane', point: [0, 0], normal: [0, 1] }],
    }),
};
