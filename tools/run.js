import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';

const require = createRequire(import.meta.url);

/**
 * Runs a script that belongs to an installed package, and returns what it printed.
 * @param {string} packageName
 * @param {string} script
 * @param {...string} args
 * @returns {Promise<string>}
 */
export async function run(packageName, script, ...args) {
  const folder = require.resolve
    .paths(packageName)
    ?.map((path) => join(path, packageName))
    .find(existsSync);
  if (!folder) throw new Error(`${packageName} is not installed; run npm ci`);
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [join(folder, script), ...args],
    { maxBuffer: 1 << 26 },
  );
  process.stderr.write(stderr);
  return stdout;
}
