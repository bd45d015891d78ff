import { createPack, springForces, velocityVerletStep, verletStep } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';

describe.each(BACKENDS)('Verlet on %s', (backend) => {
  const pack = createPack({ backend });

  /** A unit oscillator released from x = 1, in either form. `reverse` turns time round. */
  const oscillators = {
    position(dt) {
      const position = pack.f32([1]);
      const previous = pack.f32([Math.cos(dt)]);
      const force = pack.f32(1);
      return {
        position,
        step() {
          force[0] = -position[0];
          verletStep(pack, { dim: 1, position, previous, force, dt });
        },
        reverse() {
          this.step();
          [position[0], previous[0]] = [previous[0], position[0]];
        },
        energy: () => (((position[0] - previous[0]) / dt) ** 2 + position[0] * previous[0]) / 2,
      };
    },
    velocity(dt) {
      const position = pack.f32([1]);
      const velocity = pack.f32(1);
      const force = pack.f32([-1]);
      return {
        position,
        step: () =>
          velocityVerletStep(pack, {
            dim: 1,
            position,
            velocity,
            force,
            dt,
            computeForce: () => (force[0] -= position[0]),
          }),
        reverse: () => (velocity[0] *= -1),
        energy: () => (velocity[0] ** 2 + position[0] ** 2) / 2,
      };
    },
  };
  function advance(oscillator, steps) {
    for (let step = 0; step < steps; step++) oscillator.step();
    return oscillator;
  }

  test('the hanging mass', () => {
    const position = pack.f32([0, 13.1]);
    const previous = pack.f32([0, 10]);
    const force = pack.f32(2);
    const path = [];
    for (let step = 0; step < 2000; step++) {
      springForces(pack, {
        dim: 1,
        position,
        springs: [0, 1],
        restLength: 15,
        stiffness: 50,
        force: force.fill(0),
      });
      verletStep(pack, {
        dim: 1,
        position,
        previous,
        force,
        mass: [Infinity, 5.5],
        gravity: [9.81],
        drag: 1.05,
        dt: 0.1,
      });
      path.push(position[1]);
    }
    expectClose(
      [1, 2, 3, 10, 50, 100, 2000].map((step) => path[step - 1]),
      [16.41165, 19.62984, 22.4638, 19.75001, 20.8805, 12.03585, 16.0791],
      5e-5,
    );
    expect(position[0]).toBe(0);
  });

  describe.each(Object.keys(oscillators))('the %s form', (form) => {
    test('converges at second order', () => {
      const errors = [8, 16, 32].map((steps) =>
        Math.abs(advance(oscillators[form](2 / steps), steps).position[0] - Math.cos(2)),
      );
      expectClose(
        [Math.log2(errors[0] / errors[1]), Math.log2(errors[1] / errors[2])],
        [2, 2],
        0.15,
      );
    });

    test('runs backwards to its start', () => {
      const oscillator = advance(oscillators[form](0.1), 115);
      oscillator.reverse();
      expectClose(advance(oscillator, 115).position[0], 1, 1e-5);
    });

    test('keeps an oscillator within its bound of dt² / 8 in energy, over 800 periods', () => {
      const oscillator = oscillators[form](0.1);
      for (let leg = 0; leg < 100; leg++)
        expectClose(advance(oscillator, 500).energy(), 0.5, 0.01 / 8 + 1e-4);
    });
  });

  test('a changing dt keeps free fall exact', () => {
    const position = pack.f32(1);
    const previous = pack.f32([-0.5 * 8 * 0.125 ** 2]);
    [0.25, 0.125, 0.5, 0.125].reduce((previousDt, dt) => {
      verletStep(pack, { dim: 1, position, previous, gravity: [-8], dt, previousDt });
      return dt;
    }, 0.125);
    expect(position[0]).toBe(-4);
  });

  test('the velocity form falls correctly from 100 m at 600 Hz', () => {
    const position = pack.f32([100]);
    const velocity = pack.f32(1);
    const force = pack.f32(1);
    for (let step = 0; step < 600; step++)
      velocityVerletStep(pack, {
        dim: 1,
        position,
        velocity,
        force,
        gravity: [-9.81],
        dt: 1 / 600,
        computeForce() {},
      });
    expectClose(100 - position[0], 4.905, 1e-3);
  });

  test('an immovable item keeps its velocity, and a step of 0 changes nothing', () => {
    const position = pack.f32([1]);
    const previous = pack.f32([0.5]);
    const velocity = pack.f32([2]);
    const force = pack.f32([9]);
    const shared = { dim: 1, position, force, gravity: [-9.81] };
    verletStep(pack, { ...shared, previous, dt: 0 });
    velocityVerletStep(pack, {
      ...shared,
      velocity,
      dt: 0,
      computeForce: () => expect.fail('no step was taken'),
    });
    expect([...position, ...previous, ...velocity, ...force]).toEqual([1, 0.5, 2, 9]);
    verletStep(pack, { ...shared, previous, dt: 0.25, mass: Infinity, drag: 3 });
    velocityVerletStep(pack, {
      ...shared,
      velocity,
      dt: 0.25,
      mass: Infinity,
      computeForce: () => force.fill(5),
    });
    expect([...position, ...velocity]).toEqual([2, 2]);
  });

  test('a step whose computeForce throws is taken back', () => {
    const position = pack.f32([1, 2]);
    const velocity = Float64Array.of(0.1, 4);
    const force = pack.f32([5, 6]);
    const computeForce = () =>
      springForces(pack, { dim: 1, position, springs: [0, 2], restLength: 1, stiffness: 1, force });
    expectRefusal(
      () => velocityVerletStep(pack, { dim: 1, position, velocity, force, dt: 1, computeForce }),
      RangeError,
      /springs\[1\]/,
    );
    expect([...position, ...velocity, ...force]).toEqual([1, 2, 0.1, 4, 5, 6]);
  });

  test('an async computeForce is refused, and so is one that returns a promise', () => {
    const state = { position: pack.f32([1]), velocity: pack.f32([2]), force: pack.f32([3]) };
    for (const computeForce of [async () => {}, () => Promise.resolve()]) {
      expectRefusal(
        () => velocityVerletStep(pack, { dim: 1, ...state, dt: 1, computeForce }),
        TypeError,
        /computeForce must add its forces before it returns/,
      );
      expect(Object.values(state).flatMap((array) => [...array])).toEqual([1, 2, 3]);
    }
  });

  test('the velocity form steps back in time with a negative dt', () => {
    const state = { position: pack.f32([1]), velocity: pack.f32(1), force: pack.f32([-1]) };
    const computeForce = () => (state.force[0] -= state.position[0]);
    for (let step = 0; step < 100; step++)
      velocityVerletStep(pack, { dim: 1, ...state, dt: -0.01, computeForce });
    expectClose([state.position[0], state.velocity[0]], [Math.cos(1), Math.sin(1)], 1e-4);
  });

  test('computeForce may itself step other arrays', () => {
    const [outer, inner] = [1, 2].map((dim) => ({
      dim,
      position: pack.f32(dim),
      velocity: pack.f32(dim),
      force: pack.f32(dim),
      gravity: Array(dim).fill(2 * dim),
      dt: dim,
    }));
    velocityVerletStep(pack, {
      ...outer,
      computeForce: () => velocityVerletStep(pack, { ...inner, computeForce() {} }),
    });
    expect([...outer.position, ...outer.velocity, ...inner.position, ...inner.velocity]).toEqual([
      1, 2, 8, 8, 8, 8,
    ]);
  });
});

