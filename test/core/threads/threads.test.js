import { availableParallelism } from 'node:os';
import { createPack, impact } from 'carom';
import { expect, test } from 'vitest';
import { Address, Team } from '../../../build/generated/bindings.ts';
import { runScript } from '../../support/process.js';

const BATCH = `
  import { createPack, impact } from 'carom';
  const batch = (pack, count = 1 << 18) => ({ massA: 1, velocityA: pack.f32(count).fill(2), massB: 3, velocityB: pack.f32(count), restitution: 1, outA: pack.f32(count), outB: pack.f32(count) });
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const print = (value) => console.log(JSON.stringify(value));`;

/**
 * Runs a script in which carom's workers are `Replacement`, a class that may extend the real
 * `Worker`.
 */
const withWorkers = (replacement, script) =>
  runScript(`${BATCH}
  import threads from 'node:worker_threads';
  import { syncBuiltinESMExports } from 'node:module';
  const { Worker } = threads;
  threads.Worker = ${replacement};
  syncBuiltinESMExports();
  ${script}`);

test.each([2, 3, 8])(
  '%i threads do every item exactly once, before and after they are ready',
  async (threads) => {
    const pack = createPack({ threads });
    const velocityA = pack.f32(200_003).fill(2);
    const velocityB = pack.f32(200_003);
    const swap = (count) =>
      impact(pack, {
        massA: 1,
        velocityA: velocityA.subarray(0, count),
        massB: 1,
        velocityB: velocityB.subarray(0, count),
        restitution: 1,
      });
    swap(200_003);
    await pack.ready;
    for (let round = 0; round < 400; round++) swap(70_001 + 600 * (round >> 1));
    expect([pack.threads, pack.fallbackReason]).toEqual([threads, undefined]);
    expect(velocityA.every((value) => value === 0) && velocityB.every((value) => value === 2)).toBe(
      true,
    );
    pack.dispose();
  },
);

test("'auto' takes a thread a core, and ready resolves after an early dispose", async () => {
  const pack = createPack({ threads: 'auto' });
  expect(pack.threads).toBe(Math.min(availableParallelism(), 8));
  pack.dispose();
  await expect(pack.ready).resolves.toBeUndefined();
});

test('idle workers use no CPU, and do not keep Node alive', async () => {
  const { threads, cpuMs } = await runScript(`${BATCH}
    const pack = createPack({ threads: 3 });
    await pack.ready;
    impact(pack, batch(pack));
    await pause(500);
    const before = process.cpuUsage();
    await pause(1000);
    const { user, system } = process.cpuUsage(before);
    print({ threads: pack.threads, cpuMs: (user + system) / 1000 });`);
  expect(threads).toBe(3);
  // Two spinning workers would burn 2,000 ms.
  expect(cpuMs).toBeLessThan(100);
});

test('the workers of a dropped pack end', async () => {
  const exits = await withWorkers(
    "class extends Worker { constructor(...args) { super(...args); this.on('exit', () => globalThis.exits++); } }",
    `
    globalThis.exits = 0;
    (await import('node:v8')).setFlagsFromString('--expose-gc');
    const collect = (await import('node:vm')).runInNewContext('gc');
    await (() => createPack({ threads: 3 }).ready)();
    for (let turn = 0; turn < 200 && exits < 2; turn++) { collect(); await pause(20); }
    print(exits);`,
  );
  expect(exits).toBe(2);
});

test.each([
  ['cannot be made', "class { constructor() { throw new Error('not allowed'); } }"],
  [
    'throws as it starts',
    'class extends Worker { constructor(_, options) { super(\'throw new Error("not allowed")\', options); } }',
  ],
])('a worker that %s means one thread and a reason', async (_, replacement) => {
  expect(
    await withWorkers(
      replacement,
      `
    const pack = createPack({ threads: 3 }), args = batch(pack);
    await pack.ready;
    impact(pack, args);
    print([pack.threads, pack.fallbackReason, args.outA.every((value) => value === -1)]);`,
    ),
  ).toEqual([1, expect.stringMatching(/failed to start \(not allowed\)/), true]);
});

test.each([
  ['throws', 'throw new Error("trap")'],
  ['dies without a word', 'process.exit(1)'],
])(
  'a worker that %s while it holds a block means an error, and then one thread',
  async (_, death) => {
    // In place of serving, this worker claims its next block, as a real one would, and never
    // finishes it.
    const claimAndDie = `
    const { Instance } = WebAssembly;
    WebAssembly.Instance = function (module, imports) {
      const { exports } = new Instance(module, imports), words = new Int32Array(imports.env.memory.buffer);
      const home = ${(Address.team + Team.runs + 128) >> 2};
      function serve(thread, modules) {
        if (Atomics.load(words, ${(Address.team + Team.modules) >> 2}) !== modules) return false;
        const run = Atomics.load(words, home);
        if ((run & 0xffff) < run >>> 16 && Atomics.compareExchange(words, home, run, run + 1) === run) { ${death}; }
        return true;
      }
      return { exports: { ...exports, serve } };
    };`;
    const outcome = await withWorkers(
      `class extends Worker { constructor(source, options) { super(${JSON.stringify(claimAndDie)} + source, options); } }`,
      `
    const pack = createPack({ threads: 2 }), args = batch(pack);
    await pack.ready;
    try {
      for (let call = 0; call < 100000; call++) impact(pack, args);
    } catch (error) {
      impact(pack, { ...args, outA: args.outA.fill(0) });
      print([error.message, pack.threads, pack.fallbackReason, args.outA.every((value) => value === -1)]);
    }`,
    );
    expect(outcome).toEqual([
      expect.stringMatching(/worker was lost/),
      1,
      expect.stringMatching(/lost/),
      true,
    ]);
  },
);
