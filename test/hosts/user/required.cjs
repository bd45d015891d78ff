/* eslint-disable @typescript-eslint/no-require-imports */
require('carom/d3').forceManyBody().theta(1);
const outcomes = [require('carom'), require('carom/js'), require('carom/wasm')].map(
  async ({ createPack, impact }) => {
    const pack = createPack({ threads: 2 });
    const [velocityA, velocityB] = [pack.f32([2]), pack.f32([0])];
    impact(pack, { massA: 1, velocityA, massB: 3, velocityB, restitution: 1 });
    await pack.ready;
    return [pack.backend, pack.threads, ...velocityA, ...velocityB];
  },
);
Promise.all(outcomes).then((all) => console.log(JSON.stringify(all)));
