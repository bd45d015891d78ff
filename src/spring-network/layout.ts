// Lays a network out in the pack, as assembly/spring-network/records.ts describes.
import { Bundle, BundleDetail, Detail, Group, Network, Patch } from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';
import type { Model } from './options.js';
import { planSprings } from './plan.js';

/** Floats from one axis of a group's vector to the next. */
export const ROW = 4;

const isAny = (values: Float32Array | Uint32Array): number => +values.some((value) => value > 0);

export class Layout {
  /** The address of the `Network`. */
  readonly record: number;
  readonly groupCount: number;
  readonly toDetail: number;
  /** Each particle's group address, plus 4·lane. */
  readonly lanes: Uint32Array;
  readonly position: Float32Array;
  readonly velocity: Float32Array;
  readonly force: Float32Array;

  constructor(readonly storage: Storage, model: Model) {
    const { dim, count } = model, { floats } = storage.core, groupCount = (this.groupCount = Math.ceil(count / 4));
    this.record = storage.bytes(Network.byteLength);
    [this.position, this.velocity, this.force] = [Network.position, Network.velocity, Network.force].map((field) => {
      const padded = storage.f32(4 * groupCount * dim);
      this.setWord(field, padded.byteOffset);
      return padded.subarray(0, dim * count);
    });
    this.position.set(model.position);
    this.velocity.set(model.velocity);
    const groups = storage.bytes(2 * (this.toDetail = groupCount * Group.byteLength));
    this.lanes = new Uint32Array(4 * groupCount).map((_, particle) => groups + (particle % groupCount) * Group.byteLength + 4 * Math.floor(particle / groupCount));
    this.writeVectors(Group.start, model.position, dim);
    this.writeVectors(this.toDetail + Detail.mass, model.mass, 1);
    this.writeVectors(this.toDetail + Detail.drag, model.drag, 1);
    this.writeVectors(this.toDetail + Detail.radius, model.radius, 1);
    this.writeVectors(this.toDetail + Detail.friction, model.friction, 1);
    floats.set(model.gravity, (this.record + Network.gravityX) >> 2);
    this.setWord(Network.dim, dim);
    this.setWord(Network.groupCount, groupCount);
    this.setWord(Network.groups, groups);
    this.setWord(Network.toDetail, this.toDetail);
    this.setWord(Network.hasDampers, isAny(model.damping));
    this.setWord(Network.hasTensionOnly, isAny(model.tensionOnly));
    this.setWord(Network.hasSprings, +model.stiffness.some((value) => value < Infinity));
    this.setWord(Network.hasFriction, isAny(model.friction));
    this.setWord(Network.hasDrag, isAny(model.drag));
    this.writeSprings(model);
  }

  setWord(field: number, value: number): void {
    this.storage.core.words[(this.record + field) >> 2] = value;
  }

  setFloat(field: number, value: number): void {
    this.storage.core.floats[(this.record + field) >> 2] = value;
  }

  /** Fills one field of the groups from an array in the user's order. */
  writeVectors(field: number, values: Float32Array, dim: number): void {
    const { floats } = this.storage.core;
    for (let entry = 0; entry < values.length; entry++) floats[this.placeOf(field, entry, dim)] = values[entry];
  }

  readVectors(field: number, dim: number): Float32Array {
    return this.position.map((_, entry) => this.storage.core.floats[this.placeOf(field, entry, dim)]);
  }

  /** Where, in the pack's floats, a field has the entry of an interleaved array. */
  placeOf(field: number, entry: number, dim: number): number {
    return ((this.lanes[Math.floor(entry / dim)] + field) >> 2) + ROW * (entry % dim);
  }

  private writeSprings(model: Model): void {
    const { storage, lanes, groupCount } = this, { floats, words } = storage.core;
    const { low, high, tileGroups, phases } = planSprings(model, groupCount), patches = phases.flat();
    const bundleCount = patches.flat(3).length, records = storage.bytes(patches.length * Patch.byteLength);
    let bundle = storage.bytes(bundleCount * Bundle.byteLength), detail = storage.bytes(bundleCount * BundleDetail.byteLength);

    function writeBundle(springs: number[], isWhole: boolean): void {
      const [first, second] = [low, high].map((ends) => lanes[isWhole ? ends[springs[0]] % groupCount : ends[springs[0]]]);
      words[(bundle + Bundle.first) >> 2] = isWhole ? first : 0;
      words[(bundle + Bundle.second) >> 2] = second;
      words[(bundle + Bundle.detail) >> 2] = detail;
      for (let lane = 0; lane < 4; lane++) {
        const spring = isWhole ? springs.find((each) => lanes[low[each]] === first + 4 * lane) : springs[lane], at = detail + 4 * lane;
        // A spare lane adds nothing, and to ends that no other thread has.
        const spare = isWhole ? 4 * lane : 0;
        words[(at + BundleDetail.first) >> 2] = spring === undefined ? first + spare : lanes[low[spring]];
        words[(at + BundleDetail.second) >> 2] = spring === undefined ? second + spare : lanes[high[spring]];
        if (spring === undefined) continue;
        floats[((bundle + Bundle.restLength) >> 2) + lane] = model.restLength[spring];
        floats[(at + BundleDetail.least) >> 2] = model.tensionOnly[spring] ? 0 : -Infinity;
        floats[(at + BundleDetail.stiffness) >> 2] = model.stiffness[spring];
        floats[(at + BundleDetail.damping) >> 2] = model.stiffness[spring] < Infinity ? model.damping[spring] : 0;
      }
      bundle += Bundle.byteLength;
      detail += BundleDetail.byteLength;
    }

    patches.forEach((patch, index) => {
      const record = records + index * Patch.byteLength;
      patch.forEach((colours, list) => {
        words[((record + Patch.springs) >> 2) + list] = bundle;
        for (const springs of colours.flat()) writeBundle(springs, list % 2 === 0);
      });
      const rods = patch.slice(2).flat(), bytesOf = (colour: number): number => (rods[colour]?.length ?? 0) * Bundle.byteLength;
      words[(record + Patch.end) >> 2] = bundle;
      words[(record + Patch.firstMirrored) >> 2] = words[(record + Patch.rods) >> 2] + (index < phases[0].length ? bytesOf(0) : 0);
      words[(record + Patch.endMirrored) >> 2] = bundle - (index >= patches.length - phases[phases.length - 1].length ? bytesOf(rods.length - 1) : 0);
      words[(record + Patch.firstGroup) >> 2] = Math.min(index * tileGroups, groupCount);
      words[(record + Patch.endGroup) >> 2] = Math.min((index + 1) * tileGroups, groupCount);
    });
    let patchCount = 0;
    this.setWord(Network.patches, records);
    this.setWord(Network.phases, storage.u32([0, ...phases.map((phase) => (patchCount += phase.length))]).byteOffset);
    this.setWord(Network.phaseCount, phases.length);
  }
}
