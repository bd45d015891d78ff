import { expect, test } from 'vitest';
import { downloadSize } from '../../bench/pack/size.js';

test('the whole package, fallback included, is under 100 KB minified and gzipped', () => {
  expect(downloadSize('index.js')).toBeLessThan(100_000);
});
