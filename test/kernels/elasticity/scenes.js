// The pinned runs of this subject: see test/determinism/suite.js.
import { randomFloats, seeded } from '../../support/random.js';

/** Each mesh has enough elements to be shared among threads. */
function runBoth({ boxMesh, gridMesh }, material, evaluate) {
  return [gridMesh({ shape: [41, 44] }), boxMesh({ shape: [10, 9, 9] })].flatMap((mesh) => {
    const random = seeded(3);
    const { dim, elements, position: restPosition } = mesh;
    const count = elements.length / (dim + 1);
    const youngsModulus = randomFloats(random, count, 1, 2);
    const position = restPosition.map((value) => value + random(-0.02, 0.02));
    const gradient = new Float32Array(position.length);
    const hessian = new Float32Array(count * (dim === 2 ? 36 : 144));
    const energy = evaluate(
      { dim, elements, restPosition, youngsModulus, poissonRatio: 0.3, ...material },
      { position, gradient, hessian, definite: true },
    );
    return [Float64Array.of(energy), gradient, hessian];
  });
}

export const scenes = {
  neoHookean: {
    hash: '7cecb784',
    run: (carom, pack) =>
      runBoth(carom, { material: 'simkit' }, (options, args) =>
        carom.neoHookean(pack, { ...options, ...args }),
      ),
  },
  ElasticMesh: {
    hash: '905858a0',
    run: (carom, pack) =>
      runBoth(carom, { material: 'calibrated' }, (options, args) => {
        const mesh = new carom.ElasticMesh(pack, options);
        const energy = mesh.evaluate(args);
        mesh.dispose();
        return energy;
      }),
  },
};
