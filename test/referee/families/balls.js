import { Balls } from 'carom';
import { atMost, budgetOf, gainsNoEnergy, pointsOf, settles, staysOut } from '../laws.js';
import {
  box,
  capsule,
  cave,
  ground,
  list,
  minus,
  norm,
  plus,
  rotationOf,
  turn,
} from '../solids.js';
import { addSolid, stage } from '../stage.js';

/**
 * Tries so many balls, each drawn in metres, and keeps those that find room. There is one at least.
 */
export function scatter({ solids, unit, vector }, tries, drawBall) {
  const placed = [];
  for (; tries > 0 || placed.length === 0; tries--) {
    const { radius: metres, mass, at, velocity } = drawBall();
    const [radius, position] = [metres * unit, vector(...at)];
    const isFree =
      solids.every((solid) => solid.distance(position) > 0.9999 * radius) &&
      placed.every((other) => norm(minus(other.position, position)) > radius + other.radius);
    if (isFree) placed.push({ position, radius, mass, velocity: vector(...velocity) });
  }
  const all = (key) => placed.flatMap((ball) => ball[key]);
  return Object.fromEntries(Object.keys(placed[0]).map((key) => [key, all(key)]));
}

/** In the pair's mean radius. */
function worstOverlap({ position, radius, count, dim }) {
  let worst = 0;
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < a; b++) {
      const both = radius[a] + radius[b];
      let squared = 0;
      for (let axis = 0; axis < dim; axis++)
        squared += (position[dim * a + axis] - position[dim * b + axis]) ** 2;
      if (squared < both * both) worst = Math.max(worst, 2 - (2 * Math.sqrt(squared)) / both);
    }
  }
  return worst;
}

export function ballLaws(system, set) {
  const depthOf = (distance, ball) => 1 - distance / system.radius[ball];
  return [
    staysOut(set, () => pointsOf(system.position, set.dim), {
      what: 'ball',
      depthOf,
      measure: 'radii',
      limit: 0.2,
      through: 1,
    }),
    atMost('overlaps', 'an overlap in radii', () => worstOverlap(system), 0.25),
  ];
}

/** A scene that lasts 10 s or more in a still room has to come to rest. */
function sceneOf(pack, { between }, set, seconds, options) {
  const { dim, gravity, obstacles } = set;
  const materials = {
    restitution: between(0, 0.8),
    friction: between(0.1, 0.8),
    rollingFriction: between(0.03, 0.15),
  };
  const system = new Balls(pack, { dim, gravity, obstacles, spin: true, ...materials, ...options });
  const laws = ballLaws(system, set);
  const mass = options.mass.reduce((sum, each) => sum + each);
  if (!set.move) laws.push(gainsNoEnergy(system, budgetOf(system, mass, set), 0.02));
  if (!set.move && seconds >= 10) laws.push(settles(system, set, seconds));
  return { system, set, seconds, laws, about: `${system.count} balls` };
}

/** Balls of about one size, of which half start on the floor. */
function ordinary({ between, pick, chance }, dim, size) {
  return () => {
    const radius = size * between(0.7, 1.3);
    const speed = pick(0.5, 2, 8);
    return {
      radius,
      mass: (radius / size) ** dim,
      at: [between(-1.4, 1.4), chance(0.5) ? radius : between(0.3, 2.8), between(-1.4, 1.4)],
      velocity: [speed * between(-1, 1), 0, speed * between(-1, 1)],
    };
  };
}

export function balls(pack, draw) {
  const { between, pick } = draw;
  const set = stage(pack, draw, pick(2, 3), pick('furnished', 'furnished', 'moving'));
  const placed = scatter(set, pick(2, 10, 60), ordinary(draw, set.dim, between(0.03, 0.15)));
  return sceneOf(pack, draw, set, set.move ? 6 : 12, placed);
}

/**
 * Hundreds of balls fall into a heap. They may differ threefold in size, and tenfold in density.
 */
