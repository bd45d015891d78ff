import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/**
 * Runs a program to its end and returns what it printed. It rejects if the program fails or does
 * not end by itself.
 */
export async function run(program, args, options) {
  try {
    return (
      await promisify(execFile)(program, args, {
        cwd: ROOT,
        timeout: 170_000,
        maxBuffer: 1 << 26,
        ...options,
      })
    ).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

export const runModule = (source, flags = []) =>
  run(process.execPath, [...flags, '--input-type=module', '--eval', source]);

/** Runs a module in a fresh Node, and returns the JSON that it printed. */
export const runScript = async (source, flags) => JSON.parse(await runModule(source, flags));
