// A liquid against hydrostatics, waves, Torricelli and Nusselt.
import { CollisionMesh, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  DENSITY,
  DT,
  fill,
  G,
  list,
  massOf,
  mean,
  meanAlong,
  placesOf,
  point,
  rmsSpeed,
  run,
  spacingIn,
  tankOf,
  topSpeed,
  totalEnergy,
  water,
} from './support.js';

describe.each([2, 3])('in %iD', (dim) => {
  const spacing = spacingIn(dim);

  test.each([0, 0.007, 0.019, 0.031])(
    'still water stays still, and weighs on its tank, %d m off the grid',
    (offset) => {
      const low = list(dim, () => offset);
      const tank = tankOf(low, point(dim, offset + 0.8, 2, offset + 0.4));
      const position = fill(spacing, low, point(dim, offset + 0.8, offset + 0.4, offset + 0.4));
      const still = water(dim, position, { obstacles: [tank] });
      run(still, 5, () => expect(rmsSpeed(still)).toBeLessThan(0.02));
      expectClose(meanAlong(still, 1) - offset, 0.2, 0.004);
      expectClose(-still.reactionOn(tank).force[1] / (massOf(still) * G), 1, 0.02);
    },
  );

  test('water in a round bowl is as still as in a box, and falls asleep', () => {
    const bowl = { type: 'sphere', center: point(dim, 0, 0), radius: 0.5, inside: true };
    const isInBowl = (place) => Math.hypot(...place) < 0.5 - 0.3 * spacing;
    const position = fill(spacing, point(dim, -0.5, -0.5, -0.5), point(dim, 0.5, 0, 0.5), isInBowl);
    const still = run(water(dim, position, { obstacles: [bowl] }), 30);
    expect(still.isResting(0)).toBe(true);
    expectClose(-still.reactionOn(bowl).force[1] / (massOf(still) * G), 1, 0.03);
  });

  test('a dam that breaks gains no energy, and keeps its volume for two minutes', () => {
    const position = fill(spacing, point(dim, 0, 0, 0), point(dim, 0.4, 0.8, 0.4));
    const bounds = { min: point(dim, 0, 0, 0), max: point(dim, 1, 2, 0.4) };
    const dam = water(dim, position, { bounds, sleep: false });
    const first = totalEnergy(dam);
    let least = first;
    run(dam, 120, () => {
      least = Math.min(least, totalEnergy(dam));
      expect(totalEnergy(dam)).toBeLessThan(least + 0.03 * first);
    });
    expectClose(meanAlong(dam, 1) / 0.16, 1, 0.03);
    expect(rmsSpeed(dam)).toBeLessThan(0.02);
  });

  test('the pressure on a side grows with depth', () => {
    const plates = list(3, (place) => ({
      type: 'box',
      center: point(dim, 0.9, 0.16 + 0.32 * place, 0.16),
      halfExtents: point(dim, 0.5, 0.16, 1),
    }));
    const bounds = { min: point(dim, 0, 0, 0), max: point(dim, Infinity, 2, 0.32) };
    const position = fill(spacing, bounds.min, point(dim, 0.4, 0.8, 0.32));
    const still = run(water(dim, position, { bounds, obstacles: plates }), 2);
    const forceOver = (depth) =>
      ((DENSITY * G * Math.max(depth, 0) ** 2) / 2) * (dim === 3 ? 0.32 : 1);
    plates.forEach((plate, place) => {
      const expected = forceOver(0.8 - 0.32 * place) - forceOver(0.48 - 0.32 * place);
      // A plate's edge is known to a cell.
      const edge = forceOver(0.8) * (spacing / 0.8) * 2;
      expectClose(still.reactionOn(plate).force[0], expected, edge);
    });
  });

  test.each([0.5, 0.513, 0.527])(
    'a sheet at x = %d holds two levels apart, and bears their difference',
    (x) => {
      const pack = createPack();
      const sheet =
        dim === 2
          ? { position: [x, -1, x, 3], segments: [0, 1] }
          : { position: [x, -1, -1, x, 3, -1, x, 3, 2, x, -1, 2], triangles: [0, 1, 2, 0, 2, 3] };
      const wall = { type: 'mesh', mesh: new CollisionMesh(pack, { dim, ...sheet }) };
      const bounds = { min: point(dim, x - 0.48, 0, 0), max: point(dim, x + 0.48, 3, 0.32) };
      const deep = fill(spacing, bounds.min, point(dim, x, 0.6, 0.32));
      const shallow = fill(spacing, point(dim, x, 0, 0), point(dim, x + 0.48, 0.28, 0.32));
      const still = run(water(dim, [...deep, ...shallow], { bounds, obstacles: [wall] }, pack), 6);
      expect(placesOf(still).filter(([along]) => along < x)).toHaveLength(deep.length / dim);
      const expected = ((DENSITY * G * (0.6 ** 2 - 0.28 ** 2)) / 2) * (dim === 3 ? 0.32 : 1);
      expectClose(still.reactionOn(wall).force[0] / expected, 1, 0.06);
      expect(rmsSpeed(still)).toBeLessThan(0.02);
    },
  );

  test.each([0, 0.01, 0.02, 0.03])(
    'a layer under a ceiling %d m off the grid falls from it',
    (offset) => {
      const bounds = { min: point(dim, 0, 0, 0), max: point(dim, 0.6, 1 + offset, 0.2) };
      const layer = water(dim, fill(0.02, point(dim, 0, 0.92 + offset, 0), bounds.max), {
        spacing: 0.02,
        bounds,
      });
      expectClose(meanAlong(run(layer, 0.4), 1), 0.96 + offset - (G * 0.4 ** 2) / 2, 0.1);
    },
  );

  test('it falls freely, to the digit', () => {
    const drop = water(dim, fill(spacing, point(dim, 0, 0, 0), point(dim, 0.2, 0.2, 0.2)));
    expectClose(meanAlong(run(drop, 1), 1), 0.1 - G / 2, 1e-3);
  });

  test('a force that cancels its weight holds it where it is', () => {
    const drop = water(dim, fill(spacing, point(dim, 0, 0, 0), point(dim, 0.2, 0.2, 0.2)));
    for (let index = 0; index < drop.count; index++)
      drop.force[dim * index + 1] = (massOf(drop) / drop.count) * G;
    expectClose(meanAlong(run(drop, 1), 1), 0.1, 1e-3);
  });

  test.each([0, 0.5])(
    'particles that are given at %d of their spacing ease apart, with no speed',
    (share) => {
      const cube = fill(0.02, point(dim, -0.1, -0.1, -0.1), point(dim, 0.1, 0.1, 0.1));
      const crowd = water(
        dim,
        cube.map((part) => part * share),
        { spacing: 0.02, gravity: point(dim, 0, 0) },
      );
      run(crowd, 5, () => expect(topSpeed(crowd)).toBe(0));
      const spreadOf = (values) => Math.sqrt(mean([...values].map((part) => part * part)));
      expectClose(spreadOf(crowd.position) / spreadOf(cube), 1, 0.15);
    },
  );

  test.each([
    ['sphere', 100],
    ['sphere', 500],
    ['box', 100],
    ['box', 900],
  ])("another engine's %s of %d kg/m³ displaces its weight", (type, density) => {
    const [radius, floor] = [0.16, 0.8 ** (dim - 1)];
    const sunkBy = {
      box: (depth) => depth * 0.4 ** (dim - 1),
      sphere: (depth) =>
        dim === 3
          ? Math.PI * depth ** 2 * (radius - depth / 3)
          : radius ** 2 * Math.acos(1 - depth / radius) -
            (radius - depth) * Math.sqrt(depth * (2 * radius - depth)),
    }[type];
    const height = type === 'box' ? 0.2 : 2 * radius;
    const mass = density * sunkBy(height);
    const size = type === 'box' ? { halfExtents: point(dim, 0.2, 0.1, 0.2) } : { radius };
    const body = { type, center: point(dim, 0, 0.7), mass, ...size };
    const bounds = { min: point(dim, -0.4, 0, -0.4), max: point(dim, 0.4, 3, 0.4) };
    const pool = water(dim, fill(spacing, bounds.min, point(dim, 0.4, 0.48, 0.4)), {
      bounds,
      obstacles: [body],
    });
    let speed = 0;
    const heights = list(480, () => {
      speed -= G * DT;
      body.center[1] += speed * DT;
      pool.step(DT);
      speed += (pool.reactionOn(body).force[1] / mass) * DT;
      return body.center[1];
    });
    const depths = list(1000, (step) => (height * step) / 1000);
    const depth = depths.find((each) => DENSITY * sunkBy(each) >= mass);
    expectClose(
      mean(heights.slice(-180)),
      0.48 + mass / DENSITY / floor - depth + height / 2,
      0.7 * spacing,
    );
  });
});

