import { describe, expect, test } from 'vitest';
import {
  choose,
  DESK,
  drag,
  endsOfControls,
  expectStatus,
  frames,
  isMoving,
  PATIENCE,
  PHONE,
  picture,
  SCENES,
  text,
  useBrowser,
  useDevServer,
  useGallery,
  visit,
} from './gallery.js';

useBrowser();
const plainHost = useGallery();
const gallery = useDevServer('demo');

describe.each(SCENES)('#%s', (scene) => {
  /** The rack waits for the break, and the benchmark for its items. The others move at once. */
  async function setGoing(page) {
    if (scene === 'pool') await drag(page, [0.6, 0.5], [0.3, 0.5]);
    if (scene === 'bench') await expect.poll(() => text(page, '.verdicts'), PATIENCE).toMatch('×');
  }

  test('moves, pauses, resets, and switches its threads and back end', () =>
    visit(`${gallery.url}#${scene}`, DESK, async (page) => {
      await expectStatus(page, /^WASM SIMD, 1 thread\. $/);
      await expect.poll(() => text(page, '#time'), PATIENCE).toMatch(/^\d+\.\d+$/);
      await setGoing(page);
      await page.click('#pause');
      expect(await isMoving(page)).toBe(false);
      const paused = await picture(page);
      await page.click('#reset');
      await expect.poll(() => picture(page), PATIENCE).not.toBe(paused);
      const start = await picture(page);
      await page.click('#pause');
      await setGoing(page);
      await expect.poll(() => picture(page), PATIENCE).not.toBe(start);
      await choose(page, 'threads', '2');
      await expectStatus(page, /^WASM SIMD, 2 threads\. $/);
      await choose(page, 'back end', 'JavaScript');
      await expectStatus(page, /^JavaScript, 1 thread/);
    }));

  test('runs from the static build on a plain host, and fits a phone', () =>
    visit(`${plainHost.url}#${scene}`, PHONE, async (page) => {
      await expectStatus(page, /^WASM SIMD, 1 thread\. $/);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
    }));
});

// A scene that fails says so in the status line, and `visit` sees the error.
test.each(SCENES)('#%s survives every control at either end, and drags beyond its edges', (scene) =>
  visit(`${plainHost.url}#${scene}`, DESK, async (page) => {
    await expectStatus(page, /^WASM/);
    for (const end of [0, 1]) {
      for (const [label, values] of await endsOfControls(page)) {
        await choose(page, label, values[end]);
        await frames(page, 3);
      }
      await drag(page, [0.5, 0.5], [1.4 * end - 0.1, 1.1 - 1.2 * end]);
      await frames(page, 20);
      await expectStatus(page, /^WASM/);
    }
  }),
);

test('a plain host says why it has one thread', () =>
  visit(`${plainHost.url}#spring`, DESK, async (page) => {
    await expectStatus(page, /1 thread/);
    await choose(page, 'threads', '2');
    await expectStatus(page, /1 thread.*cross-origin isolated/);
  }));

// Each scene is first brought to rest, so that only the finger can be what moves it. Places are
// shares of the stage.
test.each([
  ['spring', { 'damping, N·s/m': '15' }, [0.5, 0.5], [0.5, 0.8]],
  ['pool', {}, [0.6, 0.5], [0.3, 0.5]],
])('a finger moves #%s', (scene, settings, from, to) =>
  visit(`${plainHost.url}#${scene}`, PHONE, async (page) => {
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

test('the benchmark finishes with three ratios', () =>
  visit(`${plainHost.url}#bench`, DESK, async (page) => {
    await page.waitForSelector('progress');
    await expect.poll(() => page.$eval('progress', (bar) => bar.position), PATIENCE).toBe(1);
    expect(await text(page, '.verdicts')).toMatch(/^[\d.]+×impact[\d.]+×contact[\d.]+×verletStep$/);
  }));
