// Runs Prettier on all code, or on the files or folders that are named. With `--check` it only
// lists those that would change. Prettier leaves comments alone, so their length is checked here.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { DECORATOR } from './decorators.js';

const MASKED = new RegExp(`/\\*(${DECORATOR.source})\\*/`, 'g');
const COMMENT = /^\s*(\/\/|\/\*|\*)/;

const isCheck = process.argv.includes('--check');
const paths = process.argv.slice(2).filter((argument) => argument !== '--check');
const listed = execFileSync(
  'git',
  ['ls-files', '--cached', '--others', '--exclude-standard', ...paths],
  { encoding: 'utf8' },
);
const files = listed
  .split('\n')
  .filter((file) => /\.(ts|[cm]?js|jsx)$/.test(file) && existsSync(file));

/** @param {string} problem */
function report(problem) {
  console.error(problem);
  process.exitCode = 1;
}

for (const filepath of files) {
  const text = readFileSync(filepath, 'utf8');
  const options = { ...(await resolveConfig(filepath)), filepath };
  const masked = filepath.startsWith('assembly/') ? text.replace(DECORATOR, '/*$&*/') : text;
  const pretty = await format(masked, options);
  const formatted = masked === text ? pretty : pretty.replace(MASKED, '$1');
  if (formatted !== text && isCheck) report(`${filepath} is not formatted; run npm run format`);
  else if (formatted !== text) writeFileSync(filepath, formatted);
  for (const [index, line] of formatted.split('\n').entries()) {
    if (COMMENT.test(line) && line.length > Number(options.printWidth))
      report(`${filepath}:${index + 1}: this comment is too long for its line`);
  }
}
