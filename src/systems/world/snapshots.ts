// A world's snapshot holds those of its systems. docs/internals/world.md lists its sections.
import { Stage } from '../../../build/generated/bindings.js';
import { FRACTION, NOT_NEGATIVE, obeys } from '../../core/arguments/values.js';
import type { PackArray } from '../../core/pack/core.js';
import { bytesOf } from '../../core/system/checksum.js';
import type { Fields } from '../../core/system/fields.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import { Snapshots } from '../../core/system/snapshots.js';
import type { Contacts } from './contacts.js';
import type { Guest } from './guest.js';
import type { Sleep } from './sleep.js';

export interface WorldState {
  readonly guests: readonly Guest[];
  readonly stage: Fields<Stage>;
  readonly contacts: Contacts;
  readonly sleep: Sleep;
}

const MEASURES = [Stage.contactStrain, Stage.ballStrain];

const snapshotsOf = (guests: readonly Guest[]): Snapshots =>
  new Snapshots({
    kind: SystemKind.world,
    options: () => ({ systems: guests.map(({ member }) => member.matter().kind).join() }),
  });

export function saveWorld({ guests, stage, contacts, sleep }: WorldState): Uint8Array<ArrayBuffer> {
  const sections: Record<string, PackArray | undefined> = {
    memories: contacts.memories,
    measures: Float32Array.from(MEASURES, (field) => stage.float(field)),
    calm: Float32Array.of(sleep.calm),
    sleepMarks: Uint32Array.from(guests, ({ sleepMark }) => sleepMark),
  };
  guests.forEach(({ system, glides }, index) => {
    sections[`system${index}`] = new Uint32Array(system.snapshot().buffer);
    glides.forEach((glide, place) => (sections[`glide${index}.${place}`] = glide.section()));
  });
  return snapshotsOf(guests).write(sections);
}

/** If one refuses, those before it are put back. */
function restoreSystems(guests: readonly Guest[], stored: Uint8Array[]): void {
  const before: (Uint8Array | undefined)[] = [];
  try {
    guests.forEach(({ system }, index) => {
      const own = snapshotIfSound(system);
      system.restore(stored[index]);
      before.push(own);
    });
  } catch (error) {
    before.forEach((bytes, index) => bytes && guests[index].system.restore(bytes));
    throw error;
  }
}

/** A system with a value out of range has no snapshot, and a restore is how it is mended. */
function snapshotIfSound(system: Guest['system']): Uint8Array | undefined {
  try {
    return system.snapshot();
  } catch {
    return undefined;
  }
}

export function restoreWorld(call: string, state: WorldState, bytes: unknown): void {
  const { guests, stage, contacts, sleep } = state;
  const reader = snapshotsOf(guests).open(call, bytes);
  const measures = reader.f32('measures', MEASURES.length);
  const [calm] = reader.f32('calm', 1);
  if (!measures.every((measure) => obeys(measure, NOT_NEGATIVE)) || !obeys(calm, FRACTION))
    reader.refuse('is damaged: a measure is out of range');
  const marks = reader.u32('sleepMarks', guests.length);
  const stored = guests.map((_, index) => bytesOf(reader.u32(`system${index}`)));
  const restores = [
    contacts.read(reader),
    ...guests.flatMap(({ glides }, index) =>
      glides.map((glide, place) => glide.read(reader, `glide${index}.${place}`)),
    ),
  ];
  reader.end();
  restoreSystems(guests, stored);
  for (const restore of restores) restore();
  guests.forEach((guest, index) => guest.setSleepMark(marks[index]));
  MEASURES.forEach((field, place) => stage.setFloat(field, measures[place]));
  sleep.calm = calm;
}
