// A body's snapshots. docs/internals/soft-body.md lists the sections.
import {
  Grip,
  MaterialKind,
  SoftContact,
  Solid,
  Solver,
  Vector,
} from '../../../build/generated/bindings.js';
import type { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { PackCore } from '../../core/pack/core.js';
import { fingerprintOf } from '../../core/system/checksum.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import { Snapshots } from '../../core/system/snapshots.js';
import { History, LAST_REMEDY } from './implicit/kept-factor.js';
import type { Settings } from './options.js';
import type { Pins } from './pins.js';
import type { Stepper } from './implicit/stepper.js';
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
/** Of a grip: its two vertices, and its normal and force in 3D. */
const GRIP_WORDS = 2;
const GRIP_FLOATS = 6;

/** What a snapshot is taken of. */
export interface Parts {
  core: PackCore;
  settings: Settings;
  live: LiveArrays;
  work: Workspace;
  stepper: Stepper;
  pins: Pins;
  tracker: ObstacleTracker;
}

interface Grips {
  gripVertices: Uint32Array;
  gripForces: Float32Array;
}

/** The options that version 1 lacks. Each is left out at its default. */
function laterOptionsOf(settings: Settings): Record<string, number | boolean | string | undefined> {
  return {
    material: settings.material === MaterialKind.calibrated ? 'calibrated' : undefined,
    damping: settings.damping || undefined,
    friction: settings.friction || undefined,
    selfCollision: settings.selfCollision || undefined,
    surfaceContact: settings.surfaceContact || undefined,
    order: settings.order > 1 ? settings.order : undefined,
    substeps: settings.substeps > 1 ? settings.substeps : undefined,
  };
}

export class BodySnapshots {
  private readonly snapshots: Snapshots;

  constructor(private readonly parts: Parts) {
    const { settings } = parts;
    const { dim, position, elements, youngsModulus, poissonRatio, density, gravity } = settings;
    const { pinned, pinStiffness, contactStiffness } = settings;
    const later = laterOptionsOf(settings);
    const isOld = Object.values(later).every((value) => value === undefined);
    this.snapshots = new Snapshots({
      kind: SystemKind.softBody,
      options: () => ({
        dim,
        position,
        elements,
        youngsModulus,
        poissonRatio,
        density,
        pinned,
        pinStiffness,
        contactStiffness,
        ...later,
      }),
      version1: {
        sections: [...LIVE_ARRAYS, ...Object.keys(KEPT_VECTORS), 'history'],
        fingerprint: () =>
          isOld
            ? fingerprintOf(
                dim,
                position,
                elements,
                youngsModulus,
                poissonRatio,
                density,
                gravity,
                pinned,
                pinStiffness,
                contactStiffness ?? -1,
              )
            : undefined,
      },
    });
  }

  save(): Uint8Array<ArrayBuffer> {
    const { live, work, stepper, pins, tracker } = this.parts;
    const kept = Object.entries(KEPT_VECTORS).map(([name, vector]) => [name, work.read(vector)]);
    return this.snapshots.write({
      ...live,
      ...Object.fromEntries(kept),
      history: stepper.stages.factor.history,
      pinForce: work.read(Vector.pinForce),
      keptViscosity: Float32Array.of(work.float(Solid.keptViscosity)),
      contactEnergy: Float32Array.of(stepper.contactEnergy),
      ...pins.save(),
      ...this.saveGrips(),
      ...tracker.sections(),
    });
  }

  restore(call: string, bytes: unknown): void {
    const { settings, live, work, stepper, pins, tracker } = this.parts;
    const { factor } = stepper.stages;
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
    const history = reader.u32('history', History.length);
    if (history[History.factor] > LAST_REMEDY + 1)
      reader.refuse('is damaged: a value is out of range');
    const pinForce = isFirst ? new Float32Array(length) : finite('pinForce', length);
    const [keptViscosity] = isFirst ? [0] : finite('keptViscosity', 1);
    const [contactEnergy] = isFirst ? [0] : reader.f32('contactEnergy', 1);
    const pinned = isFirst ? undefined : this.readVertices(reader, 'pins');
    const pinStarts = pinned && reader.f32('pinStarts', pinned.length * settings.dim);
    const gripVertices = isFirst ? new Uint32Array(0) : this.readVertices(reader, 'gripVertices');
    const gripForces = isFirst
      ? new Float32Array(0)
      : finite('gripForces', (gripVertices.length / GRIP_WORDS) * GRIP_FLOATS);
    const obstacles = tracker.read(reader);
    reader.end();

    LIVE_ARRAYS.forEach((name, place) => live[name].set(arrays[place]));
    live.gravity.set(gravity);
    work.clear(0, Vector.count);
    Object.values(KEPT_VECTORS).forEach((vector, place) => work.write(vector, kept[place]));
    work.write(Vector.pinForce, pinForce);
    work.setFloat(Solid.keptViscosity, keptViscosity);
    stepper.contactEnergy = contactEnergy;
    pins.restore(pinned, pinStarts);
    this.restoreGrips({ gripVertices, gripForces });
    tracker.restore(obstacles);
    factor.history.set(history);
    factor.rebuild();
  }

  private readVertices(reader: SnapshotReader, name: string): Uint32Array {
    const vertices = reader.u32(name);
    if (vertices.some((vertex) => vertex >= this.parts.live.mass.length))
      reader.refuse(`is damaged: its ${name} section names a vertex that the mesh lacks`);
    return vertices;
  }

  private saveGrips(): Grips {
    const { core, work } = this.parts;
    const vertices: number[] = [];
    const forces: number[] = [];
    for (
      let grip = work.word(Solid.grips);
      grip < work.word(Solid.gripsEnd);
      grip += Grip.byteLength
    ) {
      for (const field of [Grip.vertex, Grip.mark])
        vertices.push(work.layout.order[core.words[(grip + field) >> 2] / Solver.vertexBytes]);
      for (const field of [Grip.normal, Grip.force])
        forces.push(...core.floats.subarray((grip + field) >> 2, ((grip + field) >> 2) + 3));
    }
    return { gripVertices: Uint32Array.from(vertices), gripForces: Float32Array.from(forces) };
  }

  /** A body with no list of obstacles has no room for their grips, and no use for them. */
  private restoreGrips({ gripVertices, gripForces }: Grips): void {
    const { core, work } = this.parts;
    const room =
      (work.word(Solid.contactsLimit) - work.word(Solid.contacts)) / SoftContact.byteLength;
    const count = Math.min(room, Math.floor(gripVertices.length / GRIP_WORDS));
    const first = work.word(Solid.grips);
    const end = first + count * Grip.byteLength;
    core.words.fill(0, first >> 2, end >> 2);
    for (let index = 0; index < count; index++) {
      const grip = first + index * Grip.byteLength;
      const [vertex, mark] = gripVertices.subarray(GRIP_WORDS * index);
      const floats = gripForces.subarray(GRIP_FLOATS * index, GRIP_FLOATS * (index + 1));
      core.words[(grip + Grip.vertex) >> 2] = work.layout.rank[vertex] * Solver.vertexBytes;
      core.words[(grip + Grip.mark) >> 2] = work.layout.rank[mark] * Solver.vertexBytes;
      core.floats.set(floats.subarray(0, 3), (grip + Grip.normal) >> 2);
      core.floats.set(floats.subarray(3), (grip + Grip.force) >> 2);
    }
    work.setWord(Solid.gripsEnd, end);
  }
}
