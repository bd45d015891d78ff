// The pinned run of this subject: see test/determinism/suite.js.
import { randomFloats, seeded } from '../../support/random.js';

export const scenes = {
  'a cage, and a surface bound to it': {
    hash: '23bbdf64',
    run({ BoundSurface, boxMesh, meshSurface, tetrahedralize }, pack) {
      const random = seeded(4);
      const lump = boxMesh({ shape: [4, 4, 4] });
      const triangles = meshSurface(lump);
      const position = lump.position.map((value) => value + random(-0.1, 0.1));
      const cage = tetrahedralize({ position, triangles, cellSize: 0.4 });
      // Enough vertices to be shared among threads.
      const drawn = {
        position: randomFloats(random, 27_003, 0.1, 0.9),
        normal: randomFloats(random, 27_003, -1, 1),
      };
      const surface = new BoundSurface(pack, { cage, ...drawn });
      surface.update({
        cagePosition: cage.position.map((value) => value + random(-0.05, 0.05)),
        ...drawn,
      });
      surface.dispose();
      return [cage.position, cage.elements, drawn.position, drawn.normal];
    },
  },
};