test.each([
  [2, 0.02, 0.02],
  [3, 0.025, 0.04],
])('a tank sloshes at its period in %iD', (dim, spacing, tolerance) => {
  const [depth, wave] = [0.4, Math.PI];
  const rate = Math.sqrt(G * wave * Math.tanh(wave * depth));
  const bounds = { min: point(dim, 0, 0, 0), max: point(dim, 1, 2, 0.2) };
  const tank = water(dim, fill(spacing, bounds.min, point(dim, 1, depth, 0.2)), {
    spacing,
    bounds,
  });
  const size = (0.03 * rate) / Math.sinh(wave * depth);
  placesOf(tank).forEach(([x, y], index) => {
    const velocity = [
      Math.cosh(wave * y) * Math.sin(wave * x),
      -Math.sinh(wave * y) * Math.cos(wave * x),
    ];
    tank.velocity.set(
      velocity.map((part) => size * part),
      dim * index,
    );
  });
  const crossings = [];
  let last = 1;
  run(tank, 5.2, (step) => {
    const offset = meanAlong(tank, 0) - 0.5;
    if (last < 0 && offset >= 0) crossings.push((step - offset / (offset - last)) * DT);
    last = offset;
  });
  expect(crossings).toHaveLength(4);
  expectClose((crossings[3] - crossings[0]) / 3 / ((2 * Math.PI) / rate), 1, tolerance);
});

