// The runs whose hashes must be the same everywhere. Node, Bun and browsers all load this file as
// it is.
import { scenes as balls } from '../systems/balls/scenes.js';
import { scenes as cages } from '../geometry/cages/scenes.js';
import { scenes as diceTrays } from '../systems/dice-trays/scenes.js';
import { scenes as dice } from '../systems/dice/scenes.js';
import { scenes as elasticity } from '../kernels/elasticity/scenes.js';
import { scenes as liquid } from '../systems/liquid/scenes.js';
import { scenes as softBody } from '../systems/soft-body/scenes.js';
import { scenes as springNetwork } from '../systems/spring-network/scenes.js';
import { scenes as world } from '../systems/world/scenes.js';
import { hashOf } from '../support/hash.js';
import { scenes as kernels } from './kernels.js';

const SCENES = {
  ...kernels,
  ...balls,
  ...cages,
  ...elasticity,
  ...dice,
  ...diceTrays,
  ...liquid,
  ...softBody,
  ...springNetwork,
  ...world,
};

export const PINNED = Object.fromEntries(
  Object.entries(SCENES).map(([name, { hash }]) => [name, hash]),
);

export const SETUPS = [
  { backend: 'wasm', threads: 1 },
  { backend: 'wasm', threads: 2 },
  { backend: 'wasm', threads: 4 },
  { backend: 'js', threads: 1 },
  { backend: 'js', threads: 4 },
];

/**
 * What `runSuite` must return. The JS back end has one thread, whatever is asked of it, but its
 * memory is then shared.
 */
export const expectedOf = ({ backend, threads }) => ({
  backend,
  threads: backend === 'js' ? 1 : threads,
  hashes: PINNED,
});

export async function runSuite(carom, setup) {
  const pack = carom.createPack({ maxBytes: 1 << 30, ...setup });
  // Workers get a subject when it is first used, so a first round leaves them ready for all of the
  // second.
  if (pack.threads > 1) for (const { run } of Object.values(SCENES)) run(carom, pack);
  await pack.ready;
  const hashes = Object.fromEntries(
    Object.entries(SCENES).map(([name, { run }]) => [name, hashOf(...run(carom, pack))]),
  );
  const { backend, threads } = pack;
  pack.dispose();
  return { backend, threads, hashes };
}
