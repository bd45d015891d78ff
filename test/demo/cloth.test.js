import { createPack } from 'carom';
import { PerspectiveCamera, Vector2, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Knife } from '../../demo/scenes/cloth/knife.ts';
import { BALL_RADIUS, FASTEST_PULL, Sheet } from '../../demo/scenes/cloth/sheet.ts';

const SIDE = 24;
const camera = new PerspectiveCamera(35);
camera.position.set(2, 2.2, 3.9);
camera.lookAt(0, 0.9, 0);
camera.updateMatrixWorld();

function hangingSheet(wind) {
  const settings = { resolution: SIDE, wind, pinned: true, selfCollision: false };
  const sheet = new Sheet(createPack(), settings);
  for (let step = 0; step < 60; step++) sheet.step();
  return sheet;
}

test.each([2, 5])('a stroke of half a second parts cloth in a wind of %d m/s', (wind) => {
  const sheet = hangingSheet(wind);
  const knife = new Knife(sheet.cloth, sheet.mesh.springs, camera);
  const [left, right] = [0, SIDE - 1].map((corner) => sheet.placeOf(corner).project(camera));
  const between = (left.x + right.x) / 2;
  for (let step = 0; step <= 30; step++) {
    const tip = new Vector2(between, 1.5 - step / 10);
    knife.follow(tip);
    sheet.step();
    knife.follow(tip);
  }
  expect(sheet.pieceOf(0).has(SIDE - 1)).toBe(false);
  // One cut, not shreds.
  expect(sheet.pieceOf(0).size + sheet.pieceOf(SIDE - 1).size).toBeGreaterThan(0.9 * SIDE * SIDE);
});

test('a piece that was cut off stays under the hand, and follows it round the ball', () => {
  const sheet = hangingSheet(0);
  const { springs } = sheet.mesh;
  const isLoose = (particle) => particle >= 2 * SIDE;
  for (let end = 0; end < springs.length; end += 2)
    if (isLoose(springs[end]) !== isLoose(springs[end + 1])) sheet.cloth.cut(end / 2);
  for (let step = 0; step < 120; step++) sheet.step();

  // In the whole sheet, this particle is within 0.2 m of a pinned corner.
  const vertex = 2 * SIDE;
  const grab = { vertex, target: sheet.placeOf(vertex) };
  sheet.step(grab);
  expect(sheet.placeOf(vertex).distanceTo(grab.target)).toBeLessThan(0.03);
  grab.target.subVectors(sheet.ball.center, grab.target).setLength(0.7).add(sheet.ball.center);
  for (let step = 0; step < 60; step++) {
    const before = sheet.placeOf(vertex);
    sheet.step(grab);
    expect(sheet.placeOf(vertex).distanceTo(before)).toBeLessThan((1.1 * FASTEST_PULL) / 60);
    expect(sheet.placeOf(vertex).distanceTo(sheet.ball.center)).toBeGreaterThan(0.99 * BALL_RADIUS);
  }
  expect(sheet.placeOf(vertex).distanceTo(grab.target)).toBeLessThan(0.03);
});

test('the hand cannot pull whole cloth off its pins', () => {
  const sheet = hangingSheet(0);
  const grab = { vertex: 5 * SIDE + SIDE / 2, target: new Vector3(0, 2, 2) };
  for (let step = 0; step < 60; step++) sheet.step(grab);
  // The length of the rods from there to the corner.
  const reach = (1.6 / (SIDE - 1)) * (SIDE / 2 + 5);
  expect(sheet.placeOf(grab.vertex).distanceTo(sheet.placeOf(0))).toBeLessThan(reach);
});
