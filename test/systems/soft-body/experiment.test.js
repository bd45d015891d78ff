import { contact, createPack, neoHookean, SoftBody } from 'carom';
import { describe, expect, test, vi } from 'vitest';
import {
  blockOptions,
  MOST_ITERATIONS,
  printExperiment,
  reference,
  runExperiment,
} from '../../../bench/systems/soft-body/experiment.js';
import { expectClose } from '../../support/expect.js';

describe("SimKit's experiment", () => {
  test.each(['soft', 'stiff'])('the %s run matches at every frame', (name) => {
    const expected = reference[name];
    const run = runExperiment(createPack(), expected.contactStiffness);
    expect(run.converged).toBe(true);
    expect(run.iterations).toBeLessThanOrEqual(MOST_ITERATIONS);
    expect(run.verticesInside).toEqual(expected.verticesInside);
    expectClose(run.contactEnergy, expected.contactEnergy, 0.005);
    expectClose(run.penetration, expected.penetration, 0.0005);
    expectClose(run.meanDepth, expected.meanDepth, 0.0005);
    expectClose(run.maxDisplacement, expected.maxDisplacement, 0.001);
    for (const [frame, position] of Object.entries(expected.positions))
      expectClose(run.positions[frame], position, 2e-4);
  });

  test('the printed table holds the published figures', () => {
    const table = vi.spyOn(console, 'table').mockImplementation(() => {});
    vi.spyOn(console, 'log').mockImplementation(() => {});
    printExperiment();
    const column = (label) =>
      Object.values(table.mock.calls[0][0])
        .slice(0, 7)
        .map((row) => row[label]);
    expect(column('k = 5e4')).toEqual([0.281, 18, 0.101, 4.91, 20, 14, 0.044]);
    expect(column('k = 5e5')).toEqual([0.494, 21, 0.029, 1.15, 21, 11, 0.009]);
    vi.restoreAllMocks();
  });
});

describe('the perturbed state', () => {
  const { x, xCurr, xPrev, ...terms } = reference.perturbed;
  const pack = createPack();
  const dt = 0.02;
  const instant = 1e-9;
  const options = blockOptions({ type: 'sphere', center: [0, 0.4], radius: 0.16 }, 5e4);
  const sumOf = (names) =>
    x.map((_, entry) => names.reduce((sum, name) => sum + terms[name].gradient[entry], 0));
  function bodyAt(position, changes) {
    const body = new SoftBody(pack, { ...options, ...changes });
    body.position.set(position);
    return body;
  }
  /** From rest, a very short step gives the velocity −dt·∇E/m. */
  function gradientOf(body) {
    body.step(instant);
    return Array.from(body.velocity, (speed, entry) => (-speed * body.mass[entry >> 1]) / instant);
  }

  test('has the masses of the reference', () =>
    expectClose(bodyAt(x).mass, reference.block.masses, 0, 1e-6));

  test('the kernels give its elastic and contact terms', () => {
    const { dim, elements, position, youngsModulus, poissonRatio, obstacles } = options;
    const [elastic, touching] = [0, 1].map(() => new Float32Array(x.length));
    expectClose(
      neoHookean(pack, {
        dim,
        elements,
        restPosition: position,
        position: x,
        youngsModulus,
        poissonRatio,
        material: 'simkit',
        gradient: elastic,
      }),
      terms.elastic.energy,
      0,
      1e-5,
    );
    expectClose(elastic, terms.elastic.gradient, 1e-4);
    expectClose(
      contact(pack, {
        dim,
        position: x,
        mass: reference.block.masses,
        stiffness: 5e4,
        obstacles,
        gradient: touching,
      }).energy,
      terms.contact.energy,
      0,
      1e-5,
    );
    expectClose(touching, terms.contact.gradient, 1e-4);
  });

  // The pins' springs turn the rounding of the rest shape to f32 into 0.03 N.
  test.each([
    ['elastic', { gravity: [0, 0], pinned: [], obstacles: [] }, 1e-4],
    ['elastic gravity', { pinned: [], obstacles: [] }, 1e-4],
    ['elastic gravity contact', { pinned: [] }, 1e-4],
    ['elastic gravity contact pin', {}, 0.04],
  ])('the body has the terms: %s', (list, changes, tolerance) => {
    const names = list.split(' ');
    const body = bodyAt(x, changes);
    expectClose(
      body.energy().potential,
      names.reduce((sum, name) => sum + terms[name].energy, 0),
      0,
      1e-5,
    );
    expectClose(gradientOf(body), sumOf(names), tolerance);
  });

  test('its inertia is the kinetic energy of the velocity that the step adds', () => {
    const body = bodyAt(x);
    body.velocity.set(x.map((value, entry) => (value - 2 * xCurr[entry] + xPrev[entry]) / dt));
    expectClose(body.energy().kinetic, terms.inertia.energy, 0, 1e-5);
  });

  test('a force that balances inertia and the smooth terms makes it the end of the step', () => {
    const body = bodyAt(xCurr, { obstacles: [] });
    body.velocity.set(xCurr.map((value, entry) => (value - xPrev[entry]) / dt));
    body.force.set(sumOf(['elastic', 'gravity', 'pin', 'inertia']));
    expect(body.step(dt).converged).toBe(true);
    expectClose(body.position, x, 1e-5);
  });

  test('the total gradient is that of the energy, by finite differences', () => {
    const changes = { pinStiffness: 100 };
    const gradient = gradientOf(bodyAt(x, changes));
    const body = bodyAt(x, changes);
    const differences = x.map((value, entry) => {
      const [[ahead, high], [behind, low]] = [2e-4, -2e-4].map((change) => {
        body.position[entry] = value + change;
        return [body.position[entry], body.energy().potential];
      });
      body.position[entry] = value;
      return (high - low) / (ahead - behind);
    });
    expectClose(gradient, differences, 0.02, 1e-3);
  });
});
