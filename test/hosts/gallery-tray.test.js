import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createPack, DiceTrays } from 'carom';
import { expect, onTestFinished, test } from 'vitest';
import { SHAPES, standard } from '../systems/dice-trays/scenes.js';
import { ROOT } from '../support/process.js';
import {
  choose,
  DESK,
  frames,
  PATIENCE,
  PHONE,
  picture,
  text,
  useBrowser,
  useGallery,
  visit,
} from './gallery.js';

useBrowser();
const site = useGallery();
const AT_REST = /^[\d +]+ = \d+$/;
const expectResult = (page, pattern) =>
  expect.poll(() => text(page, '#result').catch(() => ''), PATIENCE).toMatch(pattern);

/** The gallery's roll, made in Node. */
function facesOf(seed) {
  const dice = SHAPES.map((shape) => standard(shape)).reverse();
  const system = new DiceTrays(createPack(), {
    trays: [{ halfExtents: [0.11, 0.05, 0.075], dice }],
    gravity: [0, -9.81, 0],
    restitution: 0.5,
    friction: 0.5,
  });
  system.roll(0, seed);
  for (let step = 0; step < 600; step++) system.step(1 / 60);
  return dice.map((_, die) => system.faceUp(die)).join(' + ');
}

test('a typed seed gives the roll that Node gives, and a chosen result comes up', () =>
  visit(`${site.url}#tray`, DESK, async (page) => {
    await expectResult(page, `${facesOf('carom')} =`);
    await choose(page, 'seed', '<b>é</b> 7');
    await expectResult(page, `${facesOf('<b>é</b> 7')} =`);
    await choose(page, 'result', 'highest');
    await expectResult(page, '20 + 12 + 10 + 8 + 6 + 4 = 60');
  }));

test('a drag moves the dice, which then come to rest again', () =>
  visit(`${site.url}#tray`, DESK, async (page) => {
    await expectResult(page, AT_REST);
    const before = await picture(page);
    await page.mouse.move(250, 300);
    await page.mouse.down();
    await page.mouse.move(0, 60);
    await expectResult(page, 'Rolling');
    await frames(page, 10);
    await page.mouse.up();
    await frames(page, 40);
    await expectResult(page, AT_REST);
    expect(await picture(page)).not.toBe(before);
  }));

test.each([DESK, PHONE])(
  'examples/dice-server.js and its page agree, at $width px',
  async (viewport) => {
    const server = spawn(process.execPath, ['examples/dice-server.js', '0'], {
      cwd: ROOT,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => server.kill());
    const [url] = await once(server.stdout, 'data');
    await visit(String(url).trim(), viewport, async (page) => {
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
      for (let roll = 0; roll < 3; roll++) {
        await expect
          .poll(() => text(page, 'output'), PATIENCE)
          .toMatch(/^Here: (\d+,\d,\d)\. Server: \1\. Same to the bit: true$/);
        await page.click('button');
      }
    });
  },
);
