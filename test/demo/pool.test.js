import { createPack } from 'carom';
import { expect, test } from 'vitest';
import { Game } from '../../demo/scenes/pool/game.ts';
import { HALF, HEAD_SPOT, POCKETS, RADIUS } from '../../demo/scenes/pool/table.ts';
import { seeded } from '../support/random.js';

const pack = createPack();
const CENTRE = { right: 0, up: 0 };

/** A game with only the white and these other balls, in these places. */
function gameWith(...places) {
  const game = new Game(pack);
  while (game.balls.count > places.length) game.balls.remove(game.balls.count - 1);
  places.forEach((place, ball) => game.balls.position.set(place, 3 * ball));
  return game;
}

/** Steps until the next shot may be played, and returns whether the white was ever in a pocket. */
function playOut(game, watch = () => {}) {
  const { id } = game.balls;
  const before = id[game.white];
  let steps = 0;
  do {
    game.step(1 / 60);
    watch();
  } while (!game.canShoot && ++steps < 3600);
  expect(game.canShoot).toBe(true);
  return id[game.white] !== before;
}

test('the rack waits for the break', () => {
  const game = new Game(pack);
  const start = game.balls.position.slice();
  for (let step = 0; step < 600; step++) game.step(1 / 60);
  game.balls.position.forEach((at, index) => expect(at).toBeCloseTo(start[index], 3));
  const numbers = game.indices().map((ball) => game.numberOf(ball));
  expect(numbers.sort((a, b) => a - b)).toEqual([...Array(16).keys()]);
});

test.each([1.5, 4, 8])('every pocket takes a straight shot at %f m/s', (speed) => {
  for (const { center } of POCKETS) {
    const inwards = Math.atan2(-Math.sign(center[1]), -Math.sign(center[0]));
    for (let shot = 0; shot < 9; shot++) {
      const angle = inwards + 0.1 * (shot - 4);
      const [x, y] = [Math.cos(angle), Math.sin(angle)];
      const distance = 0.4 + 0.03 * shot;
      const game = gameWith([center[0] + distance * x, center[1] + distance * y]);
      game.shoot([-speed * x, -speed * y], CENTRE);
      expect(playOut(game)).toBe(true);
      game.balls.dispose();
    }
  }
});

test('a potted white comes back clear of balls on and near its spot', () => {
  const blockers = [0, 0.07, 0.14].map((offset) => [HEAD_SPOT[0] + offset, HEAD_SPOT[1]]);
  const game = gameWith([0, 0.3], ...blockers);
  game.shoot([0, 2], CENTRE);
  expect(playOut(game)).toBe(true);
  const [x, y] = game.placeOf(game.white);
  const gaps = blockers.map((other) => Math.hypot(x - other[0], y - other[1]));
  expect(Math.min(...gaps)).toBeGreaterThan(2 * RADIUS);
});

test('neither a click nor a second shot disturbs a moving white', () => {
  const game = gameWith(HEAD_SPOT);
  game.shoot([2, 0], CENTRE);
  game.step(1 / 60);
  const before = game.balls.snapshot();
  game.shoot([0, 0], CENTRE);
  game.shoot([0, 3], CENTRE);
  expect(game.balls.snapshot()).toEqual(before);
  expect(game.shots).toBe(1);
});

test('the aiming line ends where the white touches a ball', () => {
  const game = gameWith([0, 0], [0.5, RADIUS]);
  const { hit, distance } = game.aim([3, 0]);
  expect(hit).toBe(1);
  expect(distance).toBeCloseTo(0.5 - Math.sqrt(3) * RADIUS, 4);
});

test.each([
  ['follows through', 0.5, 1],
  ['draws back', -0.5, -1],
])('the white %s when struck %f radii above its centre', (_, up, sign) => {
  const game = gameWith([-0.8, 0], [-0.6, 0]);
  game.shoot([2, 0], { right: 0, up });
  for (let step = 0; step < 45; step++) game.step(1 / 60);
  // Struck in the centre, it would have all but stopped.
  expect(sign * game.balls.velocity[0]).toBeGreaterThan(0.3);
});

test('right spin sends a square rebound to the right', () => {
  const game = gameWith([0.7, 0]);
  game.shoot([2, 0], { right: 0.5, up: 0 });
  for (let step = 0; step < 30; step++) game.step(1 / 60);
  expect(game.balls.velocity[1]).toBeLessThan(-0.1);
});

test('the hardest shots, with any spin, keep the balls on the table and all accounted for', () => {
  const random = seeded(7);
  const game = new Game(pack);
  let furthest = 0;
  function watch() {
    for (const ball of game.indices()) {
      const [x, y] = game.placeOf(ball);
      furthest = Math.max(furthest, Math.abs(x) - HALF[0], Math.abs(y) - HALF[1]);
    }
  }
  for (let shot = 0; shot < 30; shot++) {
    const angle = shot && 2 * Math.PI * random();
    const tip = { right: random() - 0.5, up: Math.round(random()) - 0.5 };
    game.shoot([8 * Math.cos(angle), 8 * Math.sin(angle)], tip);
    playOut(game, watch);
  }
  expect(furthest).toBeLessThan(2 * RADIUS);
  expect(game.potted.length).toBeGreaterThan(2);
  expect(game.potted.length + game.balls.count).toBe(16);
});
