import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { expectedOf, SETUPS } from '../determinism/suite.js';
import { launch, outcomeOf } from './browser.js';
import { worked } from './expected.js';
import { ISOLATED, whileServing } from './serve.js';

describe.each(['Chromium', 'Firefox'])('%s, on the tarball with a bare script', (name) => {
  let browser;
  beforeAll(async () => void (browser = await launch(name)));
  afterAll(() => browser?.close());

  const visit = (headers, job, options = {}) =>
    whileServing(inject('project'), headers, (url) =>
      outcomeOf(
        browser,
        `${url}/bare.html?${new URLSearchParams({ job, options: JSON.stringify(options) })}`,
      ),
    );
  const policy = (text) => ({ ...ISOLATED, 'Content-Security-Policy': text });

  test.each(SETUPS)('gives the pinned hashes on $backend with $threads threads', async (setup) => {
    expect(await visit(ISOLATED, 'suite', setup)).toEqual(expectedOf(setup));
  });

  test('runs on a plain host, and says why it has one thread there', async () => {
    expect(await visit({}, 'example')).toEqual(worked('wasm', 1));
    expect(await visit({}, 'example', { threads: 2 })).toEqual(
      worked('wasm', 1, /cross-origin isolated/),
    );
  });

  test('runs inside a Web Worker, with threads of its own', async () => {
    expect(await visit(ISOLATED, 'worker', { threads: 2 })).toEqual(worked('wasm', 2));
  });

  test('runs inside an audio worklet', async () => {
    expect(await visit({}, 'worklet')).toEqual(worked('wasm', 1));
  });

  test.runIf(name === 'Chromium')(
    'has two threads under Trusted Types, unless its policy is ruled out',
    async () => {
      const required = "require-trusted-types-for 'script'";
      expect(
        await visit(policy(`${required}; trusted-types carom`), 'example', { threads: 3 }),
      ).toEqual(worked('wasm', 3));
      expect(
        await visit(policy(`${required}; trusted-types other`), 'example', { threads: 2 }),
      ).toEqual(worked('wasm', 1, /carom/));
    },
  );

  test.runIf(name === 'Chromium')(
    'names its limit on live packs, and disposing of them makes room',
    async () => {
      expect(await visit({}, 'crowd')).toEqual({
        message: expect.stringMatching(/of any size.*dispose/),
        backend: 'js',
        afterwards: 'wasm',
        kept: true,
      });
    },
  );

  test('takes the raw .wasm as a module', async () => {
    expect(await visit({}, 'module')).toEqual(worked('wasm', 1));
  });

  test("falls back to JS under script-src 'self'", async () => {
    expect(await visit(policy("script-src 'self'"), 'example')).toEqual(
      worked('js', 1, /wasm-unsafe-eval/),
    );
  });

  test('has one thread where the policy forbids blob workers, and two once it allows them', async () => {
    expect(
      await visit(policy("script-src 'self' 'wasm-unsafe-eval'"), 'example', { threads: 2 }),
    ).toEqual(worked('wasm', 1, /failed to start/));
    expect(
      await visit(policy("script-src 'self' 'wasm-unsafe-eval'; worker-src blob:"), 'example', {
        threads: 2,
      }),
    ).toEqual(worked('wasm', 2));
  });
});
