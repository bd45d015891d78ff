import { expect, test } from 'vitest';
import {
  choose,
  DESK,
  drag,
  expectStatus,
  frames,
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

/** The share of the stage that has the cloth's teal. */
async function clothInView(page) {
  const pixels = (await pixelsOf(page, await picture(page))).flat();
  const isTeal = ([red, green, blue]) => green > red + 40 && green >= blue - 10;
  return pixels.filter(isTeal).length / pixels.length;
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

test.each([DESK, PHONE])("the jellies' tray is whole in the picture at $width px", (viewport) =>
  visit(`${site.url}#jelly`, viewport, async (page) => {
    await expectStatus(page, /WASM/);
    await page.click('#pause');
    await page.click('#reset');
    await frames(page, 5);
    const rows = await pixelsOf(page, await picture(page));
    // The floor and the background are darker than the rim.
    const isRim = ([red, , blue]) => red > 50 && blue > red && blue < 2 * red;
    const border = [...rows.at(-2), ...rows.flatMap((row) => [row[1], row.at(-2)])];
    expect(
      rows
        .slice(-Math.round(0.3 * rows.length))
        .flat()
        .some(isRim),
    ).toBe(true);
    expect(border.filter(isRim)).toEqual([]);
  }),
);
