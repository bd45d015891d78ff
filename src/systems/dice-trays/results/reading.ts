// What a die shows. It is read against its tray's floor, so a tilt does not change it.
import { inverseOf, rotate, rotationAt } from '../../../geometry/rotations/quaternions.js';
import { AXES, bestOf, dot, times, type Vector } from '../../../geometry/rotations/vectors.js';
import type { Layout } from '../state/layout.js';
import { upOf } from '../state/placing.js';

/** The cosine of 1°. */
const LEVEL = 0.9998476951563913;

/** The floor's normal on the die's own axes. */
function upFor(layout: Layout, die: number): Vector {
  const { live, trayOf } = layout;
  const { axis, sign } = upOf(layout, trayOf[die]);
  const up = rotate(rotationAt(live.trayRotation, trayOf[die]), times(AXES[axis], sign));
  return rotate(inverseOf(rotationAt(live.rotation, die)), up);
}

/** From 0. */
export function faceShown(layout: Layout, die: number): number {
  const up = upFor(layout, die);
  return bestOf(layout.shapes[die].readings, (reading) => dot(reading, up));
}

export function liesFlat(layout: Layout, die: number): boolean {
  const up = upFor(layout, die);
  return layout.shapes[die].readings.some((reading) => dot(reading, up) >= LEVEL);
}
