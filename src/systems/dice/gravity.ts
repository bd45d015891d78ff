import { DicePlane, DiceRest } from '../../../build/generated/bindings.js';
import { checkValues } from '../../core/arguments/arrays.js';
import { FINITE } from '../../core/arguments/values.js';
import { SIDES, type Layout } from './layout.js';

const isSame = (a: Float32Array, b: Float32Array): boolean => a[0] === b[0] && a[1] === b[1];

/** The user's live gravity, and the plane that repeats it for every body that can move. */
export class Gravity {
  readonly live: Float32Array;
  /** That of the last step, under which dice fell asleep. */
  readonly stepped: Float32Array;
  private readonly inPlane = Float32Array.of(NaN, NaN);

  constructor(
    private readonly layout: Layout,
    readonly initial: Float32Array,
  ) {
    this.live = initial.slice();
    this.stepped = initial.slice();
  }

  /** Brings the plane up to date. */
  spread(call: string): void {
    const { live, layout } = this;
    if (isSame(live, this.inPlane)) return;
    checkValues(call, 'gravity', live, FINITE);
    for (const side of SIDES) {
      const inverseMasses = layout.planes[DicePlane.inverseMass][side].linear;
      const pulls = layout.planes[DicePlane.gravity][side].linear;
      for (let entry = 0; entry < pulls.length; entry++)
        pulls[entry] = inverseMasses[entry] > 0 ? live[entry % 2] : 0;
    }
    this.inPlane.set(live);
  }

  /** A change of gravity wakes every die. */
  beginStep(call: string): void {
    this.spread(call);
    if (isSame(this.live, this.stepped)) return;
    const { planes, rests } = this.layout;
    planes[DicePlane.force].dice.linear.fill(0);
    for (let world = 0; world < rests.length; world++) {
      if (rests[world] === DiceRest.resting) rests[world] = DiceRest.disturbed;
    }
    this.stepped.set(this.live);
  }
}
