import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

// AssemblyScript decorates functions, which no TypeScript parser accepts. Blanks keep every line and column in place.
const withoutDecorators = {
  meta: { name: 'assemblyscript' },
  preprocess: (text) => [text.replace(/@(inline|unmanaged|external\(.*?\))/g, (decorator) => ' '.repeat(decorator.length))],
  postprocess: (messages) => messages.flat(),
};

export default [
  { ignores: ['build', '**/node_modules'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.ts'], rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] } },
  { files: ['assembly/**/*.ts'], processor: withoutDecorators },
];
