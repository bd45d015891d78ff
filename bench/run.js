// npm run bench [-- part...] Each part runs in a process of its own, so that none warms or spoils
// the engine for another.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const PARTS = [
  'kernels',
  'spatial',
  'pack',
  'threads',
  'obstacles',
  'balls',
  'spring-network',
  'soft-body',
  'elasticity',
  'dice',
  'dice-trays',
];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((part) => !PARTS.includes(part));
if (unknown) {
  console.error(`There is no benchmark called ${unknown}. The parts are ${PARTS.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const part of chosen) {
  execFileSync(
    process.execPath,
    [fileURLToPath(new URL(part === 'kernels' ? 'kernels.js' : `${part}/run.js`, import.meta.url))],
    { stdio: 'inherit' },
  );
}
