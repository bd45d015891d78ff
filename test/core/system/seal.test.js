// Assigning to a system or a prepared mesh works, or is refused by name.
import * as carom from 'carom';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { runScript } from '../../support/process.js';
import { running, SYSTEMS } from './samples.js';

const pack = carom.createPack();
const cube = carom.boxMesh({ shape: [2, 2, 2] });
const { position, elements } = cube;
const OPTIONS = {
  ...Object.fromEntries(Object.entries(SYSTEMS).map(([name, { options }]) => [name, options()])),
  CollisionMesh: { dim: 2, position: [0, 0, 1, 0] },
  ElasticMesh: { dim: 3, elements, restPosition: position, youngsModulus: 1, poissonRatio: 0.3 },
  World: { systems: [] },
  BoundSurface: { cage: cube, position: [0.5, 0.5, 0.5] },
};
/** The live vectors, whose assignment live.test.js tries. */
const ASSIGNABLE = ['gravity', 'wind'];

/** A function that is not strict, where an assignment that fails says nothing by itself. */
const assign = new Function('object', 'key', 'value', 'object[key] = value;');

/** Every option of a class, which its refusal of an unknown one lists. */
function optionsOf(name) {
  try {
    new carom[name](pack, { unknown: 0 });
  } catch ({ message }) {
    return /the keys are (.*)/.exec(message)[1].split(', ');
  }
}

test('every class that can be disposed of has a sample here', () => {
  const classes = Object.keys(carom).filter((name) => carom[name].prototype?.dispose);
  expect(Object.keys(OPTIONS).sort()).toEqual(classes.sort());
});

describe.each(Object.keys(OPTIONS))('%s', (name) => {
  test('refuses each option and each getter by name, and is unharmed', () => {
    const system = new carom[name](pack, OPTIONS[name]);
    const before = system.snapshot?.();
    const getters = [system, carom[name].prototype]
      .flatMap((owner) => Object.entries(Object.getOwnPropertyDescriptors(owner)))
      .flatMap(([key, { get }]) => (get ? [key] : []));
    for (const key of [...optionsOf(name), ...getters]) {
      if (ASSIGNABLE.includes(key)) continue;
      const value = system[key];
      expectRefusal(() => assign(system, key, 1), TypeError, new RegExp(`^${name}\\.${key} `));
      expect(system[key]).toEqual(value);
    }
    expect(system.snapshot?.()).toEqual(before);
  });
});

test('the refusal says what to do instead', () => {
  const balls = running('Balls', pack);
  expectRefusal(
    () => (balls.obstacles = []),
    TypeError,
    /change the array that this Balls was built/,
  );
  expectRefusal(() => (balls.friction = 1), TypeError, /fixed when a Balls is built/);
  expectRefusal(() => (balls.count = 1), TypeError, /read-only/);
  expectRefusal(() => (running('DiceBoxes', pack).dice = {}), TypeError, /DiceBoxes\.dice/);
});

test('a derived class, and properties of your own, still work', () => {
  class Pool extends carom.Balls {
    score = 0;
  }
  const pool = new Pool(pack, OPTIONS.Balls);
  pool.score++;
  pool.userData = 'mine';
  expect([pool.score, pool.userData, pool.count]).toEqual([1, 'mine', 3]);
  expectRefusal(() => (pool.bounds = {}), TypeError, /Balls\.bounds/);
});

test('systems keep the layout that V8 reads fastest', async () => {
  const script = `import { createPack } from 'carom';
    import { running, SYSTEMS } from './test/core/system/samples.js';
    const isFast = (name) => %HasFastProperties(running(name, createPack()));
    console.log(JSON.stringify(Object.keys(SYSTEMS).filter((name) => !isFast(name))));`;
  expect(await runScript(script, ['--allow-natives-syntax'])).toEqual([]);
});
