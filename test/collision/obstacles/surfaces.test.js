// Materials, seams, corners and grids mean the same in every system.
import { CollisionMesh, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { dot, scaled } from '../../support/vectors.js';
import {
  boxShell,
  FLOORS,
  G,
  groundMesh,
  HALF,
  list,
  Load,
  LOADS,
  MASS,
  plus,
  sampled,
  turned,
  turnOf,
} from './loads.js';

const pack = createPack();
const TYPES = Object.keys(FLOORS);
const gravity = [0, -G, 0];

describe.each(LOADS)('$kind in $dim D', ({ kind, dim }) => {
  const cut = (...vector) => vector.slice(0, dim);
  const load = (options) => new Load(pack, { kind, dim, at: [0, HALF, 0], gravity, ...options });
  const floorOf = (type, options) => ({ ...FLOORS[type](pack, dim), ...options });

  test.each(TYPES)("the friction of a %s replaces the system's own", (type) => {
    for (const [own, friction] of [
      [0, 0.4],
      [0.8, 0.2],
      [0.8, 0],
    ]) {
      const obstacles = [floorOf(type, { friction, userData: { friction: 9 } })];
      const sliding = load({ velocity: [3, 0, 0], friction: own, obstacles }).run(0.5);
      expectClose(sliding.velocity, cut(3 - 0.5 * friction * G, 0, 0), 0.03);
    }
  });

  test.each(TYPES)('a %s that is a conveyor brings it up to speed at μg', (type) => {
    const belt = floorOf(type, { surfaceVelocity: cut(1.6, 0, 1.2), friction: 0.4 });
    const speed = Math.hypot(...belt.surfaceVelocity);
    const carried = load({ obstacles: [belt] }).run(0.25);
    expectClose(carried.velocity, scaled(belt.surfaceVelocity, (0.1 * G) / speed), 0.03);
    expectClose(carried.run(0.5).velocity, belt.surfaceVelocity, 0.01);
  });

  test('a conveyor does not push along its normal', () => {
    const belt = floorOf('box', { surfaceVelocity: cut(0, 5, 0), friction: 1 });
    expectClose(load({ obstacles: [belt] }).run(0.5).center, cut(0, HALF, 0), 0.001);
  });

  test.each([{ sensor: true }, { mask: 0 }, { group: 0 }])('it falls through %o', (options) => {
    const obstacles = [floorOf('box', options), floorOf('open mesh', options)];
    const falling = load({ obstacles }).run(0.5);
    expectClose(falling.velocity, cut(0, -0.5 * G, 0), 0.002);
    expect(falling.system.reactionOn(obstacles[0]).force).toEqual(cut(0, 0, 0));
  });

  test('restitution is for balls alone', () => {
    const [plain, bumper] = [{}, { restitution: 1.5 }].map((options) => {
      const start = { at: [0, 0.2, 0], velocity: [0, -2, 0], gravity: [0, 0, 0] };
      return load({ ...start, obstacles: [floorOf('box', options)] }).run(0.2).velocity;
    });
    expectClose(bumper, kind === 'Balls' ? cut(0, 3, 0) : plain, 1e-5);
  });

  describe.each([
    { unit: 1, tilt: 0 },
    { unit: 1, tilt: 0.4 },
    { unit: 100, tilt: -2 },
  ])('at $unit to the metre, turned by $tilt', ({ unit, tilt }) => {
    const place = (...vector) => turned(scaled(cut(...vector), unit), tilt);
    const rotation = turnOf(dim, tilt);
    const half = scaled(cut(0.15, 0.15, 0.15), unit);
    const tiles = (tile) =>
      list(dim === 2 ? 12 : 60, (index) => ({
        center: place(0.3 * (index % 12) - 0.3, -0.15, 0.3 * Math.floor(index / 12) - 0.3),
        rotation,
        ...tile(index),
      }));
    const box = () => ({ type: 'box', halfExtents: half });
    const shell = () => ({ type: 'mesh', mesh: boxShell(pack, half) });
    const floors = {
      'flush boxes': () => tiles(box),
      'flush closed meshes': () => tiles(shell),
      'boxes beside meshes': () => tiles((index) => (index % 2 ? box() : shell())),
      'boxes that overlap': () =>
        tiles(() => ({ type: 'box', halfExtents: scaled(cut(0.22, 0.15, 0.19), unit) })),
      'boxes sunk into a plane': () => [
        { type: 'plane', point: cut(0, 0, 0), normal: place(0, 1, 0) },
        ...tiles(box).filter((_, index) => index % 2),
      ],
      'a fine mesh': () => [{ type: 'mesh', mesh: groundMesh(pack, dim, 90, 3 * unit), rotation }],
    };
    test.each(Object.keys(floors))('it slides over %s as over a plane', (name) => {
      const velocity = place(2, 0, 0.5);
      const sliding = load({
        unit,
        tilt,
        at: place(0, HALF, 0),
        velocity,
        gravity: place(...gravity),
        obstacles: floors[name](),
      });
      sliding
        .run(0.2)
        .run(1, { after: () => expectClose(sliding.velocity, velocity, 0.01 * unit) });
    });
  });

  const containers = {
    box: () => [{ type: 'box', center: cut(0, 0, 0), halfExtents: cut(1, 1, 1), inside: true }],
    mesh: () => [{ type: 'mesh', mesh: boxShell(pack, cut(1, 1, 1)), inside: true }],
    slabs: () =>
      list(2 * dim, (wall) => ({
        type: 'box',
        center: list(dim, (axis) => (axis === wall >> 1 ? (wall & 1 ? 1.05 : -1.05) : 0)),
        halfExtents: list(dim, (axis) => (axis === wall >> 1 ? 0.05 : 1.1)),
      })),
  };
  describe.each([3, 60])('thrown at %d m/s', (speed) => {
    test.each(Object.keys(containers))('a corner of a container of %s holds it', (name) => {
      const thrown = load({
        at: [0, 0.01, 0.02],
        velocity: [-speed, -speed, -speed],
        gravity: [-G, -G, -G],
        obstacles: containers[name](),
      });
      const inside = (point) => 1 - Math.max(...point.map(Math.abs));
      thrown.run(1.5, {
        after: () => expect(thrown.clearance(inside)).toBeGreaterThan(-thrown.sinkingAt(speed)),
      });
      if (speed > 10) return;
      expectClose(thrown.run(1).center, cut(HALF - 1, HALF - 1, HALF - 1), 0.002);
      expectClose(thrown.velocity, cut(0, 0, 0), 0.01);
    });
  });

  describe.each([30, 10, 4])('in a wedge of %d degrees', (degrees) => {
    const half = (degrees * Math.PI) / 360;
    const normals = [1, -1].map((side) => cut(side * Math.cos(half), Math.sin(half), 0));
    const top = 2 + HALF / Math.sin(half);
    const rim = top * Math.tan(half);
    const wedges = {
      planes: () => normals.map((normal) => ({ type: 'plane', point: cut(0, 0, 0), normal })),
      boxes: () =>
        normals.map((normal, side) => ({
          type: 'box',
          center: scaled(normal, -0.05),
          halfExtents: cut(0.05, top, 1),
          rotation: turnOf(dim, side ? -half : half),
        })),
      'a mesh': () => {
        const outline = [
          [rim, top],
          [0, 0],
          [-rim, top],
        ];
        const options =
          dim === 2
            ? { position: outline.flat(), segments: [0, 1, 1, 2] }
            : {
                position: [-1, 1].flatMap((z) => outline.flatMap((point) => [...point, z])),
                triangles: [0, 1, 3, 1, 4, 3, 1, 2, 4, 2, 5, 4],
              };
        return [{ type: 'mesh', mesh: new CollisionMesh(pack, { dim, ...options }) }];
      },
    };
    test.each(Object.keys(wedges))('of %s, it is held on both sides', (name) => {
      const obstacles = wedges[name]();
      // Substeps that shorten while rods are squeezed add energy, which is no fault of the wedge.
      const steady = kind === 'SpringNetwork of rods' ? { substeps: 40 } : {};
      const wedged = load({ at: [0, HALF / Math.sin(half) + 0.2, 0], obstacles, ...steady });
      const clearances = () => normals.map((normal) => wedged.clearance((at) => dot(at, normal)));
      const start = wedged.energy;
      wedged.run(2, {
        after() {
          expect(Math.min(...clearances())).toBeGreaterThan(-0.1 * HALF);
          expect(wedged.energy - start).toBeLessThan(0.001 * MASS * G);
        },
      });
      // A square with no friction goes on rattling.
      if (wedged.points.length > 1) return;
      expectClose(clearances(), [0, 0], 0.002);
      expectClose(wedged.velocity, cut(0, 0, 0), 0.02);
      const forces = obstacles.map((obstacle) => wedged.system.reactionOn(obstacle).force);
      expectClose(forces.reduce(plus), cut(0, -MASS * G, 0), 1);
    });
  });

  const height = (x, z) => 0.15 * (x * x + z * z) + 0.2 * Math.sin(2.1 * x + z);
  const grounds = {
    'a grid of y − height': () => sampled(pack, dim, 32, 4, (x, y, z) => y - height(x, z)),
    'a grid of ten times that': () =>
      sampled(pack, dim, 32, 4, (x, y, z) => 10 * (y - height(x, z))),
    'a grid of a tenth of that': () =>
      sampled(pack, dim, 32, 4, (x, y, z) => (y - height(x, z)) / 10),
    'a mesh': () => ({ type: 'mesh', mesh: groundMesh(pack, dim, 32, 4, height) }),
  };
  test.each(Object.keys(grounds))('hills of %s hold it, and add no energy', (name) => {
    const dropped = load({ at: [2, 1.5, 1], obstacles: [grounds[name]()] });
    let least = dropped.energy;
    dropped.run(4, {
      after() {
        // A ball that has sunk a little into a crease is lifted out, by up to 5 mm.
        expect(dropped.energy - least).toBeLessThan(0.005 * MASS * G);
        // `energy` leaves out what a blow stores for a moment in rods and in a jelly's contacts.
        if (dropped.points.length === 1) least = Math.min(least, dropped.energy);
        expect(dropped.clearance(([x, y, z = 0]) => y - height(x, z))).toBeGreaterThan(-0.03);
      },
    });
  });

  test('a thousand distant obstacles change nothing', () => {
    const distant = list(1000, (index) => ({
      ...(index % 2 ? { type: 'sphere', radius: 0.3 } : { type: 'box', halfExtents: cut(1, 1, 1) }),
      center: cut(20 + (index % 40), Math.floor(index / 40), 0),
    }));
    const [few, many] = [[], distant].map((others) => {
      const obstacles = [...others, floorOf('box', { friction: 0.3 })];
      return load({ at: [0, 0.3, 0], velocity: [2, 0, 1], obstacles }).run(0.5);
    });
    expectClose(many.points.flat(), few.points.flat(), 1e-4);
  });
});
