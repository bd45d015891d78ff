// The systems whose snapshots of format version 2 are stored, each with most of its options in use.
// A stored snapshot opens only in these very options, so they never change.
import { Balls, DiceBoxes, DiceTrays, Liquid, SoftBody, SpringNetwork } from 'carom';

const DOWN = [0, -9.81, 0];
const floor = () => ({ type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] });
const crate = () => ({
  type: 'box',
  center: [0, -0.1, 0],
  halfExtents: [0.1, 0.12, 0.1],
  mass: 50,
});
const CORNER = [0, 0, 0, 0.25, 0, 0, 0, 0.25, 0, 0, 0, 0.25];
const raised = (points, height) => points.map((at, index) => (index % 3 === 1 ? at + height : at));
const SQUARE = [0, 0, 0, 0.25, 0, 0, 0, 0, 0.25, 0.25, 0, 0.25];
const SQUARE_EDGES = [0, 1, 0, 2, 1, 3, 2, 3, 1, 2];

/** By subject. `state` lists the live arrays, and `hash` is theirs when the snapshot was taken. */
export const STORED = {
  balls: {
    build: (pack) =>
      new Balls(pack, {
        dim: 3,
        position: [0, 0.125, 0, 0.01, 0.33, 0, 1, 0.1, 0, 1.2, 0.1, 0.01],
        velocity: [0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
        radius: 0.1,
        mass: [1, 2, 3, 4],
        restitution: 0.2,
        friction: 0.5,
        spin: true,
        rollingFriction: 0.05,
        spinFriction: 0.001,
        group: [1, 1, 2, 2],
        gravity: DOWN,
        capacity: 6,
        obstacles: [
          floor(),
          crate(),
          { type: 'sphere', center: [1.2, 0, 0], radius: 0.5, sensor: true },
        ],
      }),
    state: (balls) => [balls.position, balls.velocity, balls.rotation, balls.angularVelocity],
    hash: 'b835d084',
  },
  'spring-network': {
    build: (pack) =>
      new SpringNetwork(pack, {
        dim: 3,
        position: [...raised(SQUARE, 0.04), ...raised(SQUARE, 0.1)],
        springs: [...SQUARE_EDGES, ...SQUARE_EDGES.map((end) => end + 4)],
        triangles: [0, 2, 1, 1, 2, 3, 4, 6, 5, 5, 6, 7],
        stiffness: [...Array(9).fill(Infinity), 20],
        breakStrain: 0.5,
        mass: 0.05,
        pinned: [7],
        radius: 0.01,
        friction: 0.5,
        selfCollision: true,
        airDensity: 1.2,
        wind: [1, 0, 0],
        gravity: DOWN,
        obstacles: [floor(), crate()],
      }),
    state: (network) => [network.position, network.velocity, network.wind],
    hash: 'e8648da4',
    retired: 'pace',
  },
  'soft-body': {
    build: (pack) =>
      new SoftBody(pack, {
        dim: 3,
        position: [...raised(CORNER, 0.03), ...raised(CORNER, 0.3)],
        elements: [0, 1, 2, 3, 4, 5, 6, 7],
        material: 'calibrated',
        youngsModulus: 1e5,
        poissonRatio: 0.4,
        density: 1000,
        friction: 0.5,
        damping: 0.002,
        order: 2,
        substeps: 2,
        selfCollision: true,
        surfaceContact: true,
        pinned: [6],
        gravity: DOWN,
        obstacles: [floor(), crate()],
      }),
    state: (body) => [body.position, body.velocity, body.pinTargets],
    hash: '2f0cd146',
  },
  dice: {
    build: (pack) =>
      new DiceBoxes(pack, {
        worlds: [
          {
            die: {
              mass: 1,
              inertia: 0.1,
              halfExtents: [0.3, 0.2],
              position: [0, -0.5],
              angle: 0.3,
            },
            box: {
              mass: Infinity,
              inertia: Infinity,
              halfExtents: [1, 1],
              position: [0, 0],
              angularVelocity: 1,
            },
          },
        ],
        gravity: [0, -9.81],
        restitution: 0.5,
        friction: 0.3,
      }),
    state: ({ dice, boxes }) => [dice.position, dice.angle, dice.velocity, boxes.angle],
    hash: 'b6f070e9',
  },
  liquid: {
    build: (pack) =>
      new Liquid(pack, {
        dim: 3,
        position: [...raised(SQUARE, 0.15), ...raised(SQUARE, 0.4)],
        force: [1, ...Array(23).fill(0)],
        spacing: 0.25,
        viscosity: 2,
        gravity: DOWN,
        capacity: 9,
        obstacles: [floor(), crate()],
      }),
    state: (liquid) => [liquid.position, liquid.velocity, liquid.force],
    hash: 'be1937f5',
  },
  'dice-trays': {
    // Whether each tray had been rolled, which no longer decides whether its dice may lean.
    retired: 'trayAllowsLeaning',
    build: (pack) =>
      new DiceTrays(pack, {
        trays: [
          {
            halfExtents: [1, 0.6, 1],
            dice: [
              { shape: 'd6', size: 0.4, mass: 1, position: [0, -0.39, 0] },
              { shape: 'd20', size: 0.2, mass: 1, position: [0.05, 0.1, 0] },
              {
                shape: { points: CORNER },
                mass: 0.5,
                position: [0.6, 0, 0],
                angularVelocity: [1, 2, 3],
              },
            ],
          },
        ],
        gravity: DOWN,
        restitution: 0.3,
        friction: 0.5,
      }),
    state: (trays) => [trays.position, trays.rotation, trays.velocity, trays.angularVelocity],
    hash: '2ff8e0ba',
  },
};
