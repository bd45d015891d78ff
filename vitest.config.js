import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

// Tests import the built package, as users do. Node loads it untransformed.
const shared = {
  server: { deps: { external: [/build\/(dist|checked)/] } },
  testTimeout: 180_000,
  hookTimeout: 300_000,
};
const GALLERY = 'test/hosts/gallery*.test.js';
// The tests of the physics get the build that asserts its invariants. It has the same bits.
const PHYSICS = 'test/{geometry,collision,kernels,systems,referee}/**/*.test.js';
const CHECKED = fileURLToPath(new URL('build/checked/carom.js', import.meta.url));

export default defineConfig({
  test: {
    // The usual count leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      {
        test: {
          ...shared,
          name: 'shipped',
          include: ['test/**/*.test.js'],
          exclude: ['test/hosts/**', PHYSICS],
        },
      },
      {
        resolve: { alias: [{ find: /^carom$/, replacement: CHECKED }] },
        test: { ...shared, name: 'checked', include: [PHYSICS] },
      },
      {
        test: {
          ...shared,
          name: 'hosts',
          include: ['test/hosts/*.test.js'],
          exclude: [GALLERY],
          globalSetup: 'test/hosts/install.js',
          fileParallelism: false,
        },
      },
      { test: { ...shared, name: 'gallery', include: [GALLERY], fileParallelism: false } },
    ],
  },
});
