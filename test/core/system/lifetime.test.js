import { createPack } from 'carom';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashOf } from '../../support/hash.js';
import { runScript } from '../../support/process.js';
import { running, SYSTEMS } from './samples.js';

const NAMES = Object.keys(SYSTEMS);

test('systems and arrays that come and go in one pack never disturb each other, and leave nothing behind', () => {
  const alone = (name, steps) =>
    hashOf(running(name, createPack({ maxBytes: 1 << 22 }), steps).snapshot());
  const commands = fc.array(
    fc.tuple(fc.constantFrom(...NAMES, 'array', 'drop', 'drop', 'step', 'step'), fc.nat(5000)),
    { maxLength: 40, size: 'max' },
  );
  fc.assert(
    fc.property(commands, (list) => {
      const pack = createPack({ maxBytes: 1 << 25 });
      const live = [];
      function drop({ array, system, name, steps }) {
        if (array) expect(array.every((value) => value === 0xfefefefe)).toBe(true);
        else expect(hashOf(system.snapshot())).toBe(alone(name, steps));
        if (array) pack.free(array);
        else system.dispose();
      }
      for (const [command, number] of list) {
        if (command === 'array') live.push({ array: pack.u32(number).fill(0xfefefefe) });
        else if (command === 'drop') live.splice(number % live.length, 1).forEach(drop);
        else if (command === 'step')
          live
            .filter(({ system }) => system)
            .forEach((entry) => (entry.system.step(1 / 60), entry.steps++));
        else live.push({ name: command, system: running(command, pack, 1), steps: 1 });
      }
      live.forEach(drop);
      expect([pack.bytesInUse, pack.u32(1 << 23).length]).toEqual([0, 1 << 23]);
    }),
    { seed: 5, numRuns: 25 },
  );
});

test('1,000 packs and their systems are made and dropped with flat memory', async () => {
  const [early, late] = await runScript(
    `
    import { createPack } from 'carom';
    import { running, SYSTEMS } from './test/core/system/samples.js';
    const marks = [];
    for (let made = 1; made <= 1000; made++) {
      const pack = createPack({ backend: made % 10 ? 'wasm' : 'js', threads: made % 50 === 1 ? 2 : 1 });
      pack.f32(1 << 18).fill(1);
      await pack.ready;
      running(Object.keys(SYSTEMS)[made % 4], pack, 2);
      if (made !== 200 && made !== 1000) continue;
      for (let turn = 0; turn < 5; turn++) await new Promise((resolve) => setTimeout(resolve, 100)).then(gc);
      marks.push(process.memoryUsage().rss / 2 ** 20);
    }
    console.log(JSON.stringify(marks));`,
    ['--expose-gc'],
  );
  // Each pack touched a MiB, so keeping the last 800 would cost at least 800.
  expect(late - early).toBeLessThan(80);
});
