import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, runModule } from '../support/process.js';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocks = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```js\n([^]*?)^```/gm)].map(([, code], index) => ({
    page,
    index,
    code,
  })),
);

test('the README has code to run', () => {
  expect(blocks.filter(({ page }) => page === 'README.md').length).toBeGreaterThan(0);
});

// A line that ends in `// prints X` promises that output.
test.each(blocks)('block $index of $page runs, and prints what it says', async ({ code }) => {
  const promised = [...code.matchAll(/\/\/ prints (.*)$/gm)].map(([, text]) => text);
  expect((await runModule(code)).split('\n')).toEqual(expect.arrayContaining(promised));
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links of %s lead to files and headings', (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => link);
  function isDead(link) {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    return anchor !== undefined && !anchorsOf(target).includes(anchor);
  }
  expect(links.filter(isDead)).toEqual([]);
});
