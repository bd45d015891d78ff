// npm run bench [-- part...] Each part runs in a process of its own, so that none warms or spoils
// the engine for another.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';

const SCRIPTS = {
  kernels: 'kernels/run.js',
  spatial: 'kernels/spatial/run.js',
  frames: 'kernels/frames/run.js',
  'many-body': 'kernels/many-body/run.js',
  pack: 'core/pack/run.js',
  threads: 'core/threads/run.js',
  obstacles: 'collision/obstacles/run.js',
  balls: 'systems/balls/run.js',
  'spring-network': 'systems/spring-network/run.js',
  'soft-body': 'systems/soft-body/run.js',
  world: 'systems/world/run.js',
  elasticity: 'kernels/elasticity/run.js',
  dice: 'systems/dice/run.js',
  liquid: 'systems/liquid/run.js',
  'dice-trays': 'systems/dice-trays/run.js',
};
const PARTS = Object.keys(SCRIPTS);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((part) => !PARTS.includes(part));
if (unknown) {
  console.error(`There is no benchmark called ${unknown}. The parts are ${PARTS.join(', ')}.`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const part of chosen) {
  execFileSync(process.execPath, [fileURLToPath(new URL(SCRIPTS[part], import.meta.url))], {
    stdio: 'inherit',
  });
}
