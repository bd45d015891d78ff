import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/**
 * Bytes that a page downloads for everything an entry point exports, minified and gzipped.
 * @param {string} entry
 * @returns {number}
 */
export function downloadSize(entry) {
  const entryPoints = [fileURLToPath(new URL(`../../build/dist/${entry}`, import.meta.url))];
  return gzipSync(buildSync({ entryPoints, bundle: true, minify: true, format: 'esm', write: false }).outputFiles[0].contents).length;
}
