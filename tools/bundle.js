// Bundles src/ into build/dist, so that a user's bundler can drop whatever is not imported.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import typescript from 'typescript';

/**
 * Folders with no subject's code in them. All entry points share them, so a pack from one works
 * with the kernels of another.
 */
const SHARED = /[\\/](src[\\/]core[\\/](arguments|pack|threads)[\\/]|bindings\.ts$)/;

/**
 * Each entry point gets its own copy of the subjects, with only the back ends that it offers.
 * @type {import('esbuild').Plugin}
 */
const backends = {
  name: 'backends',
  setup({ onResolve }) {
    onResolve({ filter: /^\..*\.js$/ }, ({ path, importer, resolveDir, pluginData }) => {
      const backend = /[\\/]src[\\/](js|wasm)(-node)?\.ts$/.exec(importer)?.[1] ?? pluginData;
      const file = resolve(resolveDir, path);
      if (path.endsWith('generated/code.js'))
        return { path: backend ? file.replace(/js$/, `${backend}.js`) : file, sideEffects: false };
      const source = file.replace(/js$/, 'ts');
      if (!backend || SHARED.test(source)) return { path: source, sideEffects: false };
      return { path: source, suffix: `?${backend}`, pluginData: backend, sideEffects: false };
    });
  },
};

/** @type {(node: typescript.Node) => boolean} */
const runsCode = (node) =>
  !typescript.isFunctionLike(node) &&
  (typescript.isCallOrNewExpression(node) ||
    typescript.isSpreadElement(node) ||
    typescript.isSpreadAssignment(node) ||
    Boolean(node.forEachChild(runsCode)));

/**
 * No top-level constant in src/ has a side effect, but a bundler cannot know that of `new
 * Kernel(…)`. This marks each as pure. With `()` in place of `.call()`, esbuild would unwrap the
 * function and lose the mark.
 * @type {import('esbuild').Plugin}
 */
const pureConstants = {
  name: 'pure-constants',
  setup({ onLoad }) {
    onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, ({ path, pluginData }) => {
      let contents = readFileSync(path, 'utf8');
      const { statements } = typescript.createSourceFile(
        path,
        contents,
        typescript.ScriptTarget.Latest,
      );
      const declarations = statements
        .filter(typescript.isVariableStatement)
        .flatMap(({ declarationList }) => declarationList.declarations);
      for (const { initializer } of declarations.reverse()) {
        if (!initializer || !runsCode(initializer)) continue;
        const { pos, end } = initializer;
        contents = `${contents.slice(0, pos)} /* @__PURE__ */ (() => (${contents.slice(pos, end)})).call()${contents.slice(end)}`;
      }
      return { contents, loader: 'ts', pluginData };
    });
  },
};

/** @type {import('esbuild').BuildOptions} */
const COMMON = {
  bundle: true,
  target: 'es2020',
  external: ['node:*'],
  minifySyntax: true,
  logLevel: 'error',
  plugins: [backends, pureConstants],
};

/**
 * For `require` where it cannot load an ES module: Jest, and Node before 20.19. CommonJS cannot be
 * split, so one file holds all the entries.
 */
async function bundleCommonJs() {
  const entries = ['node', 'js', 'wasm-node', 'd3'];
  const contents = entries
    .map((entry, index) => `export * as entry${index} from './src/${entry}.js';`)
    .join('\n');
  await build({
    ...COMMON,
    stdin: { contents, resolveDir: '.' },
    format: 'cjs',
    outfile: 'build/dist/entries.cjs',
  });
  entries.forEach((entry, index) =>
    writeFileSync(
      `build/dist/${entry}.cjs`,
      `module.exports = { ...require('./entries.cjs').entry${index} };\n`,
    ),
  );
}

/** The entry point for Node, with the checked build's code in place of the shipped code. */
export async function bundleChecked() {
  /** @type {import('esbuild').Plugin} */
  const checkedCode = {
    name: 'checked-code',
    setup({ onResolve }) {
      onResolve({ filter: /generated\/code\.js$/ }, () => ({
        path: resolve('build/generated/code.checked.js'),
      }));
    },
  };
  await build({
    ...COMMON,
    plugins: [checkedCode],
    entryPoints: ['src/node.ts'],
    format: 'esm',
    outfile: 'build/checked/carom.js',
  });
}

/**
 * An entry point imports every chunk that it reaches, even one of which it names nothing. None has
 * a side effect, and a user's bundler warns of such an import.
 * @param {string} file
 */
function dropBareImports(file) {
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^import "\.\/chunk-\w+\.js";\n/gm, ''));
}

export async function bundle() {
  const entries = ['index', 'node', 'js', 'wasm', 'wasm-node', 'd3'];
  const entryPoints = entries.map((entry) => `src/${entry}.ts`);
  await Promise.all([
    build({ ...COMMON, entryPoints, format: 'esm', splitting: true, outdir: 'build/dist' }),
    bundleCommonJs(),
  ]);
  for (const entry of entries) dropBareImports(`build/dist/${entry}.js`);
}
