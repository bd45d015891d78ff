import { join } from 'node:path';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../support/process.js';
import { launch, open } from './browser.js';
import { serve } from './serve.js';

const SCENES = ['spring', 'pool', 'gas', 'block', 'cloth', 'jelly', 'dice', 'bench'];
const DESK = { width: 900, height: 560 };
const PHONE = { width: 360, height: 700, hasTouch: true, isMobile: true };
const PATIENCE = { timeout: 60_000, interval: 200 };

let browser;
let gallery;
let examples;
let plainHost;
async function devServer(folder) {
  const server = await (
    await vite.createServer({
      root: join(ROOT, folder),
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0 },
    })
  ).listen();
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
beforeAll(async () => {
  await vite.build({ root: join(ROOT, 'demo'), logLevel: 'error' });
  [browser, gallery, examples, plainHost] = [
    await launch('Chromium'),
    await devServer('demo'),
    await devServer('examples'),
    await serve(join(ROOT, 'build')),
  ];
});
afterAll(() => Promise.all([browser, gallery, examples, plainHost].map((each) => each?.close())));

/** Visits a page, and sees that it logged no error. */
async function visit(url, viewport, act) {
  const { page, errors } = await open(browser, url, viewport);
  try {
    await act(page);
    expect(errors).toEqual([]);
  } finally {
    await page.close();
  }
}

const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
const frames = (page, count) =>
  page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
async function picture(page, selector = '#stage') {
  const element = await page.waitForSelector(selector);
  // A gradient's dithering may differ between two pictures of a still scene.
  await element.evaluate(({ style }) => style.setProperty('background', 'black'));
  await frames(page, 3);
  return element.screenshot({ encoding: 'base64' });
}
const isMoving = async (page, selector) =>
  (await picture(page, selector)) !== (await picture(page, selector));
const expectStatus = (page, pattern) =>
  expect.poll(() => text(page, '#status'), PATIENCE).toMatch(pattern);

/** Sets a control by its label, as a visitor would. */
const choose = (page, label, value) =>
  page.evaluate(
    (name, wanted) => {
      const input = [...document.querySelectorAll('.lil-controller')]
        .find((row) => row.querySelector('.lil-name').textContent === name)
        .querySelector('select, input');
      if (input.type === 'checkbox') return input.click();
      input.value = wanted;
      input.dispatchEvent(new Event(input.tagName === 'SELECT' ? 'change' : 'input'));
    },
    label,
    value,
  );

describe.each(SCENES)('#%s', (scene) => {
  test('moves, pauses, resets, and switches its threads and back end', () =>
    visit(`${gallery.url}#${scene}`, DESK, async (page) => {
      await expectStatus(page, /^WASM SIMD, 1 thread\. $/);
      expect(await text(page, '#time')).toMatch(/^\d+\.\d+$/);
      await page.click('#pause');
      expect(await isMoving(page)).toBe(false);
      const paused = await picture(page);
      await page.click('#reset');
      await expect.poll(() => picture(page), PATIENCE).not.toBe(paused);
      const start = await picture(page);
      await page.click('#pause');
      await expect.poll(() => picture(page), PATIENCE).not.toBe(start);
      await choose(page, 'threads', '2');
      await expectStatus(page, /^WASM SIMD, 2 threads\. $/);
      await choose(page, 'back end', 'JavaScript');
      await expectStatus(page, /^JavaScript, 1 thread/);
    }));

  test('runs from the static build on a plain host, and fits a phone', () =>
    visit(`${plainHost.url}/demo/#${scene}`, PHONE, async (page) => {
      await expectStatus(page, /^WASM SIMD, 1 thread\. $/);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    }));
});

test('a plain host says why it has one thread', () =>
  visit(`${plainHost.url}/demo/#spring`, DESK, async (page) => {
    await expectStatus(page, /1 thread/);
    await choose(page, 'threads', '2');
    await expectStatus(page, /1 thread.*cross-origin isolated/);
  }));

// Each scene is first brought to rest, so that only the finger can be what moves it. Places are
// shares of the stage.
test.each([
  ['spring', { 'damping, N·s/m': '15' }, [0.5, 0.5], [0.5, 0.8]],
  [
    'jelly',
    { 'shake, m': '0', 'vertices a side': '7', 'stiffness, kPa': '300' },
    [0.5, 0.55],
    [0.9, 0.2],
  ],
])('a finger moves #%s', (scene, settings, from, to) =>
  visit(`${plainHost.url}/demo/#${scene}`, PHONE, async (page) => {
    await expectStatus(page, /WASM/);
    for (const [label, value] of Object.entries(settings)) await choose(page, label, value);
    await expect.poll(() => isMoving(page), { ...PATIENCE, timeout: 150_000 }).toBe(false);
    const still = await picture(page);
    const box = await (await page.$('#stage')).boundingBox();
    await page.touchscreen.touchStart(box.x + from[0] * box.width, box.y + from[1] * box.height);
    await page.touchscreen.touchMove(box.x + to[0] * box.width, box.y + to[1] * box.height);
    await expect.poll(() => picture(page), PATIENCE).not.toBe(still);
    await page.touchscreen.touchEnd();
  }),
);

test('a cue appears when the pointer pulls back on the paused pool table', () =>
  visit(`${plainHost.url}/demo/#pool`, DESK, async (page) => {
    await expectStatus(page, /WASM/);
    await page.click('#pause');
    const still = await picture(page);
    await page.mouse.move(200, 420);
    await page.mouse.down();
    await page.mouse.move(120, 440);
    expect(await picture(page)).not.toBe(still);
    await page.mouse.up();
    expect(await picture(page)).toBe(still);
  }));

test('the gas takes 100,000 discs and gravity', () =>
  visit(`${plainHost.url}/demo/#gas`, DESK, async (page) => {
    await expectStatus(page, /WASM/);
    await choose(page, 'discs', '100000');
    await frames(page, 3);
    await choose(page, 'gravity');
    expect(await isMoving(page)).toBe(true);
  }));

test('the benchmark finishes with three ratios', () =>
  visit(`${plainHost.url}/demo/#bench`, DESK, async (page) => {
    await page.waitForSelector('progress');
    await expect.poll(() => page.$eval('progress', (bar) => bar.position), PATIENCE).toBe(1);
    expect(await text(page, '.verdicts')).toMatch(/^[\d.]+×impact[\d.]+×contact[\d.]+×verletStep$/);
  }));

test.each(['three-balls', 'three-cloth', 'pixi'])('examples/%s moves', (name) =>
  visit(`${examples.url}${name}.html`, { width: 600, height: 600 }, async (page) => {
    await expect.poll(() => isMoving(page, 'canvas').catch(() => false), PATIENCE).toBe(true);
  }),
);
