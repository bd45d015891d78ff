import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { angleOfRepose, DIAMETER, hopperFlow } from './grain.js';

// In 2D: discs a second = C × discs in a unit of area × √g × (slot − k × diameter)^1.5.
test("a hopper's flow follows Beverloo's law", () => {
  // Over four seconds, arches that come and go would move the first check by 1.5% either way.
  const [narrow, middle, wide] = [8, 12, 16].map((slot) => hopperFlow(slot, 1500, 16) ** (2 / 3));
  const slope = (wide - narrow) / 8;
  const density = 0.8 / ((Math.PI * DIAMETER ** 2) / 4);
  const coefficient = (slope / DIAMETER) ** 1.5 / (density * Math.sqrt(9.81));
  const lostDiameters = 8 - narrow / slope;
  expectClose(middle, (narrow + wide) / 2, 0, 0.04);
  expectClose(coefficient, 1.2, 0.3);
  expectClose(lostDiameters, 2, 1.5);
});

test('the flow does not depend on the depth of the grain', () => {
  // Arches come and go, which makes a count of a few seconds uneven by 4%.
  expectClose(hopperFlow(10, 2100, 12), hopperFlow(10, 1050, 12), 0, 0.08);
});

test('the angle of repose rises with rollingFriction', () => {
  const [low, middle, high] = [0.02, 0.1, 0.3].map((friction) => angleOfRepose(friction));
  expect(middle).toBeGreaterThan(low + 2);
  expect(high).toBeGreaterThan(middle + 2);
});
