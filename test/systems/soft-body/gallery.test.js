// The gallery's two soft scenes, dragged as roughly as a visitor can.
import { createPack } from 'carom';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { BALL_RADIUS, BAR_HEIGHT, BLOCK, BlockPress } from '../../../demo/scenes/block-press';
import { JellyTray, TRAY } from '../../../demo/scenes/jelly-tray';
import { groupsOf, holdersOf, pointAt, tetrahedraOf } from '../../geometry/cages/support.js';
import { seeded } from '../../support/random.js';
import { DT, range } from './support.js';

/** From a point to the nearest triangle; 0 inside one. */
function distanceToBlock(position, [x, y]) {
  const distances = groupsOf(BLOCK.elements, 3).flatMap((corners) => {
    const sides = corners.map((vertex, corner) => {
      const [ax, ay] = position.subarray(2 * vertex);
      const [bx, by] = position.subarray(2 * corners[(corner + 1) % 3]);
      const [ex, ey, px, py] = [bx - ax, by - ay, x - ax, y - ay];
      const along = Math.min(Math.max((px * ex + py * ey) / (ex * ex + ey * ey), 0), 1);
      return { isLeft: ex * py > ey * px, distance: Math.hypot(px - along * ex, py - along * ey) };
    });
    return sides.every(({ isLeft }) => isLeft) ? 0 : sides.map(({ distance }) => distance);
  });
  return Math.min(...distances);
}

test('no drag puts the ball inside the block, or the block through its bar', () => {
  const press = new BlockPress(createPack(), [5e4, 5e5]);
  const random = seeded(1);
  const corners = [
    [0, 0.55],
    [0.5, 0.55],
    [-0.5, 0.55],
    [0, -0.5],
    [-0.5, 0.2],
    [0.5, 0.4],
  ];
  for (const target of [
    ...corners,
    ...range(10).map(() => [random(-0.5, 0.5), random(-0.5, 0.55)]),
  ]) {
    for (let step = 0; step < 40; step++) press.step(target);
    for (const { position } of press.bodies) {
      // The scene is there to show a soft contact, which gives by a few centimetres.
      expect(distanceToBlock(position, press.center)).toBeGreaterThan(0.7 * BALL_RADIUS);
      expect(Math.max(...position.filter((_, entry) => entry % 2))).toBeLessThan(BAR_HEIGHT + 0.03);
    }
  }
});

test.each([
  { modulus: 50, damping: 0, friction: 1 },
  { modulus: 500, damping: 30, friction: 0 },
])('thrown and pressed together, the jellies stay in the tray and apart, with %o', (settings) => {
  const tray = new JellyTray(createPack(), settings);
  const random = seeded(2);
  const advance = (steps, target) =>
    range(steps).forEach(() => {
      if (target) tray.drag(target, DT);
      tray.body.step(DT);
    });
  tray.toss(1);
  advance(40);
  for (let round = 0; round < 3; round++) {
    tray.follow();
    tray.grab(Math.floor(random(0, tray.position.length / 3)));
    advance(15, new Vector3(random(-2, 2), 3, random(-2, 2)));
    advance(25, new Vector3(random(-2, 2), 0, random(-2, 2)));
    tray.release();
  }
  advance(60);
  tray.follow();
  const points = groupsOf(tray.position, 3);
  expect(Math.max(...points.flatMap(([x, , z]) => [x, z].map(Math.abs)))).toBeLessThan(
    TRAY.half + 0.02,
  );
  expect(Math.min(...points.map(([, y]) => y))).toBeGreaterThan(-0.02);
  const { position } = tray.body;
  const tetrahedra = tetrahedraOf({ ...tray.cage, position });
  expect(tetrahedra.filter(({ volume }) => volume <= 0)).toEqual([]);
  // By a quarter of an element: the softest setting rests about a tenth deep.
  const buried = range(position.length / 3).filter(
    (vertex) => holdersOf(tetrahedra, pointAt(position, vertex), 0.25).length > 0,
  );
  expect(buried).toEqual([]);
});
