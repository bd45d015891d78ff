// Rough hands, thumbs and keyboards.
import { describe, expect, test } from 'vitest';
import {
  choose,
  DESK,
  drag,
  expectStatus,
  frames,
  isMoving,
  PATIENCE,
  PHONE,
  picture,
  pixelsOf,
  text,
  useBrowser,
  useGallery,
  visit,
} from './gallery.js';

useBrowser();
const site = useGallery();

const inScene = (name, viewport, act) =>
  visit(`${site.url}#${name}`, viewport, async (page) => {
    await expectStatus(page, /WASM/);
    await act(page);
  });
const control = (label, part) =>
  `::-p-xpath(//div[div[@class="lil-name"][.="${label}"]]//${part === 'slider' ? 'div[contains(@class, "lil-slider")]' : part})`;
const valueOf = (page, label) => page.$eval(control(label, 'input'), ({ value }) => Number(value));

async function middleOf(page, selector) {
  const { x, y, width, height } = await (await page.$(selector)).boundingBox();
  return [x + width / 2, y + height / 2];
}

async function swipe(page, [x, y], [right, down]) {
  await page.touchscreen.touchStart(x, y);
  for (let part = 1; part <= 5; part++) {
    await page.touchscreen.touchMove(x + (right * part) / 5, y + (down * part) / 5);
    await frames(page, 1);
  }
  await page.touchscreen.touchEnd();
}

async function type(page, label, value) {
  await page.click(control(label, 'input'), { count: 3 });
  await page.keyboard.type(value);
}

/** The picture comes after the last link of the navigation. */
async function tabToPicture(page) {
  await page.focus('nav a:last-child');
  await page.keyboard.press('Tab');
  expect(await page.evaluate(() => document.activeElement.tagName)).toBe('CANVAS');
}

describe('the drum', () => {
  test('keeps a typed friction and a rate that is dragged straight after', () =>
    inScene('drum', DESK, async (page) => {
      const canvas = await page.$('#stage canvas');
      await type(page, 'friction', '0.8');
      const slider = await (await page.$(control('turning, rad/s', 'slider'))).boundingBox();
      await page.mouse.move(slider.x + 0.6 * slider.width, slider.y + 5);
      await page.mouse.down();
      await frames(page, 5);
      await page.mouse.move(slider.x + 0.25 * slider.width, slider.y + 5);
      await page.mouse.up();
      await expect.poll(() => canvas.evaluate((old) => old.isConnected), PATIENCE).toBe(false);
      expect(await valueOf(page, 'friction')).toBe(0.8);
      expect(Math.abs((await valueOf(page, 'turning, rad/s')) + 1.5)).toBeLessThan(0.15);
    }));

  test('leaves the focus in a box in which Enter is pressed', () =>
    inScene('drum', DESK, async (page) => {
      const canvas = await page.$('#stage canvas');
      await type(page, 'friction', '0.2');
      await page.keyboard.press('Enter');
      await expect.poll(() => canvas.evaluate((old) => old.isConnected), PATIENCE).toBe(false);
      const hasFocus = (input) => input === document.activeElement;
      expect(await page.$eval(control('friction', 'input'), hasFocus)).toBe(true);
    }));
});

describe('pool', () => {
  const scoreOf = async (page) => (await frames(page, 5), text(page, '#score'));

  test.each([
    [
      'a touch that is cancelled',
      async (page) => {
        const [x, y] = await middleOf(page, '#stage');
        const device = await page.createCDPSession();
        const touch = (type, ...touchPoints) =>
          device.send('Input.dispatchTouchEvent', { type, touchPoints });
        await touch('touchStart', { x, y });
        await touch('touchMove', { x: x - 80, y });
        await frames(page, 3);
        await touch('touchCancel');
      },
    ],
    [
      'a drag with the right button',
      async (page) => {
        const [x, y] = await middleOf(page, '#stage');
        await page.evaluate(() => (document.oncontextmenu = () => false));
        await page.mouse.move(x, y);
        await page.mouse.down({ button: 'right' });
        await page.mouse.move(x - 80, y, { steps: 3 });
        await page.mouse.up({ button: 'right' });
      },
    ],
    [
      'a drag while paused',
      async (page) => {
        await page.click('#pause');
        await drag(page, [0.6, 0.5], [0.3, 0.5]);
        await page.click('#pause');
      },
    ],
  ])('does not shoot for %s', (_, fumble) =>
    inScene('pool', { ...DESK, hasTouch: true }, async (page) => {
      await frames(page, 10);
      await fumble(page);
      expect(await scoreOf(page)).toBe('Pull back to break');
      await drag(page, [0.6, 0.5], [0.3, 0.5]);
      expect(await scoreOf(page)).toMatch(/in 1 shot$/);
    }),
  );

  test('is aimed and shot by keyboard', () =>
    inScene('pool', DESK, async (page) => {
      await tabToPicture(page);
      const pictures = new Set([await picture(page)]);
      for (const key of ['ArrowLeft', 'ArrowUp']) {
        await page.keyboard.press(key);
        pictures.add(await picture(page));
      }
      expect(pictures.size).toBe(3);
      await page.keyboard.press('Enter');
      expect(await scoreOf(page)).toMatch(/in 1 shot$/);
    }));
});