export function heaps(pack, draw) {
  const { between, pick } = draw;
  const set = stage(pack, draw, pick(2, 3), pick('furnished', 'moving'));
  const size = set.dim === 2 ? between(0.04, 0.08) : between(0.13, 0.2);
  const [spread, densest] = [pick(0, 0.2, 0.5), pick(1, 1, 10)];
  const placed = scatter(set, 700, () => {
    const share = 1 + spread * between(-1, 1);
    return {
      radius: size * share,
      mass: share ** set.dim * pick(1, densest),
      at: [between(-1.5, 1.5), between(0, 3), between(-1.5, 1.5)],
      velocity: list(3, () => between(-1, 1)),
    };
  });
  const material = pick(
    {},
    {},
    { friction: 0 },
    { restitution: between(0.85, 0.97) },
    { spin: false, rollingFriction: 0 },
  );
  return sceneOf(pack, draw, set, 3, { ...placed, ...material });
}

/** Concave meshes: a cave, which may turn, or bumpy ground. */
export function hollows(pack, draw) {
  const { between, pick, chance } = draw;
  const set = stage(pack, draw, pick(2, 3), 'bare');
  const { dim, unit, vector } = set;
  if (dim === 3 && chance(0.5)) {
    const side = pick(8, 16);
    const heights = list(side, () => list(side, () => unit * (0.1 + between(0, 2 / side))));
    addSolid(set, ground(pack, { half: 1.6 * unit, heights }));
  } else {
    const distances = list(pick(7, 15, 40), () => unit * between(1.1, 1.45));
    const depth = dim === 3 ? 0.6 * unit : undefined;
    const hollow = cave(pack, {
      center: vector(0, 1.5, 0),
      rotation: rotationOf(dim, 0),
      distances,
      depth,
    });
    addSolid(set, hollow);
    const rate = between(0.2, 1.5);
    if (chance(0.4)) {
      hollow.obstacle.kinematic = true;
      set.move = (time) =>
        (hollow.obstacle.rotation = rotationOf(dim, (rate * time * time) / (time + 1)));
    }
  }
  return sceneOf(
    pack,
    draw,
    set,
    5,
    scatter(set, pick(10, 60), ordinary(draw, dim, between(0.03, 0.15))),
  );
}

/** Small, fast balls among furniture and a thin plate. */
export function bullets(pack, draw) {
  const { between, pick, chance } = draw;
  const set = stage(pack, draw, pick(2, 3), 'furnished');
  const { dim, vector } = set;
  const rotation = rotationOf(dim, between(0, 3));
  addSolid(
    set,
    box(pack, {
      center: vector(0, 1.9, 0),
      half: vector(0.6, 0.002, 0.6),
      rotation,
      isMesh: chance(0.5),
    }),
  );
  const drawBall = ordinary(draw, dim, between(0.003, 0.01));
  const placed = scatter(set, 30, () => {
    const ball = drawBall();
    const speed = pick(10, 30, 100);
    return {
      ...ball,
      velocity: [
        speed * between(-1, 1),
        ball.at[1] === ball.radius ? 0 : speed * between(-1, 1),
        speed * between(-1, 1),
      ],
    };
  });
  return sceneOf(pack, draw, set, 2, placed);
}

/**
 * A bat that whirls, or a plate that swings to and fro. Neither comes near enough to a wall to
 * crush a ball.
 */
export function paddles(pack, draw) {
  const { between, pick, chance } = draw;
  const set = stage(pack, draw, pick(2, 3), 'bare');
  const { dim, unit, vector } = set;
  const middle = vector(0, 1.3, 0);
  const rate = between(1, 12);
  const angleAt = (time) => (rate * time * time) / (time + 0.3);
  const paddle = chance(0.5)
    ? capsule(middle, plus(middle, vector(0.8, 0, 0)), unit * between(0.01, 0.06))
    : box(pack, {
        center: middle,
        half: vector(0.7, between(0.01, 0.05), 1),
        rotation: rotationOf(dim, 0),
        isMesh: chance(0.4),
      });
  const { obstacle } = paddle;
  const slides = chance(0.5);
  obstacle.kinematic = true;
  addSolid(set, paddle);
  set.move = (time) => {
    const angle = angleAt(time);
    if (obstacle.type === 'capsule')
      obstacle.end = plus(middle, turn(rotationOf(dim, angle), vector(0.8, 0, 0)));
    else if (slides)
      obstacle.center = plus(middle, vector(0.2 * Math.sin(angle), 0.5 * Math.sin(angle), 0));
    else obstacle.rotation = rotationOf(dim, angle);
  };
  return sceneOf(
    pack,
    draw,
    set,
    4,
    scatter(set, pick(20, 100), ordinary(draw, dim, between(0.02, 0.08))),
  );
}
