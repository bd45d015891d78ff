import { defineConfig } from 'vitest/config';

// Tests import the built package, as users do. Node loads it untransformed.
const shared = {
  server: { deps: { external: [/build\/dist/] } },
  testTimeout: 180_000,
  hookTimeout: 300_000,
};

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
          globalSetup: 'test/hosts/install.js',
          fileParallelism: false,
        },
      },
    ],
  },
});
