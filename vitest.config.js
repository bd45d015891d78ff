import { defineConfig } from 'vitest/config';

// Tests import the built package, as users do. Node loads it untransformed.
const shared = {
  server: { deps: { external: [/build\/dist/] } },
  testTimeout: 180_000,
  hookTimeout: 300_000,
};
const GALLERY = 'test/hosts/gallery*.test.js';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...shared,
          name: 'node',
          include: ['test/**/*.test.js'],
          exclude: ['test/hosts/**'],
        },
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
