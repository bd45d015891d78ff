// tsc declares every source file, and the package needs only those that its entries lead to.
import { readdirSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import typescript from 'typescript';

/**
 * The entries are the files that lie directly in the folder's `src`.
 * @type {(folder: string) => void}
 */
export function pruneDeclarations(folder) {
  const entries = readdirSync(resolve(folder, 'src'), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => resolve(folder, 'src', name));
  const options = { module: typescript.ModuleKind.NodeNext, noLib: true, types: [] };
  const reached = typescript.createProgram(entries, options).getSourceFiles();
  const kept = new Set(reached.map(({ fileName }) => resolve(fileName)));
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  // In this order a folder comes after what it holds.
  for (const name of names.sort().reverse()) {
    const path = resolve(folder, name);
    if (statSync(path).isDirectory()) {
      if (readdirSync(path).length === 0) rmdirSync(path);
    } else if (!kept.has(path)) rmSync(path);
  }
}
