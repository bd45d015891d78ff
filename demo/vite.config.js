import { defineConfig } from 'vite';

// Threads need a cross-origin-isolated page. On a host without these headers the gallery runs on
// one thread.
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export default defineConfig({
  base: './',
  // Its own, so that it can run beside the examples' server.
  cacheDir: '../build/vite-demo',
  server: { headers },
  preview: { headers },
  build: { outDir: '../build/demo', emptyOutDir: true, chunkSizeWarningLimit: 800 },
});
