// What obstacles mean to a soft body: its faces, meshes, seams, motion, reactions and mass.
import { CollisionMesh, createPack, SoftBody } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  advance,
  EVERY_METHOD,
  build,
  DT,
  fieldOn,
  floorAt,
  G,
  jelly,
  lowestOf,
  massOf,
  meanOf,
  range,
  spinOf,
  totalEnergy,
  vector,
} from './support.js';

/** An open strip from x = −1 to 5, at the height that `heightAt` gives. */
function ground(pack, dim, heightAt = () => 0) {
  const places = range(25).map((place) => place / 4 - 1);
  const position = places.flatMap((x) =>
    dim === 2 ? [x, heightAt(x)] : [x, heightAt(x), -1, x, heightAt(x), 1.3],
  );
  const faces =
    dim === 2
      ? { segments: range(24).flatMap((at) => [at + 1, at]) }
      : { triangles: range(24).flatMap((at) => [0, 1, 2, 2, 1, 3].map((step) => 2 * at + step)) };
  return { type: 'mesh', mesh: new CollisionMesh(pack, { dim, position, ...faces }) };
}

const tiles = (_, dim) =>
  range(12).map((tile) => ({
    type: 'box',
    center: vector(dim, tile / 2 - 1, -0.25, 0),
    halfExtents: vector(dim, 0.25, 0.25, 1),
  }));

