import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import * as carom from 'carom';
import * as plain from 'carom/js';
import * as wasmOnly from 'carom/wasm';
import { afterEach, expect, test, vi } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { runScript } from '../../support/process.js';

const { createPack } = carom;
afterEach(() => vi.restoreAllMocks());

const EXAMPLE = `
  const a = pack.f32([2]), b = pack.f32(1);
  impact(pack, { massA: 1, velocityA: a, massB: 3, velocityB: b, restitution: 1 });
  await pack.ready;
  console.log(JSON.stringify({ result: [...a, ...b], backend: pack.backend, threads: pack.threads, reason: pack.fallbackReason }));`;

/** Runs the example in a fresh process, after `prepare` has changed the host. */
const inHost = (prepare, options, { flags = [], from = 'carom' } = {}) =>
  runScript(
    `${prepare}; const { createPack, impact } = await import('${from}'); const pack = createPack(${options}); ${EXAMPLE}`,
    flags,
  );

const LOAD_MODULE =
  "const module = new WebAssembly.Module((await import('node:fs')).readFileSync(new URL(import.meta.resolve('carom/carom.wasm'))))";
const LIMIT_MODULES =
  "WebAssembly.Module = new Proxy(WebAssembly.Module, { construct(Module, [bytes]) { if (bytes.length > 4096) throw new RangeError('too large'); return new Module(bytes); } })";
const LIMIT_INSTANCES =
  "WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct() { throw new RangeError('too large'); } })";
const FORBID_COMPILING =
  "WebAssembly.Module = new Proxy(WebAssembly.Module, { construct() { throw new WebAssembly.CompileError('disallowed'); } })";

test.each([
  ['without WebAssembly', '', '', { flags: ['--jitless'] }, 'js', /no WebAssembly.*--jitless/],
  [
    'without SIMD (simulated)',
    `${FORBID_COMPILING}; WebAssembly.validate = () => false`,
    '',
    {},
    'js',
    /SIMD/,
  ],
  [
    'where compiling is forbidden (simulated)',
    FORBID_COMPILING,
    '',
    {},
    'js',
    /wasm-unsafe-eval.*module/,
  ],
  ['where only small modules compile (simulated)', LIMIT_MODULES, '', {}, 'js', /large modules/],
  [
    'with a module that is too large to instantiate (simulated)',
    `${LOAD_MODULE}; ${LIMIT_INSTANCES}`,
    '{ module }',
    {},
    'js',
    /large modules only in a worker/,
  ],
  [
    'without TextDecoder, TextEncoder or atob',
    'delete globalThis.TextDecoder; delete globalThis.TextEncoder; delete globalThis.atob',
    '',
    {},
    'wasm',
    undefined,
  ],
  ['as carom/wasm', '', '', { from: 'carom/wasm' }, 'wasm', undefined],
  [
    'with a module where compiling is forbidden',
    `${LOAD_MODULE}; ${FORBID_COMPILING}`,
    '{ module }',
    {},
    'wasm',
    undefined,
  ],
  [
    'with a module and threads there',
    `${LOAD_MODULE}; ${FORBID_COMPILING}`,
    '{ module, threads: 2 }',
    {},
    'wasm',
    /one thread/,
  ],
  [
    'as carom/js without TextDecoder',
    'delete globalThis.TextDecoder; delete globalThis.WebAssembly',
    '',
    { from: 'carom/js' },
    'js',
    /carom\/js/,
  ],
  [
    'under the react-native condition',
    'delete globalThis.TextDecoder',
    '',
    { flags: ['--conditions=react-native'] },
    'js',
    /carom\/js/,
  ],
  [
    'without SharedArrayBuffer',
    'delete globalThis.SharedArrayBuffer',
    '{ threads: 2 }',
    {},
    'wasm',
    /cross-origin isolated/,
  ],
  ['on JS with threads', '', "{ backend: 'js', threads: 2 }", {}, 'js', /one thread/],
  [
    'on JS where eval is forbidden',
    '',
    "{ backend: 'js' }",
    { flags: ['--disallow-code-generation-from-strings'] },
    'js',
    undefined,
  ],
  [
    'where the browser entry finds no Worker',
    '',
    '{ threads: 2 }',
    { flags: ['--conditions=browser'] },
    'wasm',
    /failed to start/,
  ],
])('it runs %s', async (_, prepare, options, how, backend, reason) => {
  expect(await inHost(prepare, options, how)).toEqual({
    result: [-1, 1],
    backend,
    threads: 1,
    reason: reason && expect.stringMatching(reason),
  });
});

test.runIf(process.arch === 'x64')(
  'it runs on a processor without the SIMD that V8 needs',
  async () => {
    expect(await inHost('', '', { flags: ['--no-enable-sse4-1'] })).toEqual({
      result: [-1, 1],
      backend: 'js',
      threads: 1,
      reason: expect.stringMatching(/SIMD/),
    });
  },
);

test("backend 'wasm' throws where it cannot run", () => {
  expectRefusal(
    () => plain.createPack({ backend: 'wasm' }),
    RangeError,
    /backend 'wasm' cannot run/,
  );
});

test('a subject is compiled when it is first used, and once for all packs', async () => {
  const counts = await runScript(`
    let compiled = 0;
    WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, [bytes]) => (compiled++, new Module(bytes)) });
    const { createPack, impact } = await import('carom');
    const use = (pack) => impact(pack, { massA: 1, velocityA: pack.f32(1), massB: 1, velocityB: pack.f32(1), restitution: 1 });
    const pack = createPack(), counts = [compiled];
    use(pack);
    counts.push(compiled);
    use(createPack());
    console.log(JSON.stringify([...counts, compiled]));`);
  expect(counts).toEqual([1, 2, 2]);
});

