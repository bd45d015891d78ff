import { plainRestShapes, plainTetrahedra, plainTriangles } from './plain.js';

/** @import { Mesh, Pack } from 'carom' */
/** @import { BuiltCase, Carom, Case } from '../../support/cases.js' */
/** @typedef {'plain' | 'neoHookean' | 'ElasticMesh'} Way */

const MATERIAL = { youngsModulus: 2.5, poissonRatio: 0.25 };
const MU = 1;
/** Lamé's λ and μ together, as the calibrated material has it. */
const LAMBDA = 2;

/**
 * The energy and gradient of a mesh that has been stretched and rippled.
 * @type {(carom: Carom, pack: Pack, mesh: Mesh, way: Way, isInPack: boolean) => BuiltCase}
 */
export function elasticCase(carom, pack, mesh, way, isInPack) {
  const { dim } = mesh;
  /** @type {(values: Float32Array) => Float32Array} */
  const placed = (values) => (isInPack ? pack.f32(values) : values);
  const position = placed(
    mesh.position.map((value, entry) => 1.01 * value + 0.01 * Math.sin(entry)),
  );
  const gradient = placed(new Float32Array(position.length));
  if (way === 'plain') {
    const law = dim === 3 ? plainTetrahedra : plainTriangles;
    const shapes = plainRestShapes(dim, mesh.position, mesh.elements);
    return {
      result: gradient,
      run: () => law(position, mesh.elements, shapes, MU, LAMBDA, gradient),
    };
  }
  const elements = isInPack ? pack.u32(mesh.elements) : mesh.elements;
  const options = { dim, elements, restPosition: placed(mesh.position), ...MATERIAL };
  if (way === 'neoHookean') {
    const args = { ...options, position, gradient };
    return { result: gradient, run: () => carom.neoHookean(pack, args) };
  }
  const prepared = new carom.ElasticMesh(pack, options);
  return { result: gradient, run: () => prepared.evaluate({ position, gradient }) };
}

/** @type {(way: Way) => Case} */
const onABox = (way) => (carom, pack, make, isPlain) => {
  // One float an item tells how many items there are, and where their arrays go.
  const sample = make.floats(1, 0, 1);
  const isInPack = sample.buffer === pack.f32(1).buffer;
  const cells = Math.round(Math.cbrt(sample.length / 6));
  const layers = Math.ceil(sample.length / (6 * cells * cells));
  const box = carom.boxMesh({
    shape: [cells + 1, cells + 1, layers + 1],
    max: [cells, cells, layers],
  });
  const mesh = { ...box, elements: box.elements.slice(0, 4 * sample.length) };
  return elasticCase(carom, pack, mesh, isPlain ? 'plain' : way, isInPack);
};

/** @type {Record<string, Case>} */
export const cases = { neoHookean: onABox('neoHookean'), ElasticMesh: onABox('ElasticMesh') };
