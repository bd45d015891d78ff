// Scenes whose bits are pinned. Browsers load this file as it is.

const isOnRim = (index) => [index % 7, Math.floor(index / 7)].some((cell) => cell % 6 === 0);

/** Balls, a jelly and a rope that fall into a net. */
export function meeting(
  { Balls, boxMesh, clothMesh, SoftBody, SpringNetwork, World },
  pack,
  radius = 0.08,
) {
  const gravity = [0, -9.81, 0];
  const sheet = clothMesh({
    shape: [7, 7],
    origin: [-0.6, 0, -0.6],
    across: [1.2, 0, 0],
    down: [0, 0, 1.2],
    stretch: 800,
  });
  delete sheet.uv;
  const systems = [
    new SpringNetwork(pack, {
      ...sheet,
      mass: 0.02,
      radius: 0.01,
      friction: 0.5,
      drag: 0.02,
      pinned: [...Array(49).keys()].filter(isOnRim),
      gravity,
    }),
    new Balls(pack, {
      dim: 3,
      position: [-0.2, 0.1, 0, -0.19, 0.27, 0.02, 0.12, 0.35, 0.1],
      radius,
      mass: 0.5,
      restitution: 0.3,
      friction: 0.4,
      rollingFriction: radius > 0.07 ? 0.05 : 0,
      gravity,
      obstacles: [{ type: 'plane', point: [-0.3, 0, 0], normal: [1, 0, 0] }],
    }),
    new SoftBody(pack, {
      ...boxMesh({ shape: [3, 3, 3], min: [0, 0.03, 0], max: [0.2, 0.23, 0.2] }),
      youngsModulus: 2e4,
      poissonRatio: 0.35,
      density: 200,
      friction: 0.6,
      gravity,
    }),
    new SpringNetwork(pack, {
      dim: 3,
      position: [0, 1, 2, 3].flatMap((knot) => [0.05, 0.26, 0.1 * knot - 0.07]),
      springs: [0, 1, 1, 2, 2, 3],
      stiffness: Infinity,
      mass: 0.05,
      radius: 0.01,
      friction: 0.5,
      gravity,
    }),
  ];
  return new World(pack, { systems });
}

export const stateOf = (world) =>
  world.systems.flatMap(({ position, velocity }) => [position, velocity]);

export const scenes = {
  'world: balls, a jelly and a rope in a net': {
    hash: 'b84ab80b',
    run(carom, pack) {
      const world = meeting(carom, pack);
      for (let step = 0; step < 20; step++) world.step(1 / 60);
      return stateOf(world);
    },
  },
};
