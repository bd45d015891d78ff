import { expect, test } from 'vitest';
import {
  choose,
  DESK,
  drag,
  expectStatus,
  frames,
  PATIENCE,
  picture,
  text,
  useBrowser,
  useDevServer,
  useGallery,
  visit,
} from './gallery.js';

useBrowser();
const site = useGallery();
const examples = useDevServer('examples');

/** The share of the stage that has the cloth's teal. */
async function clothInView(page) {
  return page.evaluate(
    async (png) => {
      const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
      const image = await createImageBitmap(new Blob([bytes]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
      canvas.drawImage(image, 0, 0);
      const { data } = canvas.getImageData(0, 0, image.width, image.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        if (data[at + 1] > data[at] + 40 && data[at + 1] >= data[at + 2] - 10) count++;
      return (4 * count) / data.length;
    },
    await picture(page),
  );
}

test('the knife cuts, and a gale leaves loose cloth in view', () =>
  visit(`${site.url}#cloth`, DESK, async (page) => {
    await expectStatus(page, /WASM/);
    await choose(page, 'particles a side', '24');
    await choose(page, 'tool', 'knife');
    await drag(page, [0.5, 0.05], [0.5, 0.9]);
    expect(await text(page, '#cuts')).toMatch(/^[1-9]\d+ springs cut$/);
    await choose(page, 'wind, m/s', '15');
    await choose(page, 'pin the corners');
    await frames(page, 45);
    expect(await clothInView(page)).toBeGreaterThan(0.002);
  }));

test('examples/three-cloth follows the window', () =>
  visit(`${examples.url}three-cloth.html`, DESK, async (page) => {
    await page.waitForSelector('canvas');
    await page.setViewport({ width: 500, height: 400 });
    const size = () => page.$eval('canvas', ({ width, height }) => [width, height]);
    await expect.poll(size, PATIENCE).toEqual([500, 400]);
  }));
