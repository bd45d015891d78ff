// A fixed run of each kernel, on enough items to be shared among threads.
import { blob, star } from '../collision/collision-mesh/samples.js';
import { sampleObstacles } from '../collision/obstacles/samples.js';
import { randomFloats, seeded } from '../support/random.js';

const COUNT = 70_003;

function inputs(pack) {
  const random = seeded(9);
  const floats = (width, low = -1, high = 1) =>
    pack.f32(randomFloats(random, COUNT * width, low, high));
  const mass = floats(1, 0.1, 5);
  for (let item = 0; item < COUNT; item += 97) mass[item] = Infinity;
  return {
    floats,
    mass,
    pairs: () => pack.u32(Array.from({ length: 2 * COUNT }, () => Math.floor(random(0, COUNT)))),
  };
}

export const scenes = {
  impact: {
    hash: 'dda84a3d',
    run({ impact }, pack) {
      const { floats, mass } = inputs(pack);
      const velocityA = floats(3);
      const velocityB = floats(3);
      const single = [floats(1), floats(1)];
      const shared = { massA: mass, massB: floats(1, 0.1, 5), restitution: floats(1, 0, 1) };
      impact(pack, { ...shared, velocityA: single[0], velocityB: single[1] });
      impact(pack, { ...shared, dim: 3, velocityA, velocityB });
      impact(pack, {
        ...shared,
        dim: 3,
        velocityA,
        velocityB,
        normal: [floats(1), floats(1), floats(1)],
      });
      return [...single, velocityA, velocityB];
    },
  },
  impactPairs: {
    hash: 'd4712957',
    run({ impactPairs }, pack) {
      const { floats, mass, pairs } = inputs(pack);
      const velocity = floats(2);
      return [
        velocity,
        Uint32Array.of(
          impactPairs(pack, {
            dim: 2,
            pairs: pairs(),
            position: floats(2),
            velocity,
            mass,
            restitution: 0.8,
          }),
        ),
      ];
    },
  },
  momentumTransfer: {
    hash: '969e4d4e',
    run({ momentumTransfer }, pack) {
      const { floats, mass } = inputs(pack);
      const out = floats(2);
      momentumTransfer(pack, {
        dim: 2,
        massA: mass,
        velocityA: floats(2),
        afterA: floats(2),
        massB: 0.7,
        velocityB: out,
        out,
      });
      return [out];
    },
  },
  contact: {
    hash: 'ca5d0d91',
    run: ({ contact }, pack) =>
      [2, 3].flatMap((dim) => {
        const { floats, mass } = inputs(pack);
        const outputs = {
          gradient: floats(dim),
          hessian: floats(dim * dim),
          vertexEnergy: floats(1),
          ...(dim === 2 && { distance: floats(1) }),
        };
        const { energy, count, maxDepth } = contact(pack, {
          dim,
          position: floats(dim, -2, 2),
          mass,
          stiffness: 50,
          obstacles: sampleObstacles(dim),
          ...outputs,
        });
        return [Float64Array.of(energy, count, maxDepth), ...Object.values(outputs)];
      }),
  },
  castRays: {
    hash: '02769411',
    run: ({ castRays, CollisionMesh, contact }, pack) =>
      [2, 3].flatMap((dim) => {
        const random = seeded(dim);
        const floats = (width, size) => randomFloats(random, 2000 * width, -size, size);
        const shape = dim === 2 ? star(7) : blob(6, ([x, y]) => 0.8 + 0.3 * x * y);
        // Engines round a sine differently, but not by this much.
        shape.position = shape.position.map((value) => Math.round(1000 * value + 0.123) / 1000);
        const mesh = { type: 'mesh', mesh: new CollisionMesh(pack, shape) };
        const [origin, direction, normal] = [3, 1, 0].map((size) => floats(dim, size));
        const [thin, thick, distance] = [0, 0, 0].map(() => floats(1, 0));
        const rays = { dim, origin, direction, obstacles: [mesh, ...sampleObstacles(dim)] };
        castRays(pack, { ...rays, distance: thin, normal });
        castRays(pack, { ...rays, distance: thick, radius: 0.1 });
        contact(pack, {
          dim,
          position: origin,
          mass: 1,
          stiffness: 1,
          obstacles: [mesh],
          distance,
        });
        return [thin, thick, normal, distance];
      }),
  },
  verletStep: {
    hash: '7ccbe6f1',
    run({ verletStep }, pack) {
      const { floats, mass } = inputs(pack);
      const args = {
        dim: 3,
        position: floats(3),
        previous: floats(3),
        force: floats(3),
        mass,
        gravity: [0, -9.81, 0],
      };
      for (let step = 0; step < 3; step++) verletStep(pack, { ...args, dt: 0.01 });
      verletStep(pack, { ...args, dt: 0.02, previousDt: 0.01, drag: 0.3 });
      return [args.position, args.previous];
    },
  },
  'velocityVerletStep and springForces': {
    hash: '098c9d94',
    run({ springForces, velocityVerletStep }, pack) {
      const { floats, mass, pairs } = inputs(pack);
      const state = { dim: 3, position: floats(3), velocity: floats(3), force: floats(3) };
      const springs = pairs();
      const energy = new Float64Array(1);
      const computeForce = () =>
        (energy[0] += springForces(pack, {
          ...state,
          springs,
          restLength: 1,
          stiffness: 20,
          damping: 0.1,
        }));
      for (let step = 0; step < 3; step++)
        velocityVerletStep(pack, {
          ...state,
          mass,
          gravity: [0, -9.81, 0],
          dt: 0.01,
          computeForce,
        });
      return [state.position, state.velocity, state.force, energy];
    },
  },
  'findPairs and separate': {
    hash: 'ee88e3a9',
    run({ findPairs, separate }, pack) {
      const { floats, mass } = inputs(pack);
      const radius = floats(1, 0.2, 0.6);
      for (let item = 0; item < COUNT; item += 1009) radius[item] = 4;
      const discs = { dim: 2, position: floats(2, 0, 250), radius: 0.5 };
      const spheres = { dim: 3, position: floats(3, 0, 50), radius, period: [50, 0, 50] };
      const out = pack.u32(2 * COUNT);
      const counts = Uint32Array.of(
        separate(pack, { ...discs, strength: 0.75 }),
        separate(pack, { ...spheres, mass }),
        findPairs(pack, { ...spheres, out }),
      );
      return [counts, discs.position, spheres.position, out];
    },
  },
  projectDistances: {
    hash: '8312bf8d',
    run({ projectDistances }, pack) {
      const { floats, mass, pairs } = inputs(pack);
      const position = floats(3);
      const restLength = floats(1, 0, 1);
      projectDistances(pack, { dim: 3, position, pairs: pairs(), restLength, mass, strength: 0.9 });
      return [position];
    },
  },
  findNeighbors: {
    hash: '3b2b836a',
    run({ findNeighbors }, pack) {
      const { floats } = inputs(pack);
      const [first, out] = [pack.u32(COUNT + 1), pack.u32(4 * COUNT)];
      const discs = {
        dim: 2,
        position: floats(2, 0, 250),
        radius: floats(1, 0.2, 0.6),
        period: 250,
      };
      return [Uint32Array.of(findNeighbors(pack, { ...discs, first, out })), first, out];
    },
  },
  'soft constraints and a remainder': {
    hash: '57ef787d',
    run({ boxMesh, projectDistances, projectVolumes, verletStep }, pack) {
      const mesh = boxMesh({ shape: [9, 8, 7] });
      const [position, previous] = [pack.f32(mesh.position), pack.f32(mesh.position)];
      const [elements, remainder] = [pack.u32(mesh.elements), pack.f32(position.length)];
      const mass = pack
        .f32(randomFloats(seeded(9), position.length / 3, 1, 2))
        .fill(Infinity, 0, 9);
      const body = { dim: 3, position, mass, dt: 0.01 };
      for (let step = 0; step < 6; step++) {
        verletStep(pack, { ...body, previous, remainder, gravity: [0, -9.81, 0] });
        projectDistances(pack, {
          ...body,
          pairs: elements,
          restLength: 0.2,
          compliance: 1e-4,
          limit: 'max',
          period: 5,
        });
        projectVolumes(pack, { ...body, elements, restVolume: 5e-4, compliance: 1e-8 });
      }
      return [position, remainder];
    },
  },
  pairForces: {
    hash: '2c42b0b0',
    run({ pairForces }, pack) {
      const { floats, pairs } = inputs(pack);
      const [position, force] = [floats(3).subarray(0, 3000), floats(3).subarray(0, 3000)];
      const args = {
        dim: 3,
        position,
        force,
        pairs: pairs().map((item) => item % 1000),
        period: 2,
      };
      const laws = [
        { type: 'lennardJones', epsilon: 1, sigma: 0.1, range: 0.9 },
        { type: 'table', values: floats(1).subarray(0, 50), range: 1.2 },
      ];
      return [Float64Array.from(laws, (law) => pairForces(pack, { ...args, law })), force];
    },
  },
  manyBodyForces: {
    hash: '377bcc51',
    run({ manyBodyForces }, pack) {
      const { floats } = inputs(pack);
      const laws = [
        { dim: 2, minDistance: 0.005 },
        { dim: 3, falloff: 2, minDistance: 0.1, tolerance: 0.1 },
        { dim: 1, falloff: 0.7, maxDistance: 0.5 },
      ];
      return laws.map((law) => {
        const [position, force] = [0, 1].map(() => floats(1).subarray(0, 2003 * law.dim));
        manyBodyForces(pack, {
          ...law,
          position,
          force,
          strength: floats(1, -1, 3).subarray(0, 2003),
        });
        return force;
      });
    },
  },
  meshes: {
    hash: 'd3935512',
    run({ discMesh, gridMesh, lumpedMass }, pack) {
      const meshes = [
        discMesh({ radius: 0.7, segments: 1001 }),
        gridMesh({ shape: [31, 17], min: [-0.3, 0.1] }),
      ];
      return meshes.flatMap((mesh) => [mesh.position, lumpedMass(pack, { ...mesh, density: 3 })]);
    },
  },
};
