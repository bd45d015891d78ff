// A body's snapshots. docs/internals/soft-body.md lists the sections.
import { MaterialKind, Solid, Vector } from '../../../build/generated/bindings.js';
import type { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { PackCore } from '../../core/pack/core.js';
import { fingerprintOf } from '../../core/system/checksum.js';
import type { History } from '../../core/system/history.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import { Snapshots, type OptionValue } from '../../core/system/snapshots.js';
import { Count, LAST_REMEDY } from './implicit/kept-factor.js';
import type { Settings } from './options.js';
import type { Pins } from './pins.js';
import { readRecords, restoreRecords, saveRecords } from './saved-records.js';
import type { Stepper } from './stepper.js';
import type { Workspace } from './workspace.js';

export const LIVE_ARRAYS = ['position', 'velocity', 'force', 'mass', 'pinTargets'] as const;
export type LiveArrays = Record<(typeof LIVE_ARRAYS)[number] | 'gravity', Float32Array>;

/** The lasting vectors that version 1 has too, in its order. */
const KEPT_VECTORS: Record<string, Vector> = {
  remainder: Vector.remainder,
  acceleration: Vector.acceleration,
  keptShape: Vector.keptShape,
  keptWeight: Vector.keptWeight,
  keptContactX: Vector.keptContact,
  keptContactY: Vector.keptContact + 1,
  keptContactZ: Vector.keptContact + 2,
};

/** What a snapshot is taken of. */
export interface Parts {
  core: PackCore;
  settings: Settings;
  live: LiveArrays;
  work: Workspace;
  stepper: Stepper;
  pins: Pins;
  tracker: ObstacleTracker;
  history: History;
}

/** What the releases that wrote formats 1 and 2 took these options to be if they were left out. */
const EARLIER_DEFAULTS: Record<string, OptionValue> = {
  material: 'simkit',
  surfaceContact: false,
  order: 1,
};

/** The options that version 1 lacks. */
function laterOptionsOf(settings: Settings): Record<string, OptionValue> {
  return {
    material: settings.material === MaterialKind.calibrated ? 'calibrated' : 'simkit',
    damping: settings.damping || undefined,
    friction: settings.friction || undefined,
    selfCollision: settings.selfCollision || undefined,
    surfaceContact: settings.surfaceContact,
    order: settings.order,
    substeps: settings.substeps > 1 ? settings.substeps : undefined,
    solver: settings.order === 2 ? settings.solver : undefined,
    sleep: settings.sleep ? undefined : false,
  };
}

/**
 * The options that those releases did not store for the same call, since they were at their
 * default.
 */
function formerlyUnstoredOf(
  settings: Settings,
  later: Record<string, OptionValue>,
): Record<string, undefined> {
  const names = Object.keys(EARLIER_DEFAULTS).filter(
    (name) => settings.leftOut.includes(name) || later[name] === EARLIER_DEFAULTS[name],
  );
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

function snapshotsOf(settings: Settings): Snapshots {
  const { dim, position, elements, youngsModulus, poissonRatio, density, gravity } = settings;
  const { pinned, pinStiffness, contactStiffness } = settings;
  const mesh = { dim, position, elements, youngsModulus, poissonRatio, density };
  const later = laterOptionsOf(settings);
  const formerly = formerlyUnstoredOf(settings, later);
  const fitsVersion1 = Object.values({ ...later, ...formerly }).every(
    (value) => value === undefined,
  );
  return new Snapshots({
    kind: SystemKind.softBody,
    options: () => ({ ...mesh, pinned, pinStiffness, contactStiffness, ...later }),
    formerly,
    version1: {
      sections: [...LIVE_ARRAYS, ...Object.keys(KEPT_VECTORS), 'history'],
      fingerprint: () =>
        fitsVersion1
          ? fingerprintOf(
              ...Object.values(mesh),
              gravity,
              pinned,
              pinStiffness,
              contactStiffness ?? -1,
            )
          : undefined,
    },
  });
}

export class BodySnapshots {
  private readonly snapshots: Snapshots;

  constructor(private readonly parts: Parts) {
    this.snapshots = snapshotsOf(parts.settings);
  }

  save(): Uint8Array<ArrayBuffer> {
    const { live, work, stepper, pins, tracker } = this.parts;
    const kept = Object.entries(KEPT_VECTORS).map(([name, vector]) => [name, work.read(vector)]);
    const lift = work.read(Vector.lift);
    return this.snapshots.write({
      ...live,
      ...Object.fromEntries(kept),
      history: stepper.implicit.stages.factor.counts,
      pinForce: work.read(Vector.pinForce),
      keptViscosity: Float32Array.of(work.float(Solid.keptViscosity)),
      contactEnergy: Float32Array.of(stepper.implicit.contactEnergy),
      ...pins.save(),
      ...saveRecords(work),
      lift: lift.some((value) => value !== 0) ? lift : undefined,
      ...this.parts.history.sections(live.mass.length),
      ...tracker.sections(),
    });
  }

  restore(call: string, bytes: unknown): void {
    const { settings, live, work, stepper, pins, tracker } = this.parts;
    const { factor } = stepper.implicit.stages;
    const reader = this.snapshots.open(call, bytes);
    const isFirst = reader.version === 1;
    const { length } = live.position;
    const finite = (name: string, count?: number): Float32Array => {
      const section = reader.f32(name, count);
      if (!section.every(Number.isFinite))
        reader.refuse(`is damaged: a value of its ${name} section is not finite`);
      return section;
    };
    const arrays = LIVE_ARRAYS.map((name) => reader.f32(name, live[name].length));
    const gravity = isFirst ? settings.gravity : reader.f32('gravity', settings.dim);
    const kept = Object.keys(KEPT_VECTORS).map((name) => finite(name, length));
    const counts = reader.u32('history', Count.length);
    if (counts[Count.factor] > LAST_REMEDY + 1)
      reader.refuse('is damaged: a value is out of range');
    const pinForce = isFirst ? new Float32Array(length) : finite('pinForce', length);
    const [keptViscosity] = isFirst ? [0] : finite('keptViscosity', 1);
    const [contactEnergy] = isFirst ? [0] : reader.f32('contactEnergy', 1);
    const pinned = isFirst ? undefined : this.readVertices(reader, 'pins');
    const pinStarts = pinned && reader.f32('pinStarts', pinned.length * settings.dim);
    const records = readRecords(work, reader);
    const lift = reader.has('lift') ? finite('lift', length) : new Float32Array(length);
    const restoreHistory = this.parts.history.read(reader, live.mass.length);
    const obstacles = tracker.read(reader);
    reader.end();

    LIVE_ARRAYS.forEach((name, place) => live[name].set(arrays[place]));
    live.gravity.set(gravity);
    work.clear(0, Vector.rest);
    Object.values(KEPT_VECTORS).forEach((vector, place) => work.write(vector, kept[place]));
    work.write(Vector.pinForce, pinForce);
    work.write(Vector.lift, lift);
    work.setFloat(Solid.keptViscosity, keptViscosity);
    stepper.implicit.contactEnergy = contactEnergy;
    pins.restore(pinned, pinStarts);
    restoreRecords(work, records);
    restoreHistory();
    tracker.restore(obstacles);
    factor.counts.set(counts);
    factor.rebuild();
  }

  private readVertices(reader: SnapshotReader, name: string): Uint32Array {
    const vertices = reader.u32(name);
    if (vertices.some((vertex) => vertex >= this.parts.live.mass.length))
      reader.refuse(`is damaged: its ${name} section names a vertex that the mesh lacks`);
    return vertices;
  }
}
