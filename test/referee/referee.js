// Draws ordinary scenes at random, runs each on default settings, and judges it by laws that every
// scene obeys. A family makes a scene from a seed: a system, how long it runs, and its laws.
import { createPack } from 'carom';
import { balls, bullets, heaps, hollows, paddles } from './families/balls.js';
import { dice } from './families/dice.js';
import { jellies, jelly, meadow, rubber } from './families/jellies.js';
import { bowls, liquid, pools } from './families/liquids.js';
import { cloth, rope, veils } from './families/networks.js';
import { collisions, mixed, nets } from './families/worlds.js';
import { Breach } from './laws.js';
import { draws } from './stage.js';

/** Each family, and how many of its scenes the quick run and the long one judge. */
export const FAMILIES = {
  balls: { make: balls, quick: 30, long: 3000 },
  heaps: { make: heaps, quick: 6, long: 300 },
  hollows: { make: hollows, quick: 8, long: 500 },
  bullets: { make: bullets, quick: 15, long: 1000 },
  paddles: { make: paddles, quick: 15, long: 1000 },
  rope: { make: rope, quick: 20, long: 2000 },
  cloth: { make: cloth, quick: 5, long: 500 },
  veils: { make: veils, quick: 3, long: 200 },
  jelly: { make: jelly, quick: 10, long: 1000 },
  rubber: { make: rubber, quick: 3, long: 200 },
  meadow: { make: meadow, quick: 2, long: 100 },
  jellies: { make: jellies, quick: 3, long: 200 },
  dice: { make: dice, quick: 8, long: 1000 },
  collisions: { make: collisions, quick: 12, long: 400 },
  nets: { make: nets, quick: 6, long: 300 },
  mixed: { make: mixed, quick: 4, long: 300 },
  liquid: { make: liquid, quick: 6, long: 500 },
  bowls: { make: bowls, quick: 4, long: 300 },
  pools: { make: pools, quick: 2, long: 100 },
};

function play({ system, set, seconds, before, laws }) {
  for (let time = 0; time < seconds;) {
    const dt = set.nextStep();
    time += dt;
    set.move?.(time);
    before?.(time);
    if (!system.step(dt).converged)
      throw new Breach('gives up', `a step did not converge at ${time.toFixed(2)} s`);
    for (const law of laws) law(time);
  }
  for (const law of laws) law.atEnd?.();
}

/** What goes wrong in one scene, or undefined. */
export function faultOf(family, seed) {
  const pack = createPack({ maxBytes: 32 << 20 });
  const scene = FAMILIES[family].make(pack, draws(seed));
  try {
    play(scene);
  } catch (error) {
    return `${family} ${seed} (${scene.about}; ${scene.set.about}) ${error.law ?? 'throws'}: ${error.message}`;
  } finally {
    pack.dispose();
  }
}
