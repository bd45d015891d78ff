// The examples that run in a browser. gallery-tray.test.js has the page of the dice server.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ROOT } from '../support/process.js';
import {
  DESK,
  isMoving,
  PATIENCE,
  PHONE,
  pixelsOf,
  text,
  useBrowser,
  useDevServer,
  visit,
} from './gallery.js';

useBrowser();
const site = useDevServer('examples');
const PAGES = readdirSync(join(ROOT, 'examples')).filter(
  (name) => name.endsWith('.html') && name !== 'index.html',
);
const SHRUNK = { width: 400, height: 260 };

const expectMoving = (page) =>
  expect.poll(() => isMoving(page, 'canvas').catch(() => false), PATIENCE).toBe(true);
const windowOf = async (page) => pixelsOf(page, await page.screenshot({ encoding: 'base64' }));
const isLit = (pixel) => Math.max(...pixel) > 80;

/** The canvas is whole in the window and as large as it fits, and something is drawn on it. */
async function expectFit(page, { width, height }) {
  const sizes = () =>
    page.$eval('canvas', (canvas) => {
      const box = canvas.getBoundingClientRect();
      const isInside = box.right <= innerWidth && box.bottom <= innerHeight;
      return [innerWidth, isInside, Math.min(box.width, box.height)];
    });
  await expect.poll(sizes, PATIENCE).toEqual([width, true, Math.min(width, height)]);
  const litShare = async () => (await windowOf(page)).flat().filter(isLit).length / width / height;
  await expect.poll(litShare, PATIENCE).toBeGreaterThan(0.005);
}

/** Runs in the page, ahead of its scripts: from then on, only `showFrame` moves its time on. */
function stopTime() {
  let now = 0;
  let waiting = [];
  performance.now = () => now;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  /** Returns the upper part of the canvas, which shows only what carom moves. */
  window.showFrame = (ms) => {
    const due = waiting;
    [now, waiting] = [now + ms, []];
    for (const callback of due) callback(now);
    const canvas = document.querySelector('canvas');
    const copy = Object.assign(document.createElement('canvas'), {
      width: canvas.width,
      height: 0.42 * canvas.height,
    });
    copy.getContext('2d').drawImage(canvas, 0, 0);
    return copy.toDataURL();
  };
}

describe.each(PAGES)('%s', (name) => {
  test('moves, and follows a window that shrinks', () =>
    visit(site.url + name, DESK, async (page) => {
      await expectMoving(page);
      await page.setViewport(SHRUNK);
      await expectFit(page, SHRUNK);
    }));

  test('fits a phone, upright and on its side', () =>
    visit(site.url + name, PHONE, async (page) => {
      await page.waitForSelector('canvas');
      await expectFit(page, PHONE);
      const turned = { ...PHONE, width: PHONE.height, height: PHONE.width };
      await page.setViewport(turned);
      await expectFit(page, turned);
    }));

  // A worker has a clock of its own, which a test cannot hold.
  test.skipIf(name === 'worker.html')('draws something new in every frame at 240 Hz', () =>
    visit('about:blank', SHRUNK, async (page) => {
      await page.evaluateOnNewDocument(stopTime);
      await page.goto(site.url + name);
      const show = (ms) => page.evaluate((time) => window.showFrame(time), ms).catch(() => '');
      const seen = new Set();
      const countSeen = async () => seen.add(await show(1000 / 60)).size;
      await expect.poll(countSeen, { ...PATIENCE, interval: 20 }).toBeGreaterThan(12);
      seen.clear();
      for (let frame = 0; frame < 8; frame++) seen.add(await show(1000 / 240));
      expect(seen.size).toBe(8);
    }),
  );
});

test("the worker's answers lie between its steps", () =>
  visit(site.url, DESK, async (page) => {
    const [distinct, steps] = await page.evaluate(async () => {
      const worker = new Worker('./worker-physics.js', { type: 'module' });
      const answer = () =>
        new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data.position)));
      let position = await answer();
      const seen = new Set();
      const start = performance.now();
      while (performance.now() - start < 1000) {
        worker.postMessage(position);
        position = await answer();
        seen.add(position[1000]);
      }
      return [seen.size, (performance.now() - start) * 0.06];
    });
    expect(distinct).toBeGreaterThan(1.5 * steps);
  }));

test("pixi.html shows all of the board's bins in a small window", () =>
  visit(`${site.url}pixi.html`, SHRUNK, async (page) => {
    await expectMoving(page);
    const row = (await windowOf(page))[0.8 * SHRUNK.height];
    const isGrey = ([red, green]) => red > 40 && green < 1.5 * red;
    expect(row.filter((pixel, at) => at > 0 && isGrey(pixel) && !isGrey(row[at - 1]))).toHaveLength(
      24,
    );
  }));

test('react-three-fiber.html builds a new pit each time that React mounts one', () =>
  visit(`${site.url}react-three-fiber.html`, SHRUNK, async (page) => {
    await expectMoving(page);
    for (const label of ['200 balls', '300 balls']) {
      await page.click('button');
      await expect.poll(() => text(page, 'button'), PATIENCE).toBe(label);
      await expectMoving(page);
    }
  }));
