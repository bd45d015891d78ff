// What a die shows. It is read against its tray's floor, so a tilt does not change it.
import { DieRecord } from '../../../../build/generated/bindings.js';
import { inverseOf, rotate, rotationAt } from '../../../geometry/rotations/quaternions.js';
import { bestOf, dot, type Vector } from '../../../geometry/rotations/vectors.js';
import type { Layout } from '../state/layout.js';
import { floorNormalOf } from '../state/placing.js';

/** The cosine of 1°. */
const LEVEL = 0.9998476951563913;

/** The floor's normal on the die's own axes. */
function upFor(layout: Layout, die: number): Vector {
  const up = floorNormalOf(layout, layout.trayOf[die]);
  return rotate(inverseOf(rotationAt(layout.live.rotation, die)), up);
}

/** From 0. */
export function faceShown(layout: Layout, die: number): number {
  const up = upFor(layout, die);
  return bestOf(layout.shapes[die].readings, (reading) => dot(reading, up));
}

export function liesFlat(layout: Layout, die: number): boolean {
  // As it is simulated. A symmetry of a modeller's die may be a degree off.
  const symmetry = rotationAt(layout.dice.row(die, DieRecord.symmetry), 0);
  const up = rotate(symmetry, upFor(layout, die));
  return layout.shapes[die].faces.some(({ normal }) => dot(normal, up) <= -LEVEL);
}
