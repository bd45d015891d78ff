import { boxMesh, createPack, projectVolumes } from 'carom';
import { describe, expect, test } from 'vitest';
import { BACKENDS, expectClose, expectRefusal } from '../../support/expect.js';
import { atEveryLength, FORM_TITLE, FORMS } from '../../support/forms.js';
import { randomFloats, seeded } from '../../support/random.js';

function volumeOf(position, dim, [first, ...others]) {
  const [u, v, w] = others.map((corner) =>
    Array.from(
      { length: dim },
      (_, axis) => position[dim * corner + axis] - position[dim * first + axis],
    ),
  );
  const crossed = (a, b) => u[a] * v[b] - u[b] * v[a];
  return dim === 2
    ? crossed(0, 1) / 2
    : (crossed(1, 2) * w[0] + crossed(2, 0) * w[1] + crossed(0, 1) * w[2]) / 6;
}

/**
 * One element's XPBD step. The volume is linear in each coordinate, so a difference is its slope.
 */
function project(position, dim, corners, mass, restVolume, give) {
  const volume = volumeOf(position, dim, corners);
  const terms = corners.flatMap((corner) =>
    Array.from({ length: dim }, (_, axis) => {
      const at = dim * corner + axis;
      const before = position[at]++;
      const slope = volumeOf(position, dim, corners) - volume;
      position[at] = before;
      return { at, slope, step: slope / mass[corner] };
    }),
  );
  const weight = terms.reduce((sum, { slope, step }) => sum + slope * step, give);
  for (const { at, step } of terms) position[at] += (step * (restVolume - volume)) / weight;
}

test.each(FORMS)(FORM_TITLE, (setup) => {
  const random = seeded(1);
  atEveryLength(setup, [2, 3], (form, dim, count) => {
    const items = 2 * count + 4;
    const start = randomFloats(random, dim * items, -1, 1);
    const elements = Array.from({ length: count }, () => {
      const first = Math.floor(random(0, items - 3));
      return [first, first + 2, first + 1, first + 3].slice(0, dim + 1);
    });
    const [givenMass, mass] = form.scalars(items, () => random(1, 5));
    const [givenVolume, restVolume] = form.scalars(count, () => random(-0.2, 0.2));
    const [givenCompliance, compliance] = form.scalars(count, () => random(0.001, 0.002));
    const expected = [...start];
    elements.forEach((corners, at) =>
      project(expected, dim, corners, mass, restVolume[at], compliance[at] / 0.01),
    );
    const position = form.vectors(start, dim);
    projectVolumes(form.pack, {
      dim,
      position,
      elements: form.indices(elements.flat()),
      restVolume: givenVolume,
      mass: givenMass,
      compliance: givenCompliance,
      dt: 0.1,
    });
    expectClose(form.read(position), expected, 1e-5);
  });
});

describe.each(BACKENDS)('on %s', (backend) => {
  const pack = createPack({ backend, maxBytes: 1 << 20 });
  const run = (values, args) => {
    const position = pack.f32(values);
    projectVolumes(pack, { dim: 2, position, elements: [0, 1, 2], restVolume: 3, ...args });
    return [...position];
  };
  const pinned = { mass: [Infinity, Infinity, 1] };

  test('a free corner goes straight to its height, also from the wrong side', () => {
    expect(run([0, 0, 2, 0, 1, 1], pinned)).toEqual([0, 0, 2, 0, 1, 3]);
    expect(run([0, 0, 2, 0, 1, -1], pinned)).toEqual([0, 0, 2, 0, 1, 3]);
    expect(run([0, 0, 2, 0, 1, -1], { ...pinned, restVolume: -3 })).toEqual([0, 0, 2, 0, 1, -3]);
  });

  test('an element that cannot move, or has a bad value, stays', () => {
    expect(run([0, 0, 2, 0, 1, 1], { mass: Infinity })).toEqual([0, 0, 2, 0, 1, 1]);
    expect(run([1, 1, 1, 1, 1, 1])).toEqual([1, 1, 1, 1, 1, 1]);
    expect(run([0, 0, 2, 0, NaN, 1])).toEqual([0, 0, 2, 0, NaN, 1]);
    expect(run([0, 0, 2, 0, 1, 1], { mass: [1, NaN, 1] })).toEqual([0, 0, 2, 0, 1, 1]);
  });

  test('a squashed block gets its volume back, and its centre of mass stays', () => {
    const { position: rest, elements } = boxMesh({ shape: [4, 4, 4] });
    const position = pack.f32(rest.map((value) => 0.9 * value));
    const restVolume = 1 / (elements.length / 4);
    for (let pass = 0; pass < 300; pass++)
      projectVolumes(pack, { dim: 3, position, elements, restVolume });
    for (let at = 0; at < elements.length; at += 4)
      expectClose(volumeOf(position, 3, [...elements.subarray(at, at + 4)]), restVolume, 0, 0.01);
    expectClose(position.reduce((sum, value) => sum + value) / position.length, 0.45, 1e-5);
  });

  test('a list that changes in place is followed', () => {
    const elements = pack.u32([0, 1, 2]);
    const mass = [Infinity, Infinity, 1, 1];
    expect(run([0, 0, 2, 0, 1, 1, 5, 1], { elements, mass })).toEqual([0, 0, 2, 0, 1, 3, 5, 1]);
    elements[2] = 3;
    expect(run([0, 0, 2, 0, 1, 1, 5, 1], { elements, mass })).toEqual([0, 0, 2, 0, 1, 1, 5, 3]);
  });

  test.each([
    [{ dim: 1 }, RangeError, /dim must be an integer from 2 to 3/],
    [{ elements: [0, 1] }, RangeError, /elements must have a length that is a multiple of 3/],
    [{ elements: [0, 1, 3] }, RangeError, /elements\[2\]/],
    [{ mass: [1, 1, 0] }, RangeError, /mass\[2\] must be a number above 0, or Infinity/],
    [{ compliance: 1 }, TypeError, /dt must be given when compliance is/],
  ])('it refuses %o', (change, Type, message) => {
    expectRefusal(() => run([0, 0, 2, 0, 1, 1], change), Type, message);
  });
});