test('a subject that the host refuses after createPack runs on JS, and the pack says so', async () => {
  const outcome = await runScript(
    `const { createPack, impact } = await import('carom'); const pack = createPack(); ${FORBID_COMPILING}; ${EXAMPLE}`,
  );
  expect(outcome).toMatchObject({
    result: [-1, 1],
    reason: expect.stringMatching(/impact runs on the JS back end/),
  });
});

test.each([
  ['carom', 'carom/js'],
  ['carom/js', 'carom'],
  ['carom/wasm', 'carom'],
  ['carom', 'carom/wasm'],
])('a pack from %s runs a kernel from %s', async (packs, kernels) => {
  const outcome = await runScript(
    `import { createPack } from '${packs}'; import { impact } from '${kernels}'; const pack = createPack(); ${EXAMPLE}`,
  );
  expect(outcome.result).toEqual([-1, 1]);
});

/** Prints the weight that a mesh bears, which is 2 kg · 10 m/s². */
const WEIGH = `
  const pack = createPack();
  const floor = { type: 'mesh', mesh: new CollisionMesh(pack, { dim: 2, position: [1, 0, -1, 0] }) };
  const balls = new Balls(pack, { dim: 2, position: [0, 0.1], radius: 0.1, mass: 2, restitution: 0, gravity: [0, -10], obstacles: [floor] });
  for (let step = 0; step < 30; step++) balls.step(1 / 60);
  console.log(balls.reactionOn(floor).force[1]);`;

test.each([
  ['carom', 'carom/wasm'],
  ['carom/wasm', 'carom'],
  ['carom/js', 'carom'],
])('a mesh from %s bears balls from %s', async (meshes, systems) => {
  const imports = `import { CollisionMesh, createPack } from '${meshes}'; import { Balls } from '${systems}';`;
  expect(await runScript(imports + WEIGH)).toBeCloseTo(-20, 2);
});

test('it needs nothing that Safari 14 lacks (simulated)', async () => {
  const script = `const { Balls, CollisionMesh, createPack } = await import('carom/js');
    for (const name of ['BigInt64Array', 'BigUint64Array', 'SharedArrayBuffer', 'Atomics', 'WeakRef', 'FinalizationRegistry', 'structuredClone'])
      delete globalThis[name];
    delete DataView.prototype.getBigInt64;`;
  expect(await runScript(script + WEIGH)).toBeCloseTo(-20, 2);
});

test('carom/wasm refuses what needs the JS back end', async () => {
  expectRefusal(() => wasmOnly.createPack({ backend: 'js' }), RangeError, /not in carom\/wasm/);
  const pack = plain.createPack();
  expectRefusal(
    () =>
      wasmOnly.impact(pack, {
        massA: 1,
        velocityA: pack.f32(1),
        massB: 1,
        velocityB: pack.f32(1),
        restitution: 1,
      }),
    TypeError,
    /holds no JS back end/,
  );
  await expect(inHost(FORBID_COMPILING, '', { from: 'carom/wasm' })).rejects.toThrow(
    /cannot run here/,
  );
});

test('every entry point has the same names', () => {
  expect(Object.keys(wasmOnly)).toEqual(Object.keys(carom));
  expect(Object.keys(plain)).toEqual(Object.keys(carom));
});

test('importing leaves the globals alone and compiles nothing', async () => {
  expect(
    await runScript(`${FORBID_COMPILING}; const before = Object.getOwnPropertyNames(globalThis); await import('carom');
    console.log(JSON.stringify(Object.getOwnPropertyNames(globalThis).filter((name) => !before.includes(name))));`),
  ).toEqual([]);
});

function refuseMemoryOver(pages) {
  const { Memory } = WebAssembly;
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(function (limits) {
    if (limits.initial > pages) throw new RangeError('Out of memory');
    return new Memory(limits);
  });
}

test('a default reservation that the host refuses is retried smaller; a chosen one is not', () => {
  refuseMemoryOver(1500);
  const pack = createPack();
  expect([pack.backend, pack.fallbackReason]).toEqual([
    'wasm',
    expect.stringMatching(/64 MiB.*maxBytes/),
  ]);
  expect(pack.f32(16 << 20).length).toBe(16 << 20);
  expectRefusal(() => createPack({ maxBytes: 256 << 20 }), RangeError, /maxBytes of 268435456/);
});

test('a host with no room for WebAssembly memory gets the JS back end', () => {
  refuseMemoryOver(0);
  expect(createPack()).toMatchObject({
    backend: 'js',
    fallbackReason: expect.stringMatching(/memory/),
  });
});

test('a module also works with threads where the embedded one compiles', async () => {
  const pack = createPack({
    threads: 2,
    module: new WebAssembly.Module(
      readFileSync(createRequire(import.meta.url).resolve('carom/carom.wasm')),
    ),
  });
  await pack.ready;
  expect([pack.threads, pack.fallbackReason]).toEqual([2, undefined]);
  pack.dispose();
});

test.each([
  [null, TypeError, /options/],
  [{ thread: 2 }, TypeError, /thread is an unknown key/],
  [{ backend: 'gpu' }, RangeError, /backend/],
  [{ threads: 0 }, RangeError, /threads/],
  [{ threads: 65 }, RangeError, /1 to 64/],
  [{ threads: '2' }, TypeError, /threads/],
  [{ threads: 2, shared: false }, RangeError, /shared/],
  [{ maxBytes: 2 ** 32 }, RangeError, /maxBytes/],
  [{ checks: 1 }, TypeError, /checks/],
  [{ module: new Uint8Array(8) }, TypeError, /module/],
  [
    { module: new WebAssembly.Module(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0)) },
    TypeError,
    /module/,
  ],
])('createPack refuses %j', (options, Type, message) => {
  expectRefusal(() => createPack(options), Type, message);
});