describe.each(EVERY_METHOD)('in %iD, %s', (dim, _name, method) => {
  describe.each([false, true])('with surfaceContact: %s', (surfaceContact) => {
    test.each([
      ['flush boxes', tiles],
      ['a mesh', (pack) => [ground(pack, dim)]],
    ])('the seams of %s are not felt', (_, obstaclesIn) => {
      const pack = createPack();
      const mesh = jelly(dim);
      const velocity = fieldOn(mesh, () => [1, 0, 0]);
      const obstacles = obstaclesIn(pack, dim);
      const body = new SoftBody(pack, { ...mesh, velocity, obstacles, ...method, surfaceContact });
      advance(body, 150);
      expectClose(meanOf(body, 'velocity')[0], 1, 0.005);
      expectClose(lowestOf(body), 0, 1e-3);
    });

    test('a fast body lands in the valley of an open mesh, and stays on it', () => {
      const pack = createPack();
      const heightAt = (x) => 0.5 * Math.abs(x - 0.25);
      const mesh = { ...jelly(dim, [0, 1, 0]), youngsModulus: 1e6 };
      const body = new SoftBody(pack, {
        ...mesh,
        velocity: fieldOn(mesh, () => [0, -20, 0]),
        obstacles: [ground(pack, dim, heightAt)],
        friction: 0.3,
        damping: 0.01,
        ...method,
        surfaceContact,
      });
      const start = totalEnergy(body);
      for (let step = 0; step < 60; step++) {
        advance(body, 1);
        const heights = fieldOn({ dim, position: body.position }, ([x, y]) => [y - heightAt(x)]);
        // A penalty stops a vertex within v/√k, and a corner bears more than its own mass.
        expect(Math.min(...heights)).toBeGreaterThan((-4 * 20) / Math.sqrt(body.contactStiffness));
        expect(totalEnergy(body)).toBeLessThan(1.0001 * start);
      }
    });
  });

  test.each([
    ['ball', { type: 'sphere', radius: 0.02 }],
    ['box', { type: 'box', halfExtents: vector(dim, 0.015, 0.02, 0.015) }],
  ])('a small %s pushes a face only with surfaceContact', (_, shape) => {
    const [pushed, missed] = [true, false].map((surfaceContact) => {
      const center = vector(dim, 0.15, -0.05, 0.14);
      const obstacles = [{ ...shape, center, kinematic: true }];
      const options = { ...jelly(dim), gravity: undefined, friction: 0.5 };
      const body = build({ ...options, obstacles, surfaceContact, ...method });
      for (let step = 0; step < 20; step++) {
        center[1] += DT;
        advance(body, 1);
      }
      return meanOf(body, 'position')[1] - center[1];
    });
    expect(missed).toBeLessThan(0);
    expect(pushed).toBeGreaterThan(0.16);
  });

  test('a body lies on two thin bars between its vertices', () => {
    const obstacles = [0.05, 0.25].map((x) => ({
      type: 'capsule',
      start: vector(dim, x, -0.01, -1),
      end: vector(dim, x, -0.01, 1),
      radius: 0.01,
    }));
    const options = {
      ...jelly(dim, [0, 0.2, 0]),
      youngsModulus: 1e6,
      friction: 0.5,
      damping: 0.01,
    };
    const body = build({ ...options, obstacles, surfaceContact: true, ...method });
    advance(body, 90);
    expectClose(meanOf(body, 'position')[1], 0.15, 0.005);
  });

  test.each([2, 40])('a thin paddle at %d m/s strikes it, and feels what it gives', (speed) => {
    const center = vector(dim, -0.1, 0.1, 0.15);
    const paddle = { type: 'box', center, halfExtents: vector(dim, 0.01, 1, 1), kinematic: true };
    const options = { ...jelly(dim), youngsModulus: 1e7, gravity: undefined };
    const body = build({ ...options, obstacles: [paddle], ...method });
    advance(body, 1);
    let impulse = 0;
    for (let step = 0; step < 10; step++) {
      center[0] += speed * DT;
      advance(body, 1);
      impulse += body.reactionOn(paddle).force[0] * DT;
    }
    const [gained] = meanOf(body, 'velocity');
    expect(gained / speed).toBeGreaterThan(0.97);
    expect(gained / speed).toBeLessThan(2);
    expectClose(-impulse, massOf(body) * gained, 0, 1e-4);
  });

  test('the floor’s torque accounts for the angular momentum', () => {
    const floor = floorAt(dim, 0);
    const mesh = { ...jelly(dim, [0.2, 0.02, 0]), gravity: undefined };
    const velocity = fieldOn(mesh, () => [0.5, -0.5, 0]);
    const body = build({ ...mesh, velocity, obstacles: [floor], friction: 0.5, ...method });
    const start = spinOf(body);
    let twist = 0;
    for (let step = 0; step < 20; step++) {
      advance(body, 1);
      twist += body.reactionOn(floor).torque.at(-1) * DT;
    }
    expectClose(-twist, spinOf(body) - start, 0, 0.02);
  });

  test.each([0.01, 1, 3])('a lid of %d times its mass comes to rest on it', (share) => {
    const center = vector(dim, 0.15, 0.4, 0.15);
    const halfExtents = vector(dim, 0.2, 0.05, 0.2);
    const mass = share * 1000 * 0.3 ** dim;
    const lid = { type: 'box', center, halfExtents, kinematic: true, mass };
    const floor = floorAt(dim, 0);
    const options = { ...jelly(dim), youngsModulus: 1e6, friction: 0.5, damping: 0.02 };
    const body = build({ ...options, obstacles: [floor, lid], ...method });
    let speed = 0;
    for (let step = 0; step < 180; step++) {
      speed -= G * DT;
      center[1] += speed * DT;
      advance(body, 1);
      speed += (body.reactionOn(lid).force[1] / mass) * DT;
    }
    expectClose(center[1], 0.35, 0.01);
    expectClose(speed - G * DT, 0, 0.01);
    expectClose(body.reactionOn(floor).force[1], -G * (mass + massOf(body)), 0, 0.01);
  });

  test('a sensor is ignored, and distant obstacles change nothing', () => {
    const others = range(200).map((place) => ({
      type: 'sphere',
      center: vector(dim, place, 0, 0),
      radius: 0.4,
      sensor: place < 2,
    }));
    const [alone, among] = [[], others].map((extra) => {
      const body = build({
        ...jelly(dim, [0, 0.1, 0]),
        obstacles: [floorAt(dim, 0), ...extra],
        ...method,
      });
      advance(body, 20);
      return body.position;
    });
    expect(among).toEqual(alone);
  });
});

describe.each([2, 3])('in %iD', (dim) => {
  test.each([0.2, 0.5, 1])('a body that slides into a slope of %f of a mesh stays out', (slope) => {
    const pack = createPack();
    const heightAt = (x) => Math.max(0, x - 1) * slope;
    const mesh = jelly(dim);
    const velocity = fieldOn(mesh, () => [6, 0, 0]);
    const obstacles = [ground(pack, dim, heightAt)];
    const body = new SoftBody(pack, { ...mesh, velocity, obstacles });
    for (let step = 0; step < 30; step++) {
      body.step(DT);
      for (let at = 0; at < body.position.length; at += dim)
        expect(heightAt(body.position[at]) - body.position[at + 1]).toBeLessThan(0.002);
    }
  });
});
