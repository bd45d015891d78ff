// A snapshot's sections are gravity, and the four arrays of each of the first four planes.
import { DicePlane, DiceRest } from '../../../build/generated/bindings.js';
import { fingerprintOf } from '../../core/system/checksum.js';
import type { History } from '../../core/system/history.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import { Snapshots } from '../../core/system/snapshots.js';
import type { Gravity } from './gravity.js';
import { SIDES, type Layout, type Side } from './layout.js';
import { SHAPE_FIELDS } from './worlds.js';

/** The options that are no part of the state. */
export interface FixedOptions {
  /** The `SHAPE_FIELDS` of each die and its box. */
  readonly shapes: Float32Array;
  readonly restitution: Float32Array;
  readonly friction: Float32Array;
  readonly allowLeaning: boolean;
}

const SAVED_PLANES = {
  value: DicePlane.value,
  rate: DicePlane.rate,
  force: DicePlane.force,
  low: DicePlane.low,
};
const PARTS = ['linear', 'angular'] as const;

/** The arrays of the saved planes by name, in the order of version 1. */
function sectionsOf({ planes }: Layout): Record<string, Float32Array> {
  const sections: Record<string, Float32Array> = {};
  for (const [name, plane] of Object.entries(SAVED_PLANES)) {
    for (const side of SIDES) {
      for (const part of PARTS) sections[`${side}.${part}.${name}`] = planes[plane][side][part];
    }
  }
  return sections;
}

export class WorldSnapshots {
  private readonly snapshots: Snapshots;

  constructor(
    private readonly layout: Layout,
    private readonly gravity: Gravity,
    private readonly histories: Record<Side, History>,
    { shapes, restitution, friction, allowLeaning }: FixedOptions,
  ) {
    const column = (field: string): Float32Array =>
      shapes.filter((_, entry) => SHAPE_FIELDS[entry % SHAPE_FIELDS.length] === field);
    this.snapshots = new Snapshots({
      kind: SystemKind.diceBoxes,
      options: () => ({
        worlds: restitution.length,
        halfExtents: column('halfExtents'),
        mass: column('mass'),
        inertia: column('inertia'),
        restitution,
        friction,
        allowLeaning,
      }),
      version1: {
        sections: Object.keys(sectionsOf(layout)),
        fingerprint: () =>
          fingerprintOf(shapes, gravity.initial, restitution, friction, allowLeaning ? 1 : 0),
      },
    });
  }

  save(): Uint8Array<ArrayBuffer> {
    const { planes } = this.layout;
    const sections = sectionsOf(this.layout);
    const rests = (sections['dice.angular.force'] = this.layout.rests.slice());
    // What the user has written since the last step has no low part and disturbs a rest, as the
    // next step would find.
    for (const side of SIDES) {
      for (const part of PARTS) {
        const values = planes[DicePlane.value][side][part];
        const lows = (sections[`${side}.${part}.low`] = planes[DicePlane.low][side][part].slice());
        planes[DicePlane.seen][side][part].forEach((seen, entry) => {
          if (seen === values[entry]) return;
          const world = part === 'linear' ? entry >> 1 : entry;
          lows[entry] = 0;
          if (rests[world] !== DiceRest.moving) rests[world] = DiceRest.disturbed;
        });
      }
    }
    const { live, stepped } = this.gravity;
    for (const side of SIDES) Object.assign(sections, this.histories[side].sections(rests.length));
    return this.snapshots.write({ ...sections, gravity: live, steppedGravity: stepped });
  }

  restore(call: string, bytes: unknown): void {
    const { layout, gravity } = this;
    const reader = this.snapshots.open(call, bytes);
    const copies = Object.entries(sectionsOf(layout)).map(([name, to]) => ({
      to,
      from: reader.f32(name, to.length),
    }));
    const gravityIn = (name: string): Float32Array =>
      reader.version === 1 ? gravity.initial : reader.f32(name, 2);
    copies.push({ to: gravity.live, from: gravityIn('gravity') });
    copies.push({ to: gravity.stepped, from: gravityIn('steppedGravity') });
    const lastPoses = SIDES.map((side) => this.histories[side].read(reader, layout.rests.length));
    reader.end();
    if (!copies.every(({ from }) => from.every(Number.isFinite)))
      reader.refuse('holds a number that is not finite');

    for (const { to, from } of copies) to.set(from);
    for (const restore of lastPoses) restore();
    for (const side of SIDES) {
      for (const part of PARTS)
        layout.planes[DicePlane.seen][side][part].set(layout.planes[DicePlane.value][side][part]);
    }
    layout.impacts.count = layout.impacts.dropped = 0;
  }
}
