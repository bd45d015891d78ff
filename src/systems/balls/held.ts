import {
  BallLimits,
  BallsRecord as Field,
  HeldPartner,
} from '../../../build/generated/bindings.js';
import type { Numbers } from '../../core/arguments/types.js';
import { FINITE, NOT_NEGATIVE, obeys } from '../../core/arguments/values.js';
import type { PackArray } from '../../core/pack/core.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Storage } from '../../core/system/storage.js';
import type { Settings } from './options.js';
import { floatsOf, setWords } from './record.js';

/** Version 1 called a ball pressed, which was jammed under this restitution, or stalled. */
const VERSION_1 = { pressed: 1, stalled: 2, bouncy: Math.fround(0.9) };

const FEATURE_BITS = HeldPartner.featureBits;

/** Walls are the features of obstacle −1. */
const partnerFor = (obstacle: number, feature: number): number =>
  ~(HeldPartner.isNamed | ((obstacle + 1) << FEATURE_BITS) | feature);

/** Version 1 counted down from −1 through the walls, and then through each obstacle's faces. */
function partnerFromVersion1(partner: number): number {
  if (partner >= 0) return partner;
  const face = -1 - partner;
  return partnerFor(Math.floor(face / BallLimits.faces) - 1, face % BallLimits.faces);
}

/** What the contact solver remembers between steps. See assembly/systems/balls/state/held.ts. */
export class HeldContacts {
  /** Contacts that one ball can own: as many equal balls as can touch it, in whole lanes. */
  private readonly slots: number;
  private readonly loadRate: Float32Array;
  private readonly jammed: Uint32Array;
  private readonly counts: Uint32Array;
  private readonly partners: Int32Array;
  /** For each slot, its force along the normal, and then its friction in a system that has any. */
  private readonly forces: Float32Array;
  private readonly forceWidth: number;
  /** Three floats a slot, or none in a system that has no use for them. */
  private readonly torques: Float32Array;
  private readonly normals: Float32Array;

  constructor(storage: Storage, record: Uint32Array, settings: Settings) {
    const { dim, capacity, mayHaveFriction, resistsRolling } = settings;
    this.slots = dim === 2 ? 8 : 12;
    const total = capacity * this.slots;
    this.loadRate = floatsOf(record, Field.loadRate, 1);
    this.jammed = storage.u32(capacity);
    this.counts = storage.u32(capacity);
    // A search always reads twelve.
    this.partners = storage.i32(total + 4);
    // A contact that is not held reads zeros from a spare slot before the first. A whole cache
    // line is spared, so that a ball's first four forces share one.
    const slotsOf = (width: number): Float32Array => storage.f32(16 + width * total).subarray(16);
    this.forceWidth = mayHaveFriction ? 4 : 1;
    this.forces = slotsOf(this.forceWidth);
    this.torques = resistsRolling ? slotsOf(3) : new Float32Array(0);
    this.normals = settings.sleep && settings.hasObstacles ? slotsOf(3) : new Float32Array(0);
    setWords(record, [
      [Field.heldNormal, this.normals.byteOffset],
      [Field.slots, this.slots],
      [Field.jammed, this.jammed.byteOffset],
      [Field.heldCount, this.counts.byteOffset],
      [Field.heldPartner, this.partners.byteOffset],
      [Field.heldForce, this.forces.byteOffset],
      [Field.forceWidth, this.forceWidth],
      [Field.heldTorque, this.torques.byteOffset],
    ]);
  }

  /** Gives ball `to` the memory of ball `from`, which is left with none. */
  move(from: number, to: number): void {
    const { slots } = this;
    const copy = (array: PackArray, width: number): void =>
      void array.copyWithin(to * width, from * width, (from + 1) * width);
    copy(this.jammed, 1);
    copy(this.counts, 1);
    copy(this.partners, slots);
    copy(this.forces, this.forceWidth * slots);
    copy(this.torques, 3 * slots);
    copy(this.normals, 3 * slots);
    this.jammed[from] = 0;
    this.counts[from] = 0;
  }

  /** Follows the obstacles to their `places` in a list that has changed. */
  renumber(places: ReadonlyMap<number, number>, count: number): void {
    const { partners, slots } = this;
    for (let slot = 0; slot < count * slots; slot++) {
      const bits = ~partners[slot] - HeldPartner.isNamed;
      if (bits < 1 << FEATURE_BITS) continue;
      const place = places.get((bits >> FEATURE_BITS) - 1);
      partners[slot] = place === undefined ? -1 : partnerFor(place, bits % (1 << FEATURE_BITS));
    }
  }

