import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { DECORATOR } from './tools/decorators.js';

// Blanks keep every line and column in place.
const withoutDecorators = {
  meta: { name: 'assemblyscript' },
  preprocess: (text) => [text.replace(DECORATOR, (decorator) => ' '.repeat(decorator.length))],
  postprocess: (messages) => messages.flat(),
  supportsAutofix: true,
};

export default [
  { ignores: ['build', '**/node_modules'] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ['**/*.jsx'] },
  { rules: { 'one-var': ['error', 'never'] } },
  {
    files: ['**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['assembly/**/*.ts'],
    processor: withoutDecorators,
    // AssemblyScript wants a callback to declare every parameter, used or not.
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
];
