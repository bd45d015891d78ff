import { createPack, SoftBody } from 'carom';
import { expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { advance, block, build, clampedLeft, DT, floorAt, range } from './support.js';

const options = clampedLeft(block([3, 2, 2]));
const changed = (values, index, value) => Object.assign([...values], { [index]: value });

test.each([
  [{ dim: 1 }, RangeError, /dim must be an integer from 2 to 3, got 1/],
  [
    { position: changed(options.position, 4, NaN) },
    RangeError,
    /position\[4\] must be a finite number, got NaN/,
  ],
  [{ velocity: [0, 0, 0] }, RangeError, /velocity must have length 36/],
  [
    { elements: changed(options.elements, 5, 12) },
    RangeError,
    /elements\[5\] must be an integer from 0 to 11, got 12/,
  ],
  [{ elements: [0, 1, 3] }, RangeError, /elements must have a length that is a multiple of 4/],
  [
    { elements: [0, 1, 3, 6, 0, 1, 3, 4] },
    RangeError,
    /degenerate element 1 \(vertices 0, 1, 3, 4\)/,
  ],
  [{ elements: [0, 1, 1, 6] }, RangeError, /degenerate element 0/],
  [
    {
      dim: 2,
      gravity: [0, 0],
      pinned: [],
      position: [0, 0, 0.1, 0.3, 0.2, 0.6],
      elements: [0, 1, 2],
    },
    RangeError,
    /an area above 0.*element 0/,
  ],
  [{ poissonRatio: 0.5 }, RangeError, /poissonRatio must be a number from 0 to below 0.5, got 0.5/],
  [{ poissonRatio: changed(range(12).fill(0.3), 7, 0.5) }, RangeError, /poissonRatio\[7\]/],
  [{ youngsModulus: 0 }, RangeError, /youngsModulus must be a finite number above 0/],
  [{ density: undefined }, TypeError, /density/],
  [{ density: [1, 2] }, RangeError, /density must have length 12/],
  [{ gravity: [0, -1] }, RangeError, /gravity must have length 3/],
  [{ pinned: [0, -1] }, RangeError, /pinned\[1\]/],
  [{ pinStiffness: -1 }, RangeError, /pinStiffness/],
  [{ contactStiffness: null }, TypeError, /contactStiffness/],
  [{ maxIterations: 0 }, RangeError, /maxIterations must be an integer from 1 to 10000/],
  [
    { obstacles: [{ type: 'sphere', center: [0, 0, 0], radius: -1 }] },
    RangeError,
    /obstacles\[0\]\.radius/,
  ],
  [{ drag: 1 }, TypeError, /drag is an unknown key/],
  [{ damping: -1 }, RangeError, /damping must be a finite number, 0 or more, got -1/],
  [{ friction: NaN }, RangeError, /friction must be/],
  [{ order: 3 }, RangeError, /order must be an integer from 1 to 2, got 3/],
  [{ substeps: 0 }, RangeError, /substeps must be an integer from 1 to 10000/],
  [{ material: 'rubber' }, RangeError, /material must be/],
  [{ selfCollision: 1 }, TypeError, /selfCollision must be true or false/],
  [{ surfaceContact: 'yes' }, TypeError, /surfaceContact must be true or false/],
])('refuses bad option %#, and leaves the pack empty', (changes, Type, message) => {
  const pack = createPack();
  expectRefusal(() => new SoftBody(pack, { ...options, ...changes }), Type, message);
  expect(pack.bytesInUse).toBe(0);
});

test.each([
  ['position', NaN],
  ['velocity', Infinity],
  ['force', NaN],
  ['mass', -1],
  ['mass', NaN],
  ['pinTargets', NaN],
])('a step names a %s of %s, and changes nothing', (name, bad) => {
  const [body, twin] = [build(options), build(options)];
  const message = new RegExp(`${name}\\[4\\] must be`);
  [body, twin].forEach((each) => advance(each, 2));
  body[name][4] = bad;
  expectRefusal(() => body.step(DT), RangeError, message);
  expectRefusal(() => body.energy(), RangeError, message);
  body[name][4] = twin[name][4];
  [body, twin].forEach((each) => advance(each, 2));
  expect(body.snapshot()).toEqual(twin.snapshot());
});

test('obstacles are read, and checked, at every step', () => {
  const obstacles = [];
  const body = build({ ...options, obstacles });
  expect(body.step(DT).contact.count).toBe(0);
  obstacles.push(floorAt(3, 0.25), floorAt(3, 0.125));
  // Of the six lowest vertices, two are held by pins.
  expect(body.step(0).contact.count).toBe(4);
  const before = body.snapshot();
  obstacles[1].normal = [0, 0, 0];
  expectRefusal(() => body.step(DT), RangeError, /SoftBody.step: obstacles\[1\]\.normal/);
  expect(body.snapshot()).toEqual(before);
});

test('a pack that checks values takes a mesh with an unused vertex', () => {
  const body = new SoftBody(createPack({ checks: true }), {
    ...options,
    position: [...options.position, 9, 9, 9],
    obstacles: [floorAt(3, 0)],
  });
  expect(body.step(DT).converged).toBe(true);
});
