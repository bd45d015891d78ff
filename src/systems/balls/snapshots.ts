// What a snapshot of balls holds of their options. docs/internals/balls.md lists its sections.
import type { Numbers } from '../../core/arguments/types.js';
import { fingerprintOf } from '../../core/system/checksum.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import { Snapshots } from '../../core/system/snapshots.js';
import type { Settings } from './options.js';
import type { PropertyName } from './properties.js';

const VERSION_1_SECTIONS = [
  'count',
  'position',
  'velocity',
  'radius',
  'mass',
  'restitution',
  'jammed',
  'contactEnds',
  'contactForces',
];

function version1Fingerprint(settings: Settings, values: Record<PropertyName, Numbers>): number {
  const { dim, capacity, substeps, gravity, least, most, friction, rollingResistance } = settings;
  const [x, y, z = 0] = gravity;
  const constants = Float32Array.of(
    x,
    y,
    z,
    0,
    ...least,
    0,
    ...most,
    0,
    friction,
    rollingResistance,
  );
  const materials = [values.radius, values.mass, values.restitution] as Float32Array[];
  return fingerprintOf(dim, capacity, substeps, constants, ...materials);
}

/** `values` has the first balls, and is not kept. */
export function snapshotsOf(settings: Settings, values: Record<PropertyName, Numbers>): Snapshots {
  const fitsVersion1 = !settings.resistsRolling && settings.drag === 0;
  const fingerprint = fitsVersion1 ? version1Fingerprint(settings, values) : undefined;
  return new Snapshots({
    kind: SystemKind.balls,
    options: () => ({
      dim: settings.dim,
      capacity: settings.capacity,
      substeps: settings.substeps,
      bounds: Float32Array.of(...settings.least, ...settings.most),
      friction: settings.friction,
      rollingResistance: settings.rollingResistance,
      spin: settings.spin,
      rollingFriction: settings.rollingFriction,
      spinFriction: settings.spinFriction,
      drag: settings.drag > 0 ? settings.drag : undefined,
      sleep: settings.sleep ? undefined : false,
    }),
    // Balls that had no spin go on with none yet.
    formerly: { spin: false },
    version1: { sections: VERSION_1_SECTIONS, fingerprint: () => fingerprint },
  });
}
