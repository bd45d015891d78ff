import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/**
 * Bytes that a page downloads for some names of an entry point, minified and gzipped.
 * @param {string} names As between the braces of an import; `*` is everything.
 * @param {string} [entry]
 * @returns {number}
 */
export const downloadSize = (names, entry) => gzipSync(bundleOf(names, entry)).length;

/**
 * @param {string} names
 * @param {string} [entry]
 * @returns {string}
 */
export function bundleOf(names, entry = 'carom') {
  const contents = `export ${names === '*' ? '*' : `{ ${names} }`} from '${entry}';`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  return buildSync({ stdin, bundle: true, minify: true, format: 'esm', write: false })
    .outputFiles[0].text;
}
