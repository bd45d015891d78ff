// Scenes whose bits are pinned. Browsers load this file as it is.

/**
 * Particles `spacing` apart that fill the box from `low` to `high`, where `isKept` lets them.
 * @type {(spacing: number, low: number[], high: number[], isKept?: (point: number[]) => boolean)
 *   => number[]}
 */
export function fill(spacing, low, high, isKept = () => true) {
  const counts = low.map((edge, axis) => Math.round((high[axis] - edge) / spacing));
  const position = [];
  for (let index = 0; index < counts.reduce((product, count) => product * count); index++) {
    const cells = [index, index / counts[0], index / (counts[0] * counts[1])];
    const point = low.map(
      (edge, axis) => edge + spacing * ((Math.floor(cells[axis]) % counts[axis]) + 0.5),
    );
    if (isKept(point)) position.push(...point);
  }
  return position;
}

/** A dam breaks on a post and a thin ramp, while a paddle comes the other way. */
export function dam({ CollisionMesh, Liquid }, pack, dim, { spacing = 0.05, ...options } = {}) {
  const point = (...parts) => parts.slice(0, dim);
  const ramp =
    dim === 2
      ? { position: [0.5, 0, 0.9, 0.2], segments: [0, 1] }
      : { position: [0.5, 0, 0, 0.5, 0, 0.3, 0.9, 0.2, 0.15], triangles: [0, 1, 2] };
  const paddle = { type: 'box', center: point(1, 0.3, 0.1), halfExtents: point(0.01, 0.2, 0.1) };
  const liquid = new Liquid(pack, {
    dim,
    spacing,
    position: fill(spacing, point(0, 0, 0), point(0.3, 0.4, 0.3)),
    gravity: point(0, -9.81, 0),
    bounds: { min: point(0, 0, 0), max: point(1.2, 2, 0.3) },
    obstacles: [
      { type: 'sphere', center: point(0.42, 0.05, 0.1), radius: 0.07 },
      { type: 'mesh', mesh: new CollisionMesh(pack, { dim, ...ramp }) },
      paddle,
    ],
    ...options,
  });
  function step() {
    paddle.center[0] -= 0.01;
    liquid.step(1 / 60);
  }
  return { liquid, paddle, step };
}

/** A ball, a jelly and a rope fall into a pool. */
export function pool({ Balls, gridMesh, Liquid, SoftBody, SpringNetwork, World }, pack) {
  const gravity = [0, -9.81];
  const systems = [
    new Balls(pack, {
      dim: 2,
      position: [0.15, 0.3],
      radius: 0.08,
      mass: 8,
      restitution: 0,
      gravity,
    }),
    new Liquid(pack, {
      dim: 2,
      spacing: 0.04,
      viscosity: 5,
      position: fill(0.04, [0, 0], [0.8, 0.2]),
      gravity,
      bounds: { min: [0, 0], max: [0.8, 2] },
    }),
    new SoftBody(pack, {
      ...gridMesh({ shape: [3, 3], min: [0.3, 0.22], max: [0.45, 0.37] }),
      youngsModulus: 2e4,
      poissonRatio: 0.35,
      density: 400,
      gravity,
    }),
    new SpringNetwork(pack, {
      dim: 2,
      position: [0.55, 0.23, 0.65, 0.24, 0.75, 0.23],
      springs: [0, 1, 1, 2],
      stiffness: Infinity,
      mass: 0.3,
      radius: 0.01,
      gravity,
    }),
  ];
  return new World(pack, { systems });
}

function runDam(carom, pack, dim, options, steps) {
  const { liquid, step } = dam(carom, pack, dim, options);
  for (let count = 0; count < steps; count++) step();
  const { position, normal } = liquid.surface();
  return [liquid.position, liquid.velocity, position, normal];
}

export const scenes = {
  'liquid: a dam in 2D, with enough particles for threads': {
    hash: '15bb0e38',
    run: (carom, pack) => runDam(carom, pack, 2, { spacing: 0.0038 }, 2),
  },
  'liquid: a dam of syrup in 3D': {
    hash: '5c9d7a0a',
    run: (carom, pack) => runDam(carom, pack, 3, { viscosity: 3 }, 20),
  },
  'liquid: a ball, a jelly and a rope in a pool': {
    hash: 'a9b3f8ef',
    run(carom, pack) {
      const world = pool(carom, pack);
      for (let step = 0; step < 15; step++) world.step(1 / 60);
      return world.systems.flatMap(({ position, velocity }) => [position, velocity]);
    },
  },
};
