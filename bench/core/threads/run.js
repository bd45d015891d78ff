// What more threads give a kernel, more than there are cores included.
import * as carom from 'carom';
import { bestOfRounds, buildCase, HEADLINE_KERNELS } from '../../support/cases.js';
import { rounded } from '../../support/format.js';

const THREADS = [1, 2, 4, 8];
const packs = THREADS.map((threads) => carom.createPack({ threads }));
await Promise.all(packs.map((pack) => pack.ready));

const rows = HEADLINE_KERNELS.flatMap((kernel) =>
  [100, 16_000, 32_768, 65_536, 131_072, 1_000_000].map((count) => {
    const times = bestOfRounds(
      packs.map((pack) => buildCase(carom, kernel, pack, count, { isInPack: true }).run),
      count,
      15,
      1.5e7,
    );
    return {
      kernel,
      items: count,
      '1 thread, ns': rounded(times[0]),
      ...Object.fromEntries(
        THREADS.slice(1).map((threads, index) => [
          `gain on ${threads}`,
          rounded(times[0] / times[index + 1]),
        ]),
      ),
    };
  }),
);
console.log('\nKernels on several threads');
console.table(rows);
