// Irregular meshes of about 1 m, dropped from 0.5 m: the mean step and the worst.
import { boxMesh, createPack, SoftBody, tetrahedralize } from 'carom';
import { TorusKnotGeometry } from 'three';
import { seeded } from '../../../test/support/random.js';
import { rounded } from '../../support/format.js';

/** @import { Mesh, SoftBodyOptions } from 'carom' */

const STEPS = 180;
/** Each step's time is its best of so many runs, which all have the same bits. */
const RUNS = 3;

/** @returns {Mesh} */
function knot() {
  const { attributes, index } = new TorusKnotGeometry(0.27, 0.09).translate(0, 1, 0);
  return tetrahedralize({
    position: attributes.position,
    triangles: index,
    cellSize: 0.085,
  });
}

/**
 * A block that tapers to a small foot of light vertices, with every vertex out of place.
 * @returns {Mesh}
 */
function wedge() {
  const random = seeded(1);
  const mesh = boxMesh({ shape: [8, 14, 8], min: [-0.3, 0, -0.3], max: [0.3, 1, 0.3] });
  for (let at = 0; at < mesh.position.length; at += 3) {
    const [x, y, z] = mesh.position
      .subarray(at, at + 3)
      .map((value) => value + random(-0.015, 0.015));
    mesh.position.set([x * (0.3 + y) + 0.2 * y, 0.5 + y * (0.3 + 0.7 * y), z * (0.3 + y)], at);
  }
  return mesh;
}

/** @type {(mesh: Mesh, options: Partial<SoftBodyOptions>) => Record<string, string | number>} */
function drop(mesh, options) {
  const pack = createPack();
  const times = Array(STEPS).fill(Infinity);
  const reports = Array(STEPS);
  for (let run = 0; run < RUNS; run++) {
    const body = new SoftBody(pack, {
      ...mesh,
      youngsModulus: 1e6,
      poissonRatio: 0.4,
      density: 1000,
      gravity: [0, -9.81, 0],
      obstacles: [{ type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }],
      ...options,
    });
    for (let step = 0; step < STEPS; step++) {
      const before = performance.now();
      reports[step] = body.step(1 / 60);
      times[step] = Math.min(times[step], performance.now() - before);
    }
    body.dispose();
  }
  pack.dispose();
  return {
    elements: mesh.elements.length / 4,
    'mean ms': rounded(times.reduce((sum, time) => sum + time) / STEPS),
    'worst ms': rounded(Math.max(...times)),
    unconverged: reports.filter(({ converged }) => !converged).length,
    'depth mm': rounded(1000 * Math.max(...reports.map(({ contact }) => contact.maxDepth))),
  };
}

export function printLandings() {
  const meshes = { knot: knot(), wedge: wedge() };
  const settings = {
    plain: {},
    friction: { friction: 0.5 },
    'friction, order 1': { friction: 0.5, order: 1 },
  };
  console.log('\nDropped on a floor from 0.5 m.');
  console.table(
    Object.entries(meshes).flatMap(([name, mesh]) =>
      Object.entries(settings).map(([setting, options]) => ({
        mesh: name,
        setting,
        ...drop(mesh, options),
      })),
    ),
  );
}
