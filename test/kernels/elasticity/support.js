import { boxMesh, gridMesh } from 'carom';
import { randomFloats, seeded } from '../../support/random.js';

/**
 * The first `count` elements of a regular mesh, every other one mirrored, with each coordinate
 * moved by up to `shake`.
 */
export function scene(dim, count, shake) {
  const random = seeded(count);
  const mesh =
    dim === 2
      ? gridMesh({ shape: [24, 24], max: [23, 23] })
      : boxMesh({ shape: [7, 7, 7], max: [6, 6, 6] });
  const elements = mesh.elements.slice(0, count * (dim + 1));
  const restPosition = mesh.position.map((value) => value + random(-0.1, 0.1));
  for (let entry = 0; entry < elements.length; entry += 2 * (dim + 1))
    elements.subarray(entry, entry + 2).reverse();
  const position = restPosition.map((value) => value + random(-shake, shake));
  return {
    dim,
    elements,
    restPosition,
    position,
    material: 'simkit',
    youngsModulus: randomFloats(random, count, 0.5, 2),
    poissonRatio: randomFloats(random, count, 0.25, 0.45),
  };
}
