// Lays a network out in the pack, as assembly/spring-network/records.ts describes.
import { Bundle, Detail, Group, Material, Network, Patch, Scatter } from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';
import type { Model } from './options.js';
import { planSprings, type PlannedBundle } from './plan.js';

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
    const { low, high, tileGroups, phases } = planSprings(model, groupCount), patches = phases.flat(), bundles = patches.flat(2);
    let bundle = storage.bytes(bundles.length * Bundle.byteLength), material = storage.bytes(bundles.length * Material.byteLength);
    let scatter = storage.bytes(bundles.filter(({ isWhole }) => !isWhole).length * Scatter.byteLength);

    function writeBundle({ springs, isWhole }: PlannedBundle): void {
      words.set(isWhole ? [lanes[low[springs[0]] % groupCount], lanes[high[springs[0]] % groupCount], material] : [scatter, 0, material], bundle >> 2);
      springs.forEach((spring, entry) => {
        const lane = isWhole ? Math.floor(low[spring] / groupCount) : entry;
        floats[((bundle + Bundle.restLength) >> 2) + lane] = model.restLength[spring];
        floats[((material + Material.least) >> 2) + lane] = model.tensionOnly[spring] ? 0 : -Infinity;
        floats[((material + Material.stiffness) >> 2) + lane] = model.stiffness[spring];
        floats[((material + Material.damping) >> 2) + lane] = model.stiffness[spring] < Infinity ? model.damping[spring] : 0;
      });
      // A spare lane adds nothing to the first lane's ends, which no other thread has.
      for (let lane = 0; !isWhole && lane < 4; lane++) {
        words[((scatter + Scatter.first) >> 2) + lane] = lanes[low[springs[lane] ?? springs[0]]];
        words[((scatter + Scatter.second) >> 2) + lane] = lanes[high[springs[lane] ?? springs[0]]];
      }
      if (!isWhole) scatter += Scatter.byteLength;
      bundle += Bundle.byteLength;
      material += Material.byteLength;
    }

    const records = storage.bytes(patches.length * Patch.byteLength);
    patches.forEach(([springs, rods], index) => {
      const set = (field: Patch, value: number): number => (words[(records + index * Patch.byteLength + field) >> 2] = value);
      set(Patch.firstGroup, Math.min(index * tileGroups, groupCount));
      set(Patch.endGroup, Math.min((index + 1) * tileGroups, groupCount));
      set(Patch.springs, bundle);
      springs.forEach(writeBundle);
      set(Patch.rods, bundle);
      rods.forEach(writeBundle);
      set(Patch.end, bundle);
    });
    let patchCount = 0;
    this.setWord(Network.patches, records);
    this.setWord(Network.phases, storage.u32([0, ...phases.map((phase) => (patchCount += phase.length))]).byteOffset);
    this.setWord(Network.phaseCount, phases.length);
  }
}
