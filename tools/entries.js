// Each entry point offers its own back ends, so the classes and kernels of each must import other
// code. This esbuild plugin gives an entry a copy of just the files that lead to a subject's code.
// All else is shared, so a pack or a mesh from one entry works with the systems of another.
import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';

const CODE = 'build/generated/code.js';
/** They ship once, as they are, beside the bundle. */
export const BACK_ENDS = ['binaries.js', 'fallbacks.js', 'require-fallbacks.cjs'];
/** The entry points that take `code.<variant>.js` for `code.js`. */
const VARIANTS = { js: 'js', wasm: 'wasm', 'wasm-node': 'wasm', 'node-lazy': 'lazy' };
const VALUE_IMPORT = /^(?:import|export) (?!type\b)[^;]*? from '(\.[^']*)\.js';/gm;

/**
 * @param {string} file
 * @param {Map<string, boolean>} known
 * @returns {boolean}
 */
function leadsToCode(file, known) {
  if (file === resolve(CODE).replace(/js$/, 'ts')) return true;
  if (!known.has(file)) {
    known.set(file, false);
    const imports = [...readFileSync(file, 'utf8').matchAll(VALUE_IMPORT)];
    const leads = imports.some(([, path]) =>
      leadsToCode(resolve(dirname(file), `${path}.ts`), known),
    );
    known.set(file, leads);
  }
  return Boolean(known.get(file));
}

/** @type {import('esbuild').Plugin} */
export const entryCopies = {
  name: 'entry-copies',
  setup({ onResolve }) {
    /** @type {Map<string, boolean>} */
    const known = new Map();
    const variants = new Map(
      Object.entries(VARIANTS).map(([entry, variant]) => [resolve(`src/${entry}.ts`), variant]),
    );
    onResolve({ filter: /^\..*js$/ }, ({ path, importer, resolveDir, pluginData }) => {
      const file = resolve(resolveDir, path);
      if (!importer.endsWith('.ts'))
        return BACK_ENDS.includes(basename(path))
          ? { path, external: true, sideEffects: false }
          : undefined;
      const variant = variants.get(importer) ?? pluginData;
      if (file === resolve(CODE))
        return { path: variant ? file.replace(/js$/, `${variant}.js`) : file, sideEffects: false };
      const source = file.replace(/js$/, 'ts');
      if (!variant || !leadsToCode(source, known)) return { path: source, sideEffects: false };
      return { path: source, suffix: `?${variant}`, pluginData: variant, sideEffects: false };
    });
  },
};
