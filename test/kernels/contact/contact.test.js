import { contact, createPack, discMesh, gridMesh, lumpedMass } from 'carom';
import { describe, expect, test } from 'vitest';
import { distanceTo, slopeOf } from '../../collision/obstacles/reference.js';
import { sampleObstacles } from '../../collision/obstacles/samples.js';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';
import { addInto, itemOf, scaled } from '../../support/vectors.js';
import reference from './probes.json';

describe.each(BACKENDS)('contact on %s', (backend) => {
  const pack = createPack({ backend });
  const block = gridMesh({ shape: [10, 12], min: [-0.3, 0], max: [0.3, 0.8] });
  const mass = lumpedMass(pack, { ...block, density: 1 });
  const pressed = (y) =>
    contact(pack, {
      dim: 2,
      position: block.position,
      mass,
      stiffness: 5e4,
      obstacles: [{ type: 'sphere', center: [0, y], radius: 0.16 }],
    });
  const ground = [{ type: 'plane', point: [0, 0], normal: [0, 1] }];

  test('the ball inside the block', () => {
    expect(pressed(0.4).count).toBe(16);
    expectClose(pressed(0.4).energy, reference.restOverlap.energy, 2e-5);
  });

  test('the ball sweep', () => {
    expectClose(
      reference.ballSweep.centreY.map((y) => pressed(y).energy),
      reference.ballSweep.energies,
      2e-5,
    );
  });

  test('the ground probe', () => {
    const energies = reference.groundProbe.centreY.map((y) => {
      const disc = discMesh({ radius: 0.22, segments: 48, center: [0, y] });
      return contact(pack, {
        dim: 2,
        position: disc.position,
        mass: lumpedMass(pack, { ...disc, density: 1 }),
        stiffness: 5e3,
        obstacles: ground,
      }).energy;
    });
    expectClose(energies, reference.groundProbe.energies, 2e-5);
  });

  test('with no obstacles, nothing touches and every distance is infinite', () => {
    const distance = pack.f32(2);
    const vertexEnergy = pack.f32([1, 1]);
    expect(
      contact(pack, {
        dim: 2,
        position: [0, 0, 1, 1],
        mass: 1,
        stiffness: 1,
        obstacles: [],
        distance,
        vertexEnergy,
      }),
    ).toEqual({ energy: 0, count: 0, maxDepth: 0 });
    expect([...distance, ...vertexEnergy]).toEqual([Infinity, Infinity, 0, 0]);
  });

  test('a vertex on the surface is outside; an immovable one is counted and left alone; a NaN stays in its own item', () => {
    const force = pack.f32(10);
    const position = [0, 0, 0, -3, 0, -1, NaN, NaN, 0, -2];
    expect(
      contact(pack, {
        dim: 2,
        position,
        mass: [1, Infinity, 1, 1, NaN],
        stiffness: 4,
        obstacles: ground,
        force,
      }),
    ).toEqual({ energy: 2, count: 3, maxDepth: 3 });
    expect([...force]).toEqual([0, 0, 0, 0, 0, 4, 0, 0, 0, 0]);
  });

  test('more than a million vertices are summed in full', () => {
    const count = 2 ** 20 + 5;
    const position = pack.f32(count).fill(-1);
    position[count - 1] = -3;
    expect(
      contact(pack, {
        dim: 1,
        position,
        mass: 1,
        stiffness: 2,
        obstacles: [{ type: 'plane', point: [0], normal: [1] }],
      }),
    ).toEqual({ energy: count + 8, count, maxDepth: 3 });
  });
});

const measured = new Map();
/** Each vertex's distance and slope for each obstacle, worked out once. */
function measure(position, dim, obstacles) {
  const key = `${dim} ${position.length}`;
  const points = Array.from({ length: position.length / dim }, (_, i) => itemOf(position, i, dim));
  if (!measured.has(key))
    measured.set(
      key,
      points.map((point) =>
        obstacles.map((obstacle) => [distanceTo(obstacle, point), slopeOf(obstacle, point)]),
      ),
    );
  return measured.get(key);
}

test.each(FORMS)(`contact ${FORM_TITLE}`, (shape) =>
  atEveryLength(shape, [2, 3], (form, dim, count) => {
    const random = seeded(count + dim);
    const obstacles = sampleObstacles(dim);
    const x = randomFloats(random, count * dim, -1, 1);
    const [mass, m] = form.scalars(count, () => random(0.5, 2));
    const [stiffness, k] = form.scalars(count, () => random(1, 3));
    const filled = (width) => new Float32Array(count * width).fill(1);
    const expected = {
      gradient: [...filled(dim)],
      force: [...filled(dim)],
      hessian: [...filled(dim * dim)],
      distance: [],
      vertexEnergy: Array(count).fill(0),
    };
    measure(x, dim, obstacles).forEach((results, i) => {
      expected.distance[i] = Math.min(...results.map(([distance]) => distance));
      for (const [distance, slope] of results.filter(([distance]) => distance < 0)) {
        expected.vertexEnergy[i] += (k[i] * m[i] * distance ** 2) / 2;
        addInto(expected.gradient, i, scaled(slope, k[i] * m[i] * distance));
        addInto(expected.force, i, scaled(slope, -k[i] * m[i] * distance));
        addInto(
          expected.hessian,
          i,
          slope.flatMap((value) => scaled(slope, k[i] * m[i] * value)),
        );
      }
    });
    // Asking for distances takes another path to the same results.
    for (const hasDistance of [false, true]) {
      const outputs = {
        gradient: form.vectors(filled(dim), dim),
        force: form.vectors(filled(dim), dim),
        hessian: form.array(filled(dim * dim)),
        vertexEnergy: form.array(filled(1)),
      };
      if (hasDistance) outputs.distance = form.array(filled(1));
      const result = contact(form.pack, {
        dim,
        position: form.vectors(x, dim),
        mass,
        stiffness,
        obstacles,
        ...outputs,
      });
      for (const name in outputs)
        expectClose(form.read(outputs[name]), expected[name], name === 'hessian' ? 1e-4 : 2e-5);
      expect(result.count).toBe(expected.distance.filter((distance) => distance < 0).length);
      expectClose(
        [result.energy, result.maxDepth],
        [expected.vertexEnergy.reduce((a, b) => a + b, 0), -Math.min(0, ...expected.distance)],
        1e-6,
        1e-6,
      );
    }
  }),
);
