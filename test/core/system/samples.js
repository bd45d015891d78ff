// One small, lively instance of each system, with every option given.
import {
  Balls,
  clothMesh,
  DiceBoxes,
  DiceTrays,
  gridMesh,
  Liquid,
  SoftBody,
  SpringNetwork,
} from 'carom';

const floor = (dim) => [
  { type: 'plane', point: Array(dim).fill(0), normal: [0, 1, 0].slice(0, dim) },
];

export const SYSTEMS = {
  Balls: {
    Type: Balls,
    options: () => ({
      dim: 2,
      position: [0, 0.1, 0.05, 0.3, 1, 0.1],
      velocity: [1, 0, 0, -1, -4, 0],
      radius: 0.1,
      mass: [1, 2, 3],
      restitution: 0.5,
      friction: 0.2,
      rollingResistance: 0.01,
      gravity: [0, -9.81],
      bounds: { min: [-2, -2], max: [2, 2] },
      obstacles: floor(2),
      capacity: 4,
    }),
  },
  SpringNetwork: {
    Type: SpringNetwork,
    options() {
      const { dim, position, springs, stiffness } = clothMesh({
        shape: [3, 3],
        origin: [0, 0.02, 0],
      });
      return {
        dim,
        position,
        velocity: new Float32Array(27),
        mass: 0.1,
        pinned: [0],
        springs,
        stiffness,
        damping: 0.1,
        drag: 0.01,
        tensionOnly: false,
        gravity: [0, -9.81, 0],
        obstacles: floor(3),
        radius: 0.01,
        friction: 0.3,
        solver: 'auto',
        substeps: 8,
      };
    },
  },
  SoftBody: {
    Type: SoftBody,
    options: () => ({
      ...gridMesh({ shape: [3, 3] }),
      velocity: new Float32Array(18),
      youngsModulus: 1e3,
      poissonRatio: 0.3,
      density: 10,
      gravity: [1, -9.81],
      pinned: [8],
      pinStiffness: 1e3,
      obstacles: floor(2),
      contactStiffness: 1e4,
    }),
  },
  Liquid: {
    Type: Liquid,
    options: () => ({
      dim: 2,
      position: [0, 0.05, 0.1, 0.05, 0, 0.15, 0.1, 0.15],
      velocity: [1, 0, 1, 0, 0, -1, 0, -1],
      spacing: 0.1,
      density: 900,
      viscosity: 1,
      gravity: [0, -9.81],
      bounds: { min: [-2, -2], max: [2, 2] },
      obstacles: floor(2),
      capacity: 5,
      substeps: 2,
    }),
  },
  DiceTrays: {
    Type: DiceTrays,
    options: () => ({
      trays: [
        {
          halfExtents: [1, 0.6, 1],
          dice: [
            { shape: 'd6', size: 0.4, mass: 1, position: [0, -0.39, 0] },
            {
              shape: { points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2] },
              size: 0.2,
              mass: 0.5,
              position: [0, 0.2, 0],
              rotation: [0.6, 0, 0, 0.8],
              velocity: [0.2, -2, 0],
              angularVelocity: [1, 2, 3],
            },
          ],
        },
      ],
      gravity: [0, -9.81, 0],
      restitution: 0.3,
      friction: 0.5,
      allowLeaning: false,
    }),
  },
  DiceBoxes: {
    Type: DiceBoxes,
    options: () => ({
      worlds: [
        {
          die: {
            mass: 1,
            inertia: 0.1,
            halfExtents: [0.3, 0.2],
            position: [0, -0.5],
            angle: 0.3,
            velocity: [2, -3],
            angularVelocity: 1,
          },
          box: {
            mass: 5,
            inertia: 6,
            halfExtents: [1, 1],
            position: [0, 0],
            force: [0, 58.86],
            torque: 0.5,
          },
        },
      ],
      gravity: [0, -9.81],
      restitution: 0.5,
      friction: 0.3,
    }),
  },
};

export function running(name, pack, steps = 10) {
  const system = new SYSTEMS[name].Type(pack, SYSTEMS[name].options());
  for (let step = 0; step < steps; step++) system.step(1 / 60);
  return system;
}
