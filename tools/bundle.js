// Bundles src/ into build/dist, so that a user's bundler can drop whatever is not imported.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, transform } from 'esbuild';
import typescript from 'typescript';
import { BACK_ENDS, entryCopies } from './entries.js';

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
  // As tsconfig.json implies. esbuild does not read that for a file which a plugin has resolved.
  tsconfigRaw: { compilerOptions: { useDefineForClassFields: false } },
  logLevel: 'error',
  plugins: [entryCopies, pureConstants],
};

/**
 * A twin of an ES module, for `require` where it cannot load one: Jest, and Node before 20.19.
 * @param {string} file
 */
async function writeCommonJs(file) {
  const source = readFileSync(file, 'utf8').replace(/( from "\.\/[\w-]+)\.js";$/gm, '$1.cjs";');
  const { code } = await transform(source, {
    format: 'cjs',
    platform: 'node',
    target: 'es2020',
    minifyWhitespace: true,
    minifySyntax: true,
  });
  writeFileSync(file.replace(/js$/, 'cjs'), code);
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
  const entries = ['index', 'node', 'node-lazy', 'js', 'wasm', 'wasm-node', 'd3'];
  const entryPoints = entries.map((entry) => `src/${entry}.ts`);
  await build({ ...COMMON, entryPoints, format: 'esm', splitting: true, outdir: 'build/dist' });
  for (const entry of entries) dropBareImports(`build/dist/${entry}.js`);
  for (const name of BACK_ENDS) copyFileSync(`build/generated/${name}`, `build/dist/${name}`);
  const modules = readdirSync('build/dist').filter((file) => file.endsWith('.js'));
  await Promise.all(modules.map((file) => writeCommonJs(`build/dist/${file}`)));
}