test.each([0.002, 0.05])(
  'two vessels that meet under a wall of radius %d come to one level',
  (radius) => {
    const wall = { type: 'capsule', start: [0.5, 0.15], end: [0.5, 2], radius };
    const isWet = ([x, y]) => y < 0.15 - radius || x < 0.49 - radius;
    const bounds = { min: [0, 0], max: [1, 3] };
    const vessels = run(
      water(2, fill(0.02, [0, 0], [1, 0.9], isWet), { bounds, obstacles: [wall] }),
      30,
    );
    expectClose(placesOf(vessels).filter(([x]) => x < 0.5).length / vessels.count, 0.5, 0.01);
  },
);

test('a jet leaves at the speed of a fall from the surface', () => {
  const side = (from, to) => ({
    type: 'capsule',
    start: [0.004, from],
    end: [0.004, to],
    radius: 0.004,
  });
  const floor = { type: 'box', center: [-1, -0.5], halfExtents: [1, 0.5] };
  const tank = water(2, fill(0.02, [-1.5, 0], [0, 1.3]), {
    bounds: { min: [-1.5, -Infinity], max: [Infinity, Infinity] },
    obstacles: [side(-1, 0.18), side(0.42, 3), floor],
  });
  const places = placesOf(run(tank, 1));
  const head = (places.filter(([x]) => x < 0).length * 0.02 ** 2) / 1.5 - 0.3;
  const speeds = places.flatMap(([x], index) =>
    x > 0.1 && x < 0.5 ? [tank.velocity[2 * index]] : [],
  );
  expectClose(mean(speeds) / Math.sqrt(2 * G * head), 1, 0.08);
});

test.each([
  [0.05, 5],
  [0.05, 100],
  [0.1, 20],
])('a film %d m deep, of %d Pa·s, runs down a slope at its true speed', (depth, viscosity) => {
  const [cosine, sine] = [Math.cos(0.15), Math.sin(0.15)];
  const position = fill(0.005, [-1.5, 0], [1.5, depth]).map((_, entry, level) => {
    const [x, y] = [level[entry - (entry % 2)], level[entry - (entry % 2) + 1]];
    return entry % 2 ? y * cosine - x * sine : x * cosine + y * sine;
  });
  const slope = { type: 'plane', point: [0, 0], normal: [sine, cosine] };
  const film = water(2, position, { spacing: 0.005, viscosity, obstacles: [slope] });
  run(film, Math.max(0.3, (1.6 * DENSITY * depth ** 2) / viscosity));
  const speeds = placesOf(film).flatMap(([x], index) =>
    x > 0.3 && x < 0.9 ? [film.velocity[2 * index] / cosine] : [],
  );
  expectClose(mean(speeds) / ((DENSITY * G * sine * depth ** 2) / (3 * viscosity)), 1, 0.07);
});

test('a glass with walls of 4 mm spills nothing as it is carried and tilted', () => {
  const corners = [
    [-0.202, 0.8],
    [-0.202, -0.002],
    [0.202, -0.002],
    [0.202, 0.8],
  ];
  const walls = list(3, (side) => ({
    type: 'capsule',
    start: corners[side],
    end: corners[side + 1],
    radius: 0.002,
  }));
  const drink = water(2, fill(0.02, [-0.2, 0], [0.2, 0.3]), { obstacles: walls });
  run(drink, 2, (step) => {
    const eased = (1 - Math.cos((Math.PI * step) / 120)) / 2;
    const [cosine, sine] = [Math.cos(0.6 * eased), Math.sin(0.6 * eased)];
    const placed = corners.map(([x, y]) => [
      cosine * x - sine * y + 2 * eased,
      sine * x + cosine * y,
    ]);
    walls.forEach((wall, side) =>
      Object.assign(wall, { start: placed[side], end: placed[side + 1] }),
    );
  });
  for (const [x, y] of placesOf(drink)) {
    expect(Math.abs(Math.cos(0.6) * (x - 2) + Math.sin(0.6) * y)).toBeLessThan(0.202);
    expect(Math.cos(0.6) * y - Math.sin(0.6) * (x - 2)).toBeGreaterThan(-0.002);
  }
});

test('a scene in pixels behaves like one in metres', () => {
  const heightIn = (unit) => {
    const bounds = { min: [0, 0], max: [unit, 2 * unit] };
    const position = fill(0.02 * unit, [0, 0], [0.4 * unit, 0.8 * unit]);
    return (
      meanAlong(
        run(water(2, position, { spacing: 0.02 * unit, gravity: [0, -G * unit], bounds }), 0.3),
        1,
      ) / unit
    );
  };
  expectClose(heightIn(500), heightIn(1), 1e-3);
});
