// Drives the gallery and the examples in Chromium, as a visitor would.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vite from 'vite';
import { afterAll, beforeAll, expect } from 'vitest';
import { ROOT } from '../support/process.js';
import { launch, open } from './browser.js';
import { serve } from './serve.js';

export const DESK = { width: 900, height: 560 };
export const PHONE = { width: 360, height: 700, hasTouch: true, isMobile: true };
export const PATIENCE = { timeout: 60_000, interval: 200 };

export const SCENES = [
  ...readFileSync(join(ROOT, 'demo/main.ts'), 'utf8').matchAll(
    /^ {2}'?([\w-]+)'?: \(\) => import/gm,
  ),
].map(([, name]) => name);

let browser;

export function useBrowser() {
  beforeAll(async () => void (browser = await launch('Chromium')));
  afterAll(() => browser?.close());
}

/** What `start` serves, for the tests of one file. Its `url` is set before they run. */
function useSite(start) {
  const site = {};
  beforeAll(async () => void Object.assign(site, await start()));
  afterAll(() => site.close?.());
  return site;
}

/** The gallery's static build, on a host that sends no special headers. */
export const useGallery = () =>
  useSite(async () => {
    await vite.build({ root: join(ROOT, 'demo'), logLevel: 'error' });
    const { url, close } = await serve(join(ROOT, 'build'));
    return { url: `${url}/demo/`, close };
  });

/** Vite's dev server on 'demo' or 'examples'. */
export const useDevServer = (folder) =>
  useSite(async () => {
    const server = await vite.createServer({
      root: join(ROOT, folder),
      logLevel: 'error',
      server: { host: '127.0.0.1', port: 0 },
    });
    await server.listen();
    return { url: server.resolvedUrls.local[0], close: () => server.close() };
  });

/** Visits a page, and sees that it logged no error. */
export async function visit(url, viewport, act) {
  const { page, errors } = await open(browser, url, viewport);
  try {
    await act(page);
    expect(errors).toEqual([]);
  } finally {
    await page.close();
  }
}

export const text = (page, selector) => page.$eval(selector, (element) => element.textContent);
export const frames = (page, count) =>
  page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame);
  }, count);
export async function picture(page, selector = '#stage') {
  const element = await page.waitForSelector(selector);
  // A gradient's dithering may differ between two pictures of a still scene.
  await element.evaluate(({ style }) => style.setProperty('background', 'black'));
  await frames(page, 3);
  return element.screenshot({ encoding: 'base64' });
}

/** A picture as rows of [red, green, blue]. The page decodes it. */
export async function pixelsOf(page, png) {
  const [width, encoded] = await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    return [image.width, btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(''))];
  }, png);
  const data = Buffer.from(encoded, 'base64');
  const pixelAt = (at) => [data[4 * at], data[4 * at + 1], data[4 * at + 2]];
  return Array.from({ length: data.length / 4 / width }, (_, row) =>
    Array.from({ length: width }, (_, column) => pixelAt(row * width + column)),
  );
}

/** Chromium may round the colour at an edge either way, in two pictures of one still drawing. */
const ROUNDING = 2;

export async function isMoving(page, selector) {
  const [first, second] = [await picture(page, selector), await picture(page, selector)];
  if (first === second) return false;
  const [before, after] = [await pixelsOf(page, first), await pixelsOf(page, second)];
  const differs = (color, x, y) =>
    color.some((part, channel) => Math.abs(part - after[y][x][channel]) > ROUNDING);
  return (
    before.length !== after.length ||
    before.some((row, y) => row.some((color, x) => differs(color, x, y)))
  );
}
export const expectStatus = (page, pattern) =>
  expect.poll(() => text(page, '#status'), PATIENCE).toMatch(pattern);

/** Sets a control by its label, as a visitor would. */
export const choose = (page, label, value) =>
  page.evaluate(
    (name, wanted) => {
      const input = [...document.querySelectorAll('.lil-controller')]
        .find((row) => row.querySelector('.lil-name').textContent === name)
        .querySelector('select, input');
      if (input.type === 'checkbox') return input.click();
      input.value = wanted;
      input.dispatchEvent(new Event(input.tagName === 'SELECT' ? 'change' : 'input'));
      // Some controls act only once the visitor has left them.
      input.dispatchEvent(new Event('blur'));
    },
    label,
    value,
  );

/** The label of each of a scene's own controls, with a value at or beyond either of its ends. */
export const endsOfControls = (page) =>
  page.$$eval('.lil-controller:has(select, input)', (rows) =>
    rows.slice(2).map((row) => {
      const choices = [...row.querySelectorAll('option')].map((option) => option.value);
      const ends = choices.length > 0 ? [choices[0], choices.at(-1)] : ['-1e12', '1e12'];
      return [row.querySelector('.lil-name').textContent, ends];
    }),
  );

/** Drags with the mouse. Places are shares of the stage. */
export async function drag(page, from, to) {
  const { x, y, width, height } = await (await page.$('#stage')).boundingBox();
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 3 });
  await frames(page, 3);
  await page.mouse.up();
  await frames(page, 3);
}
