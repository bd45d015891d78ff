// node examples/bitecs.js Pack arrays as bitECS stores: kernels work on them in place, one array an
// axis.
import { addComponent, addEntity, createWorld, query } from 'bitecs';
import { contact, createPack, verletStep } from 'carom';

const MOST_ENTITIES = 10_001;
const DT = 1 / 240;
const pack = createPack();
const [Position, Previous, Force] = [0, 1, 2].map(() =>
  pack.lattice(MOST_ENTITIES, { x: 1, y: 1 }),
);
// Kernels run over every slot. An infinite mass makes them leave the empty ones alone.
const Mass = pack.f32(MOST_ENTITIES).fill(Infinity);

const world = createWorld();
for (let made = 0; made < 10_000; made++) {
  const entity = addEntity(world);
  for (const component of [Position, Previous, Force, Mass]) addComponent(world, entity, component);
  Position.x[entity] = Previous.x[entity] = made / 100;
  Position.y[entity] = Previous.y[entity] = 1 + (made % 7);
  Mass[entity] = 2;
}

const [position, previous, force] = [Position, Previous, Force].map(({ x, y }) => [x, y]);
/** @type {import('carom').Obstacle[]} */
const obstacles = [{ type: 'plane', point: [0, 0], normal: [0, 1] }];

function physicsSystem() {
  for (const axis of force) axis.fill(0);
  contact(pack, { dim: 2, position, mass: Mass, stiffness: 1e4, obstacles, force });
  verletStep(pack, {
    dim: 2,
    position,
    previous,
    force,
    mass: Mass,
    gravity: [0, -9.81],
    drag: 4,
    dt: DT,
  });
}

for (let step = 0; step < 15 / DT; step++) physicsSystem();
// At rest, each sinks by gravity / stiffness, which is 0.98 mm.
const entities = [...query(world, [Position])];
const mean = entities.reduce((sum, entity) => sum + Position.y[entity], 0) / entities.length;
console.log(`${entities.length} entities rest at y = ${(1000 * mean).toFixed(2)} mm`);
