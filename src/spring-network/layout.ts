// Lays a network out in the pack, as assembly/spring-network/records.ts describes.
import {
  Bundle,
  BundleDetail,
  BundleRun,
  Detail,
  ParticleGroup as Group,
  Network,
  Patch,
} from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';
import type { Model } from './options.js';
import { planSprings, split, type Colour } from './plan.js';

/** Floats from one axis of a group's vector to the next. */
export const ROW = 4;

const isAny = (values: Float32Array | Uint32Array): number => +values.some((value) => value > 0);

export class Layout {
  /** The address of the `Network`. */
  readonly record: number;
  readonly groupCount: number;
  readonly toDetail: number;
  readonly hasDampers: number;
  readonly hasTensionOnly: number;
  /** Each particle's group address, plus 4·lane. */
  readonly lanes: Uint32Array;
  readonly position: Float32Array;
  readonly velocity: Float32Array;
  readonly force: Float32Array;

  constructor(
    readonly storage: Storage,
    model: Model,
  ) {
    const { dim, count } = model;
    const { floats } = storage.core;
    const groupCount = (this.groupCount = Math.ceil(count / 4));
    this.record = storage.bytes(Network.byteLength);
    [this.position, this.velocity, this.force] = [
      Network.position,
      Network.velocity,
      Network.force,
    ].map((field) => {
      const padded = storage.f32(4 * groupCount * dim);
      this.setWord(field, padded.byteOffset);
      return padded.subarray(0, dim * count);
    });
    this.position.set(model.position);
    this.velocity.set(model.velocity);
    const groups = storage.bytes(2 * (this.toDetail = groupCount * Group.byteLength));
    this.lanes = new Uint32Array(4 * groupCount).map(
      (_, particle) =>
        groups + (particle % groupCount) * Group.byteLength + 4 * Math.floor(particle / groupCount),
    );
    this.writeVectors(Group.start, model.position, dim);
    this.writeVectors(this.toDetail + Detail.drag, model.drag, 1);
    this.writeVectors(this.toDetail + Detail.radius, model.radius, 1);
    this.writeVectors(this.toDetail + Detail.friction, model.friction, 1);
    floats.set(model.gravity, (this.record + Network.gravityX) >> 2);
    this.setWord(Network.dim, dim);
    this.setWord(Network.groupCount, groupCount);
    this.setWord(Network.groups, groups);
    this.setWord(Network.toDetail, this.toDetail);
    this.hasDampers = isAny(model.damping);
    this.setWord(Network.hasTensionOnly, (this.hasTensionOnly = isAny(model.tensionOnly)));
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
    for (let entry = 0; entry < values.length; entry++)
      floats[this.placeOf(field, entry, dim)] = values[entry];
  }

  readVectors(field: number, dim: number): Float32Array {
    return this.position.map(
      (_, entry) => this.storage.core.floats[this.placeOf(field, entry, dim)],
    );
  }

  /** Where, in the pack's floats, a field has the entry of an interleaved array. */
  placeOf(field: number, entry: number, dim: number): number {
    return ((this.lanes[Math.floor(entry / dim)] + field) >> 2) + ROW * (entry % dim);
  }

  private writeSprings(model: Model): void {
    const { storage, lanes, groupCount } = this;
    const { floats, words } = storage.core;
    const { low, high, tileGroups, phases } = planSprings(model, groupCount);
    const patches = phases.flat();
    const bundleCount = patches.flat(2).reduce((count, { bundles }) => count + bundles.length, 0);
    let record = storage.bytes(patches.length * Patch.byteLength);
    let bundle = storage.bytes(bundleCount * Bundle.byteLength);
    let detail = storage.bytes(bundleCount * BundleDetail.byteLength);

    function writeBundle(springs: number[], isWhole: boolean, runLength: number): void {
      // The spare lanes of a whole bundle have their own ends; those of a scattered one add nothing
      // to the first spring's.
      const stride = isWhole ? 4 : 0;
      const skipped = isWhole ? lanes[low[springs[0]]] & 15 : 0;
      const first = lanes[low[springs[0]]] - skipped;
      const second = lanes[high[springs[0]]] - skipped;
      words[(bundle + Bundle.first) >> 2] = isWhole ? first : 0;
      words[(bundle + Bundle.second) >> 2] = second;
      words[(bundle + Bundle.detail) >> 2] = detail;
      words[(bundle + Bundle.runBytes) >> 2] = runLength * Bundle.byteLength;
      for (let lane = 0; lane < 4; lane++) {
        words[((detail + BundleDetail.first) >> 2) + lane] = first + stride * lane;
        words[((detail + BundleDetail.second) >> 2) + lane] = second + stride * lane;
      }
      springs.forEach((spring, entry) => {
        const offset = isWhole ? lanes[low[spring]] - first : 4 * entry;
        const at = detail + offset;
        floats[(bundle + offset + Bundle.restLength) >> 2] = model.restLength[spring];
        words[(at + BundleDetail.first) >> 2] = lanes[low[spring]];
        words[(at + BundleDetail.second) >> 2] = lanes[high[spring]];
        floats[(at + BundleDetail.least) >> 2] = model.tensionOnly[spring] ? 0 : -Infinity;
        floats[(at + BundleDetail.stiffness) >> 2] = model.stiffness[spring];
        floats[(at + BundleDetail.damping) >> 2] =
          model.stiffness[spring] < Infinity ? model.damping[spring] : 0;
      });
      bundle += Bundle.byteLength;
      detail += BundleDetail.byteLength;
    }

    /** Returns where the colour begins. */
    function writeColour({ bundles, isWhole }: Colour): number {
      const begin = bundle;
      for (const run of split(bundles, BundleRun.longest))
        for (const springs of run) writeBundle(springs, isWhole, run.length);
      return begin;
    }

    this.setWord(Network.patches, record);
    patches.forEach(([springs, rods], index) => {
      const set = (field: Patch, value: number): number => (words[(record + field) >> 2] = value);
      set(Patch.springs, bundle);
      springs.forEach(writeColour);
      const bounds = [...rods.map(writeColour), bundle];
      const isLastPhase = index >= patches.length - phases[phases.length - 1].length;
      set(Patch.rods, bounds[0]);
      set(Patch.end, bundle);
      set(Patch.firstMirrored, bounds[+(index < phases[0].length)] ?? bundle);
      set(Patch.endMirrored, bounds[rods.length - +isLastPhase] ?? bundle);
      set(Patch.firstGroup, Math.min(index * tileGroups, groupCount));
      set(Patch.endGroup, Math.min((index + 1) * tileGroups, groupCount));
      record += Patch.byteLength;
    });
    let patchCount = 0;
    this.setWord(
      Network.phases,
      storage.u32([0, ...phases.map((phase) => (patchCount += phase.length))]).byteOffset,
    );
    this.setWord(Network.phaseCount, phases.length);
  }
}
