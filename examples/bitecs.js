// node examples/bitecs.js Pack arrays as bitECS stores: kernels work on them in place, one array an
// axis. Discs fall into a pit and collide, and many are despawned on the way down.
import {
  addComponent,
  addEntity,
  createWorld,
  observe,
  onRemove,
  query,
  removeEntity,
} from 'bitecs';
import { createPack, findPairs, separate, verletStep } from 'carom';

const SPAWNED = 10_000;
const SLOTS = SPAWNED + 1;
const WIDTH = 500;
const HEIGHT = 40;
const RADIUS = 0.5;
const DT = 1 / 240;

const pack = createPack();
const Position = pack.lattice(SLOTS, { x: 1, y: 1 });
const Previous = pack.lattice(SLOTS, { x: 1, y: 1 });
const Mass = pack.f32(SLOTS).fill(Infinity);
const position = [Position.x, Position.y];
const previous = [Previous.x, Previous.y];

// What rounding takes from each step, without which gravity is off far from the origin.
const remainder = [pack.f32(SLOTS), pack.f32(SLOTS)];

const world = createWorld();
// verletStep runs over every slot. An empty one stays put if it has an infinite mass and no speed.
observe(world, onRemove(Position), (entity) => {
  Mass[entity] = Infinity;
  Previous.x[entity] = Position.x[entity];
  Previous.y[entity] = Position.y[entity];
  for (const axis of remainder) axis[entity] = 0;
});

for (let made = 0; made < SPAWNED; made++) {
  const entity = addEntity(world);
  for (const component of [Position, Previous, Mass]) addComponent(world, entity, component);
  Position.x[entity] = Previous.x[entity] = 1 + 1.2 * (made % 400) + 0.01 * (made % 17);
  Position.y[entity] = Previous.y[entity] = 2 + 1.2 * Math.floor(made / 400);
  Mass[entity] = 1 + (made % 3);
}

/** @typedef {ReturnType<typeof query>} Entities */

/**
 * The query's ids are sparse, and `indices` takes them as they are.
 * @param {Entities} indices
 */
function collisionSystem(indices) {
  separate(pack, { dim: 2, position, radius: RADIUS, mass: Mass, strength: 0.75, indices });
}

const LINE = WIDTH + 2;
const firstInCell = new Int32Array(LINE * (HEIGHT + 2));
const nextInCell = new Int32Array(SLOTS);

/**
 * What that replaces: a grid of linked lists, in which each disc meets those that came before it.
 * @param {Entities} entities
 */
function collisionSystemByHand(entities) {
  const { x, y } = Position;
  firstInCell.fill(0);
  for (let entry = 0; entry < entities.length; entry++) {
    const a = entities[entry];
    const cell = (Math.floor(y[a]) + 1) * LINE + Math.floor(x[a]) + 1;
    for (let line = cell - LINE; line <= cell + LINE; line += LINE) {
      for (let near = line - 1; near <= line + 1; near++) {
        for (let b = firstInCell[near]; b > 0; b = nextInCell[b]) {
          const dx = x[b] - x[a];
          const dy = y[b] - y[a];
          const squared = dx * dx + dy * dy;
          if (squared >= 4 * RADIUS * RADIUS || squared === 0) continue;
          const push = (0.75 * ((2 * RADIUS) / Math.sqrt(squared) - 1)) / (Mass[a] + Mass[b]);
          x[a] -= push * Mass[b] * dx;
          y[a] -= push * Mass[b] * dy;
          x[b] += push * Mass[a] * dx;
          y[b] += push * Mass[a] * dy;
        }
      }
    }
    nextInCell[a] = firstInCell[cell];
    firstInCell[cell] = a;
  }
}

/** @param {Entities} entities */
function wallSystem(entities) {
  const { x, y } = Position;
  for (let entry = 0; entry < entities.length; entry++) {
    const entity = entities[entry];
    x[entity] = Math.min(Math.max(x[entity], RADIUS), WIDTH - RADIUS);
    y[entity] = Math.min(Math.max(y[entity], RADIUS), HEIGHT - RADIUS);
  }
}

/**
 * Returns the ms that `collide` took in a step.
 * @type {(seconds: number, collide: (entities: Entities) => void) => number}
 */
function play(seconds, collide) {
  let ms = 0;
  for (let step = 0; step < seconds / DT; step++) {
    const entities = query(world, [Position]);
    verletStep(pack, {
      dim: 2,
      position,
      previous,
      remainder,
      mass: Mass,
      gravity: [0, -9.81],
      drag: 1,
      dt: DT,
    });
    wallSystem(entities);
    const start = performance.now();
    collide(entities);
    ms += performance.now() - start;
  }
  return (ms * DT) / seconds;
}

play(0.5, collisionSystem);
const despawned = [...query(world, [Position])].filter((entity) => (entity * entity) % 7 < 2);
for (const entity of despawned) removeEntity(world, entity);
const lastHeights = despawned.map((entity) => Position.y[entity]);
play(6, collisionSystem);

const indices = query(world, [Position]);
const out = new Uint32Array(0);
const deep = findPairs(pack, { dim: 2, position, radius: 0.95 * RADIUS, indices, out });
const moved = despawned.filter((entity, index) => Position.y[entity] !== lastHeights[index]);
console.log(
  `${indices.length} discs lie in the pit, and ${deep} pairs overlap by a tenth of a radius`,
);
console.log(`${moved.length} of the ${despawned.length} despawned have moved since`);

const ours = play(2, collisionSystem);
const byHand = play(2, collisionSystemByHand);
console.log(
  `Collisions take ${byHand.toFixed(2)} ms a step by hand and ${ours.toFixed(2)} with carom: ${(byHand / ours).toFixed(1)} times as fast`,
);
