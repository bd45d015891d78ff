import { CollisionMesh, contact, createPack } from 'carom';
import { expect, test } from 'vitest';
import { star } from '../../collision/collision-mesh/samples.js';
import { sampleObstacles } from '../../collision/obstacles/samples.js';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';

const COUNT = 1300;

function scatter(pack, number) {
  const random = seeded(number);
  const mesh = new CollisionMesh(pack, star(4));
  const [sphere, plane, box, capsule, grid] = sampleObstacles(2);
  const ledge = new CollisionMesh(pack, { dim: 2, position: [1, -3, -1, -3] });
  const kinds = [
    (center) => ({ ...sphere, center }),
    (center) => ({ ...box, center }),
    (start) => ({ ...capsule, start, end: [start[0] + 1, start[1]] }),
    (origin) => ({ ...grid, origin }),
    (center) => ({ type: 'mesh', mesh, center }),
  ];
  const scattered = Array.from({ length: number }, (_, index) =>
    kinds[index % 5](randomFloats(random, 2, -6, 6)),
  );
  return [...scattered, { ...plane, point: [0, -5] }, { type: 'mesh', mesh: ledge }];
}

test.each(
  BACKENDS.flatMap((backend) =>
    [12, 200].flatMap((number) =>
      [true, false].map((hasDistance) => [number, backend, hasDistance]),
    ),
  ),
)(
  '%i obstacles on %s give the sum of what each gives alone (with distances: %s)',
  (number, backend, hasDistance) => {
    const pack = createPack({ backend });
    const obstacles = scatter(pack, number);
    const shared = {
      dim: 2,
      position: randomFloats(seeded(1), 2 * COUNT, -7, 7),
      mass: 2,
      stiffness: 3,
    };
    const [force, least] = [new Float32Array(2 * COUNT), new Float32Array(COUNT).fill(Infinity)];
    let energy = 0;
    for (const obstacle of obstacles) {
      const distance = new Float32Array(COUNT);
      energy += contact(pack, { ...shared, obstacles: [obstacle], force, distance }).energy;
      least.set(least.map((value, vertex) => Math.min(value, distance[vertex])));
    }
    const all = {
      force: new Float32Array(2 * COUNT),
      distance: hasDistance ? new Float32Array(COUNT) : undefined,
    };
    const totals = contact(pack, { ...shared, obstacles, ...all });
    expectClose(totals.energy, energy, 0, 1e-12);
    expect(totals.count).toBe(least.filter((distance) => distance < 0).length);
    expect(totals.maxDepth).toBe(-Math.min(...least));
    expect(all.force).toEqual(force);
    if (hasDistance) expect(all.distance).toEqual(least);
  },
);

test.each([1, 50])('%i sensors, and obstacles that touch nothing, are passed over', (number) => {
  const ball = { type: 'sphere', center: [0], radius: 1 };
  for (const change of [{ sensor: true }, { mask: 0 }, { group: 0 }]) {
    const distance = new Float32Array(1);
    const obstacles = Array(number).fill({ ...ball, ...change });
    const { count } = contact(createPack(), {
      dim: 1,
      position: [0.5],
      mass: 1,
      stiffness: 1,
      obstacles,
      distance,
    });
    expect([count, distance[0]]).toEqual([0, Infinity]);
  }
});
