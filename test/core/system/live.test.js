// The arrays that every system shares with its user, and its gravity.
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { running, SYSTEMS } from './samples.js';

const DT = 1 / 60;

const STATE = ['position', 'velocity', 'angle', 'rotation', 'angularVelocity'];
const OTHERS = ['force', 'torque', 'mass', 'radius', 'restitution', 'pinTargets', 'group', 'mask'];

function liveArraysOf(system, names) {
  const owners = system.boxes ? [system.dice, system.boxes] : [system];
  const found = owners.flatMap((owner) =>
    names.map((name) => ({ owner, name, array: owner[name] })),
  );
  return found.filter(({ array }) => ArrayBuffer.isView(array));
}

describe.each(Object.entries(SYSTEMS))('%s', (name, { Type, options }) => {
  const pack = createPack();
  function advanced(system) {
    for (let step = 0; step < 10; step++) system.step(DT);
    return system.snapshot();
  }
  const sideways = options().gravity.map((_, axis) => 3 - axis);

  test('refuses to have a live array replaced, and says to use set', () => {
    const arrays = liveArraysOf(running(name, pack, 0), [...STATE, ...OTHERS]);
    expect(arrays.map((each) => each.name)).toEqual(expect.arrayContaining(['position']));
    for (const { owner, name: key, array } of arrays) {
      expectRefusal(() => (owner[key] = array.slice()), TypeError, `${key}.set(`);
      expect(owner[key]).toBe(array);
    }
  });

  test.each([
    ['assigned', (system) => (system.gravity = sideways)],
    ['written to', (system) => system.gravity.set(sideways)],
  ])('with gravity %s moves as if it had been built so', (_, change) => {
    const system = running(name, pack, 0);
    change(system);
    expect(advanced(system)).toEqual(advanced(new Type(pack, { ...options(), gravity: sideways })));
  });

  test('takes gravity from a snapshot', () => {
    const source = running(name, pack);
    source.gravity = sideways;
    const joiner = running(name, pack, 0);
    joiner.restore(source.snapshot());
    expect([...joiner.gravity]).toEqual(sideways);
    expect(advanced(joiner)).toEqual(advanced(source));
  });

  test('refuses a gravity that is not finite or has the wrong length', () => {
    const system = running(name, pack);
    const before = system.snapshot();
    expectRefusal(() => (system.gravity = [...sideways, 1]), Error, /gravity/);
    expectRefusal(() => (system.gravity = sideways.with(1, NaN)), RangeError, /gravity\[1\]/);
    expect(system.snapshot()).toEqual(before);
    system.gravity[1] = Infinity;
    expectRefusal(() => system.step(DT), RangeError, /gravity\[1\]/);
  });

  test('is cured by a snapshot after NaN was written all over its state', () => {
    const system = running(name, pack);
    const good = system.snapshot();
    for (const { array } of liveArraysOf(system, STATE)) array.fill(NaN);
    try {
      system.step(DT);
    } catch (error) {
      expect(error).toBeInstanceOf(RangeError);
    }
    system.restore(good);
    expect(advanced(system)).toEqual(advanced(running(name, pack)));
  });

  test('gives its memory back at the end of a `using` block', () => {
    const own = createPack({ maxBytes: 1 << 22 });
    running(name, own)[Symbol.dispose]();
    expect(own.bytesInUse).toBe(0);
  });
});
