import { expect, test } from 'vitest';
import {
  choose,
  DESK,
  expectStatus,
  frames,
  PATIENCE,
  text,
  useBrowser,
  useGallery,
  visit,
} from './gallery.js';

useBrowser();
const site = useGallery();
const NARROW = { width: 390, height: 700, hasTouch: true, isMobile: true };

/** The elements that lie partly outside the window, or outside a parent that clips them. */
const cutOff = (page, selector) =>
  page.$$eval(selector, (elements) =>
    elements
      .filter((element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const corners = [
          [left + 2, top + 2],
          [right - 2, bottom - 2],
        ];
        return !corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
      })
      .map((element) => element.textContent),
  );

test('a control that restarts a scene keeps the focus and the scroll position', () =>
  visit(`${site.url}#spring`, NARROW, async (page) => {
    await expectStatus(page, /WASM/);
    await page.focus('#controls select');
    await page.evaluate(() => scrollTo({ top: 120 }));
    await choose(page, 'back end', 'JavaScript');
    await expectStatus(page, /^JavaScript/);
    const focused = () =>
      document.activeElement.closest('.lil-controller')?.querySelector('.lil-name').textContent;
    expect([await page.evaluate(focused), await page.evaluate(() => scrollY)]).toEqual([
      'back end',
      120,
    ]);
  }));

test('while paused, a change of back end shows the new name and no time', () =>
  visit(`${site.url}#spring`, DESK, async (page) => {
    await expect.poll(() => text(page, '#time'), PATIENCE).toMatch(/\d/);
    await page.click('#pause');
    await choose(page, 'back end', 'JavaScript');
    await expectStatus(page, /^JavaScript/);
    expect(await text(page, '#time')).toBe('–');
  }));

test('the status line is not rewritten while it stays the same', () =>
  visit(`${site.url}#spring`, DESK, async (page) => {
    await expectStatus(page, /WASM/);
    const writes = await page.$eval('#status', async (status) => {
      let count = 0;
      new MutationObserver(() => count++).observe(status, {
        childList: true,
        characterData: true,
        subtree: true,
      });
      await new Promise((resolve) => setTimeout(resolve, 1500));
      return count;
    });
    expect(writes).toBe(0);
  }));

test('every scene can be seen in the navigation at 390 px', () =>
  visit(`${site.url}#spring`, NARROW, async (page) => {
    await expectStatus(page, /WASM/);
    expect((await page.$$('nav a')).length).toBeGreaterThan(7);
    expect(await cutOff(page, 'nav a')).toEqual([]);
  }));

test("the benchmark's ratios are whole at 740 × 340, and it shows no step time once finished", () =>
  visit(`${site.url}#bench`, { width: 740, height: 340 }, async (page) => {
    await page.waitForSelector('progress');
    await expect.poll(() => page.$eval('progress', (bar) => bar.position), PATIENCE).toBe(1);
    await frames(page, 3);
    expect(await cutOff(page, '.verdicts > span')).toEqual([]);
    expect(await text(page, '#time')).toBe('–');
  }));

/** The top and bottom of the amber mass over `count` frames, as shares of the canvas's height. */
const travelOfMass = (page, count) =>
  page.$eval(
    '#stage canvas',
    async (canvas, left) => {
      const rows = [];
      while (left-- > 0) {
        await new Promise(requestAnimationFrame);
        const { data } = canvas
          .getContext('2d')
          .getImageData(0.5 * canvas.width - 0.08 * canvas.height, 0, 1, canvas.height);
        const isAmber = (row) => data[4 * row] > 240 && data[4 * row + 2] < 100;
        const amber = Array.from({ length: canvas.height }, (_, row) => row).filter(isAmber);
        rows.push(amber[0] ?? -1, amber.at(-1) ?? Infinity);
      }
      return [Math.min(...rows) / canvas.height, Math.max(...rows) / canvas.height];
    },
    count,
  );

test.each([
  ['0.5', '200', 0.99],
  ['3', '200', 0.99],
  ['3', '30', 0.01],
])(
  'the spring keeps a mass of %s kg at %s N/m under the ceiling and in view',
  (mass, stiffness, pullTo) =>
    visit(`${site.url}#spring`, DESK, async (page) => {
      await expectStatus(page, /WASM/);
      await choose(page, 'mass, kg', mass);
      await choose(page, 'stiffness, N/m', stiffness);
      await choose(page, 'damping, N·s/m', '0');
      const box = await (await page.$('#stage')).boundingBox();
      await page.mouse.move(box.x + box.width / 2, box.y + pullTo * box.height);
      await page.mouse.down();
      await frames(page, 5);
      await page.mouse.up();
      const [top, bottom] = await travelOfMass(page, 150);
      // The ceiling is a tenth of the way down.
      expect(top).toBeGreaterThan(0.15);
      expect(bottom).toBeLessThan(0.98);
      expect(bottom - top).toBeGreaterThan(0.4);
    }),
);
