import { BallsRecord as Field, BallStatus } from '../../build/generated/bindings.js';
import { FINITE, obeys } from '../arguments/values.js';
import type { PackArray } from '../pack/core.js';
import type { SnapshotReader } from '../system/snapshot.js';
import type { Storage } from '../system/storage.js';

/**
 * What balls remember between steps: which are jammed, and the forces of the contacts that they
 * rest on.
 */
export class HeldContacts {
  /** Contacts that one ball can own: as many equal balls as can touch it, in whole lanes. */
  private readonly slots: number;
  private readonly status: Uint32Array;
  private readonly counts: Uint32Array;
  private readonly partners: Float32Array;
  private readonly forces: Float32Array;
  /** Empty in a system without friction. */
  private readonly frictions: Float32Array;

  constructor(
    storage: Storage,
    record: Uint32Array,
    dim: number,
    capacity: number,
    hasFriction: boolean,
  ) {
    const total = capacity * (this.slots = dim === 2 ? 8 : 12);
    record.set(
      [
        (this.status = storage.u32(capacity)),
        (this.counts = storage.u32(capacity)),
        (this.partners = storage.f32(total)),
        (this.forces = storage.f32(total)),
        (this.frictions = storage.f32(hasFriction ? 3 * total : 0)),
      ].map((array) => array.byteOffset),
      Field.status >> 2,
    );
    record[Field.slots >> 2] = this.slots;
  }

  /** Gives ball `to` the memory of ball `from`, which is left with none. */
  move(from: number, to: number): void {
    const { slots } = this;
    [this.status, this.counts, this.partners, this.forces, this.frictions].forEach(
      (array, place) => {
        const width = [1, 1, slots, slots, 3 * slots][place];
        array.copyWithin(to * width, from * width, (from + 1) * width);
      },
    );
    this.status[from] = this.counts[from] = 0;
  }

  /** A snapshot's sections: each ball's status, each contact's two ends, and its four forces. */
  sections(count: number): PackArray[] {
    const total = this.counts.reduce((sum, each) => sum + each, 0);
    const ends = new Int32Array(2 * total);
    const forces = new Float32Array(4 * total);
    for (let ball = 0, contact = 0; ball < count; ball++) {
      for (
        let slot = ball * this.slots, end = slot + this.counts[ball];
        slot < end;
        slot++, contact++
      ) {
        ends[2 * contact] = ball;
        ends[2 * contact + 1] = this.partners[slot];
        forces[4 * contact] = this.forces[slot];
        for (let axis = 0; axis < 3; axis++)
          forces[4 * contact + 1 + axis] = this.frictions[3 * slot + axis] ?? 0;
      }
    }
    return [this.status.subarray(0, count), ends, forces];
  }

  /** Reads the last sections of a snapshot, and changes nothing unless they are sound. */
  restore(reader: SnapshotReader, count: number): void {
    const status = reader.u32(count);
    const ends = reader.u32();
    const forces = reader.f32(2 * ends.length);
    const counts = new Uint32Array(count);
    reader.end();
    const isSound =
      ends.length % 2 === 0 &&
      status.every((each) => each <= BallStatus.stalled) &&
      ends.every(
        (ball, entry) => entry % 2 === 1 || (ball < count && ++counts[ball] <= this.slots),
      ) &&
      forces.every((force, entry) => obeys(force, FINITE) && (entry % 4 > 0 || force >= 0));
    if (!isSound) reader.refuse('is damaged: a contact is out of range');
    this.status.fill(0).set(status);
    this.counts.fill(0);
    for (let contact = 0; 2 * contact < ends.length; contact++) {
      const ball = ends[2 * contact];
      const slot = ball * this.slots + this.counts[ball]++;
      this.partners[slot] = ends[2 * contact + 1] | 0;
      this.forces[slot] = forces[4 * contact];
      if (this.frictions.length > 0)
        this.frictions.set(forces.subarray(4 * contact + 1, 4 * contact + 4), 3 * slot);
    }
  }
}