  /** Only sleepers need the normals of their surfaces. */
  sections(count: number, hasSleepers: boolean): Record<string, PackArray | undefined> {
    const total = this.counts.reduce((sum, each) => sum + each, 0);
    const ends = new Int32Array(2 * total);
    const forces = new Float32Array(4 * total);
    const torques = this.torques.length > 0 ? new Float32Array(3 * total) : undefined;
    const normals =
      hasSleepers && this.normals.length > 0 ? new Float32Array(3 * total) : undefined;
    let contact = 0;
    for (let ball = 0; ball < count; ball++) {
      const first = ball * this.slots;
      for (let slot = first; slot < first + this.counts[ball]; slot++, contact++) {
        ends[2 * contact] = ball;
        ends[2 * contact + 1] = this.partners[slot];
        // Adding 0 turns −0 into 0.
        for (let part = 0; part < this.forceWidth; part++)
          forces[4 * contact + part] = this.forces[this.forceWidth * slot + part] + 0;
        for (let axis = 0; axis < 3; axis++) {
          if (torques) torques[3 * contact + axis] = this.torques[3 * slot + axis] + 0;
          if (normals && this.partners[slot] < 0)
            normals[3 * contact + axis] = this.normals[3 * slot + axis];
        }
      }
    }
    return {
      jammed: this.jammed.subarray(0, count),
      contactEnds: ends,
      contactForces: forces,
      contactTorques: torques,
      contactNormals: normals,
      loadRate: this.loadRate,
    };
  }

  /**
   * Takes and checks its sections, for balls of these restitutions. Returns the way to restore
   * them.
   */
  read(reader: SnapshotReader, restitution: Numbers): () => void {
    const count = restitution.length;
    const isOld = reader.version === 1;
    let jammed = reader.u32('jammed', count);
    let ends = reader.i32('contactEnds');
    const total = ends.length >> 1;
    const forces = reader.f32('contactForces', 4 * total);
    const torques =
      this.torques.length > 0 ? reader.f32('contactTorques', 3 * total) : new Float32Array(0);
    const hasNormals = reader.has('contactNormals');
    const normals = hasNormals
      ? reader.f32('contactNormals', 3 * total)
      : new Float32Array(3 * total);
    const [loadRate] = isOld ? [0] : reader.f32('loadRate', 1);
    const counts = new Uint32Array(count);
    const hasRoom = (ball: number): boolean =>
      ball >= 0 && ball < count && ++counts[ball] <= this.slots;
    const isSound =
      ends.length % 2 === 0 &&
      jammed.every((each) => each <= (isOld ? VERSION_1.stalled : 1)) &&
      ends.every((ball, entry) => entry % 2 === 1 || hasRoom(ball)) &&
      forces.every((force, entry) => obeys(force, entry % 4 === 0 ? NOT_NEGATIVE : FINITE)) &&
      torques.every((torque) => obeys(torque, FINITE)) &&
      normals.every((part) => Math.abs(part) < 2) &&
      obeys(loadRate, NOT_NEGATIVE);
    if (!isSound) reader.refuse('is damaged: a contact is out of range');
    if (isOld) {
      const jamsAt = (ball: number): number =>
        restitution[ball] < VERSION_1.bouncy ? VERSION_1.pressed : VERSION_1.stalled;
      jammed = jammed.map((status, ball) => (status >= jamsAt(ball) ? 1 : 0));
      ends = ends.map((end, entry) => (entry % 2 === 1 ? partnerFromVersion1(end) : end));
    }
    return () => {
      this.loadRate[0] = loadRate;
      this.jammed.fill(0).set(jammed);
      this.restoreContacts(ends, forces, torques, normals);
    };
  }

  private restoreContacts(
    ends: Int32Array,
    forces: Float32Array,
    torques: Float32Array,
    normals: Float32Array,
  ): void {
    this.counts.fill(0);
    for (let contact = 0; 2 * contact < ends.length; contact++) {
      const ball = ends[2 * contact];
      const slot = ball * this.slots + this.counts[ball]++;
      this.partners[slot] = ends[2 * contact + 1];
      for (let part = 0; part < this.forceWidth; part++)
        this.forces[this.forceWidth * slot + part] = forces[4 * contact + part];
      for (let axis = 0; axis < 3; axis++) {
        if (this.torques.length > 0) this.torques[3 * slot + axis] = torques[3 * contact + axis];
        if (this.normals.length > 0) this.normals[3 * slot + axis] = normals[3 * contact + axis];
      }
    }
  }
}