describe.each([false, true])('verletStep, with drag and a changed dt: %s', (isFull) => {
  test.each(FORMS)(FORM_TITLE, (shape) =>
    atEveryLength(shape, [1, 2, 3], (form, dim, count) => {
      const random = seeded(count + dim);
      const [x, old, f] = [0, 1, 2].map(() => randomFloats(random, count * dim, -1, 1));
      const [mass, m] = form.scalars(count, () => random(0.5, 2));
      const [drag, c] = form.scalars(count, () => random(0, 2));
      const [position, previous, force] = [x, old, f].map((values) => form.vectors(values, dim));
      const gravity = [1, -9.81, 3].slice(0, dim);
      const dt = 0.1;
      const previousDt = isFull ? 0.15 : dt;
      verletStep(form.pack, {
        dim,
        position,
        previous,
        force,
        mass,
        gravity,
        dt,
        ...(isFull && { drag, previousDt }),
      });
      expectClose(
        form.read(position),
        Array.from(x, (_, k) => {
          const i = Math.floor(k / dim);
          const velocity = (x[k] - old[k]) / previousDt;
          const acceleration = (f[k] - (isFull ? c[i] * velocity : 0)) / m[i] + gravity[k % dim];
          return x[k] + (velocity + (acceleration * (dt + previousDt)) / 2) * dt;
        }),
        1e-6,
      );
      expectClose(form.read(previous), x, 0);
    }),
  );
});

test.each(FORMS)(`velocityVerletStep ${FORM_TITLE}`, (shape) =>
  atEveryLength(shape, [1, 2, 3], (form, dim, count) => {
    const random = seeded(count + dim);
    const [x, v, f] = [0, 1, 2].map(() => randomFloats(random, count * dim, -1, 1));
    const [mass, m] = form.scalars(count, () => random(0.5, 2));
    const [position, velocity, force] = [x, v, f].map((values) => form.vectors(values, dim));
    const gravity = [1, -9.81, 3].slice(0, dim);
    const dt = 0.1;
    const acceleration = (k, value) => value / m[Math.floor(k / dim)] + gravity[k % dim];
    const next = Array.from(x, (_, k) => x[k] + v[k] * dt + (acceleration(k, f[k]) * dt * dt) / 2);
    function computeForce() {
      expectClose(form.read(position), next, 1e-6);
      for (const array of [force].flat()) array.forEach((_, k) => (array[k] += 3));
    }
    velocityVerletStep(form.pack, {
      dim,
      position,
      velocity,
      force,
      mass,
      gravity,
      dt,
      computeForce,
    });
    expectClose(
      form.read(velocity),
      Array.from(v, (_, k) => v[k] + ((acceleration(k, f[k]) + acceleration(k, 3)) * dt) / 2),
      1e-6,
    );
    expectClose(form.read(force), Array(count * dim).fill(3), 0);
  }),
);

describe.each(BACKENDS)('with a remainder, on %s', (backend) => {
  const pack = createPack({ backend, maxBytes: 1 << 16 });

  test.each([
    [100, 480, {}],
    [100, 4000, { mass: [1, 2, 3, 4, 5] }],
    [2000, 480, { force: Array(10).fill(0), drag: 1e-9 }],
  ])('a fall from %i m at %i Hz is right', (height, rate, more) => {
    const dt = 1 / rate;
    const position = pack.f32(10).fill(height);
    const [previous, remainder] = [pack.f32(position), pack.f32(10)];
    for (let step = 0; step < rate; step++)
      verletStep(pack, { dim: 2, position, previous, remainder, gravity: [0, -9.81], dt, ...more });
    const fallen = Array.from({ length: 10 }, (_, at) => (at % 2) * (9.81 / 2) * (1 + dt));
    expectClose(
      position.map((value) => height - value),
      fallen,
      0,
      1e-3,
    );
  });
});
