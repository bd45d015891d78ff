// node examples/own-solver.js A solver made of raw kernels: a ring of springs drops on the floor
// and comes to rest.
import {
  contact,
  createPack,
  discMesh,
  lumpedMass,
  meshSprings,
  springForces,
  velocityVerletStep,
} from 'carom';

const pack = createPack();
const dim = 2;
const dt = 1 / 2000;
const mesh = discMesh({ radius: 0.5, segments: 12, center: [0, 1] });
const position = pack.f32(mesh.position);
const mass = pack.f32(lumpedMass(pack, { ...mesh, density: 10 }));
const { velocity, force } = pack.lattice(mass.length, { velocity: dim, force: dim });

const springs = pack.u32(meshSprings({ triangles: mesh.elements }).springs);
const restLength = pack.f32(springs.length / 2);
for (let spring = 0; spring < restLength.length; spring++) {
  const a = dim * springs[2 * spring];
  const b = dim * springs[2 * spring + 1];
  restLength[spring] = Math.hypot(position[b] - position[a], position[b + 1] - position[a + 1]);
}

/** @type {import('carom').Obstacle[]} */
const obstacles = [{ type: 'plane', point: [0, 0], normal: [0, 1] }];
function computeForce() {
  springForces(pack, {
    dim,
    position,
    velocity,
    springs,
    restLength,
    stiffness: 2e4,
    damping: 50,
    force,
  });
  contact(pack, { dim, position, mass, stiffness: 1e5, obstacles, force });
  // Any law of your own can join in. This one is air drag.
  for (let entry = 0; entry < force.length; entry++)
    force[entry] -= 2 * mass[Math.floor(entry / dim)] * velocity[entry];
}

computeForce();
for (let step = 0; step < 15 / dt; step++)
  velocityVerletStep(pack, {
    dim,
    position,
    velocity,
    force,
    mass,
    gravity: [0, -9.81],
    dt,
    computeForce,
  });

// The springs' forces cancel in pairs, so what is left is the floor's.
const lift = force.reduce((sum, value, entry) => sum + (entry % dim) * value, 0);
const weight = 9.81 * mass.reduce((sum, value) => sum + value);
console.log(`The floor carries ${lift.toFixed(1)} N of a weight of ${weight.toFixed(1)} N`);