test('the spring is pulled and let go by keyboard, and its plot is flat at rest', () =>
  inScene('spring', { ...DESK, height: 720 }, async (page) => {
    const massRow = async () =>
      (await pixelsOf(page, await picture(page))).findIndex((row) =>
        row.some(([red, , blue]) => red > 240 && blue < 100),
      );
    await choose(page, 'damping, N·s/m', '15');
    // The plot holds 360 steps.
    await frames(page, 480);
    const plot = await pixelsOf(page, await picture(page, '#plots canvas'));
    // Without the axes' labels.
    const area = plot.slice(0, -25).map((row) => row.slice(50));
    const traced = area.filter((row) => row.some(([red, green]) => green > red + 60));
    expect(traced.length).toBeGreaterThan(0);
    expect(traced.length).toBeLessThan(6);

    const atRest = await massRow();
    await tabToPicture(page);
    for (let press = 0; press < 5; press++) await page.keyboard.press('ArrowDown');
    expect(await massRow()).toBeGreaterThan(atRest + 50);
    await page.keyboard.press('Enter');
    await expect.poll(massRow, PATIENCE).toBeLessThan(atRest + 3);
  }));

test('the cradle lifts more balls for a key, as it does for a tap', () =>
  inScene('cradle', DESK, async (page) => {
    await page.click('#pause');
    await tabToPicture(page);
    await page.keyboard.press('Space');
    const two = await picture(page);
    await page.click('#stage canvas');
    expect(await picture(page)).not.toBe(two);
    await page.keyboard.press('Enter');
    await page.keyboard.press('Enter');
    expect(await picture(page)).toBe(two);
  }));

test('the gas says why its total jumps', () =>
  inScene('gas', DESK, async (page) => {
    await choose(page, 'gravity');
    expect(await text(page, '#jump')).toMatch(/potential energy.* on changed that by -?\d+\.\d J/);
  }));

test('the benchmark says that it is making a million items before it does, and what it shows', () =>
  inScene('bench', DESK, async (page) => {
    await expect.poll(() => text(page, '.race p'), PATIENCE).toMatch(/multiple of plain JS/);
    // The notice lasts a few frames, which may be over before a wait has reached the page.
    await page.evaluate(() => {
      window.captions = [];
      (function note() {
        window.captions.push(document.querySelector('.race p').textContent);
        requestAnimationFrame(note);
      })();
    });
    await choose(page, 'items', '1000000');
    await page.waitForFunction(() =>
      window.captions.some((seen) => /^Making 1,000,000/.test(seen)),
    );
    await expect.poll(() => text(page, '.verdicts'), PATIENCE).toMatch(/\d×verletStep$/);
  }));

describe('on a phone', () => {
  const SHORT = { ...PHONE, height: 600 };
  const expectScrolled = (page, from = 0) =>
    expect.poll(() => page.evaluate(() => scrollY), PATIENCE).toBeGreaterThan(from + 20);

  test('a swipe from a slider scrolls, and only one along it slides', () =>
    inScene('spring', SHORT, async (page) => {
      const slider = control('mass, kg', 'slider');
      await page.$eval(slider, (element) => element.scrollIntoView({ block: 'end' }));
      await swipe(page, await middleOf(page, slider), [50, 0]);
      const mass = await valueOf(page, 'mass, kg');
      expect(mass).toBeGreaterThan(2.3);
      const top = await page.evaluate(() => scrollY);
      await swipe(page, await middleOf(page, slider), [0, -150]);
      await expectScrolled(page, top);
      expect(await valueOf(page, 'mass, kg')).toBe(mass);
    }));

  test.each(['drum', 'gas', 'cradle'])('a swipe on the picture of #%s scrolls', (name) =>
    inScene(name, SHORT, async (page) => {
      await swipe(page, await middleOf(page, '#stage'), [0, -150]);
      await expectScrolled(page);
    }),
  );

  test('a swipe on a picture that is dragged does not', () =>
    inScene('pool', SHORT, async (page) => {
      await swipe(page, await middleOf(page, '#stage'), [0, -150]);
      expect([await isMoving(page), await page.evaluate(() => scrollY)]).toEqual([true, 0]);
    }));
});
