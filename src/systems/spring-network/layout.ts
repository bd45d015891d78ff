// Lays a network out in the pack, as assembly/systems/spring-network/records.ts describes.
import {
  Bundle,
  BundleDetail,
  BundleLayout,
  BundleLengths,
  BundleRun,
  Network,
  NetworkPart,
  NetworkPiece,
  ParticleHistory,
  ParticleLayout,
  Patch,
  PosedPlace,
  SpringLink,
  Tether,
  type SpringNetworkExports,
} from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import { endsOf, groupBy, type Lists } from './graph.js';
import type { Model } from './options.js';
import { orderOf, type Order, type PartOrder } from './order.js';
import { planPart, type Colour, type Plan } from './plan.js';
import { PackRecord } from './record.js';
import { Watched } from './watched.js';
import { findWings } from './wings.js';

const ROW_BYTES = 16;
/** An entry of the queue in assembly/systems/spring-network/rods/paths.ts. */
const WAITING_BYTES = 8;

/** Each has two entries a slot, as the `Network` record describes. */
export interface TetherArrays {
  readonly pins: Int32Array;
  readonly pulls: Float32Array;
  readonly parents: Int32Array;
  readonly links: Int32Array;
  readonly order: Int32Array;
}

const bundlesIn = (colours: Colour[]): number =>
  colours.reduce((count, colour) => count + Math.ceil(colour.length / 4), 0);

const RUN_SPRINGS = 4 * BundleLayout.longestRun;

const runsIn = (colours: Colour[]): number =>
  colours.reduce((count, colour) => count + Math.ceil(colour.length / RUN_SPRINGS), 0);

export class Layout {
  /** What the user's `substeps` come to in the step that is running, or 0. */
  givenSubsteps = 0;
  readonly record: PackRecord;
  readonly order: Order;
  /** Each particle's spring ends. */
  readonly ends: Lists;
  /** The same by slot, which is the order of the links. */
  readonly linkEnds: Lists;
  /** Each slot's particle, or −1. */
  readonly items: Int32Array;
  readonly inverseMasses: Float32Array;
  /** Each spring's bundle address, plus 4·lane. */
  readonly lanes: Uint32Array;
  /** Bytes from a bundle to its detail. */
  readonly toDetail: number;
  /** A `NetworkPart` for each of `order.parts`. */
  readonly partRecords: PackRecord[];
  readonly tethers: TetherArrays | undefined;
  readonly position: Float32Array;
  readonly velocity: Float32Array;
  readonly force: Watched;
  readonly pose: Watched;
  /** Its `last` is what the bundles and the links hold. */
  readonly restLength: Watched;
  private readonly blocks: number;
  private readonly histories: number;
  private nextBundle: number;
  private nextRun: number;

  constructor(
    readonly storage: Storage<SpringNetworkExports>,
    readonly model: Model,
  ) {
    const { dim, count, springs } = model;
    const record = (this.record = this.newRecord(Network.byteLength));
    this.position = record.link(Network.position, storage.f32(model.position));
    this.velocity = record.link(Network.velocity, storage.f32(model.velocity));
    this.force = new Watched(storage, new Float32Array(dim * count));
    this.pose = new Watched(storage, model.position);
    this.restLength = new Watched(storage, model.restLength);
    record.link(Network.force, this.force.live);
    this.ends = endsOf(model);
    const { parts, slots, slotCount } = (this.order = orderOf(model, this.ends));
    record.setWord(Network.dim, dim);
    record.setWord(Network.slotCount, slotCount);
    this.items = record.link(Network.items, storage.i32(slotCount)).fill(-1);
    this.inverseMasses = record.link(Network.inverseMasses, storage.f32(slotCount));
    const blockCount = Math.ceil(slotCount / ParticleLayout.blockSlots);
    this.blocks = this.reserve(Network.blocks, blockCount * ParticleLayout.blockBytes);
    this.histories = this.reserve(Network.histories, slotCount * ParticleHistory.byteLength);
    this.reserve(Network.touched, slotCount);
    this.writeParticles();
    this.writeSlack();

    const taken = new Int32Array(count);
    const plans = parts.map((part) => planPart(model, this.ends, slots, part, taken));
    const patches = plans.flatMap(({ phases }) => phases.flat());
    const colours = patches.flatMap((patch) => [...patch.springs, ...patch.rods]);
    this.toDetail = bundlesIn(colours) * BundleLayout.stride;
    record.setWord(Network.toDetail, this.toDetail);
    this.nextBundle = storage.bytes(3 * this.toDetail);
    this.nextRun = storage.bytes(runsIn(colours) * BundleRun.byteLength);
    this.lanes = new Uint32Array(springs.length / 2);
    this.partRecords = parts.map((part, index) => this.writePart(part, plans[index]));
    this.linkEnds = groupBy(this.ends.items, slotCount, (end) => slots[springs[end]]);
    this.tethers = this.writeGraph();
  }

  newRecord(byteLength: number): PackRecord {
    return new PackRecord(this.storage, this.storage.bytes(byteLength));
  }

  /** Gives a field of the network so many bytes, and returns their address. */
  reserve(field: Network, byteLength: number): number {
    this.record.setWord(field, this.storage.bytes(byteLength));
    return this.record.word(field);
  }

  addressOf(particle: number): number {
    const slot = this.order.slots[particle];
    const block = Math.floor(slot / ParticleLayout.blockSlots);
    const place = slot % ParticleLayout.blockSlots;
    return this.blocks + block * ParticleLayout.blockBytes + place * ROW_BYTES;
  }

  /** Where a field of a particle's history begins, in the pack's floats. */
  historyOf(field: ParticleHistory, particle: number): number {
    return (this.histories + this.order.slots[particle] * ParticleHistory.byteLength + field) >> 2;
  }

  /** Fills one field of the histories from an interleaved array in the user's order. */
  writeHistory(field: ParticleHistory, values: Float32Array): void {
    const { floats } = this.storage.core;
    const { dim, count } = this.model;
    for (let particle = 0; particle < count; particle++) {
      const at = this.historyOf(field, particle);
      for (let axis = 0; axis < dim; axis++) floats[at + axis] = values[dim * particle + axis];
    }
  }

  readHistory(field: ParticleHistory): Float32Array {
    const { floats } = this.storage.core;
    const { dim, count } = this.model;
    const values = new Float32Array(dim * count);
    for (let particle = 0; particle < count; particle++) {
      const at = this.historyOf(field, particle);
      for (let axis = 0; axis < dim; axis++) values[dim * particle + axis] = floats[at + axis];
    }
    return values;
  }

  /** Where a spring's lane of a field of its detail is, in the pack's floats. */
  detailOf(field: BundleDetail, spring: number): number {
    return (this.lanes[spring] + this.toDetail + field) >> 2;
  }

  /** The same for a field of its `BundleLengths`. */
  lengthOf(field: BundleLengths, spring: number): number {
    return (this.lanes[spring] + 2 * this.toDetail + field) >> 2;
  }

  readLengths(field: BundleLengths): Float32Array {
    const { floats } = this.storage.core;
    return this.model.restLength.map((_, spring) => floats[this.lengthOf(field, spring)]);
  }

  /** Brings a spring up to date with its rest length, and with whether it is cut. */
  writeSpring(spring: number, isWhole: boolean): void {
    const { starts, items } = this.linkEnds;
    this.writeStrength(spring, isWhole);
    for (let end = 2 * spring; end < 2 * spring + 2; end++) {
      const slot = this.order.slots[this.model.springs[end]];
      this.writeLink(items.indexOf(end, starts[slot]), isWhole);
    }
  }

  private writeStrength(spring: number, isWhole: boolean): void {
    const { floats } = this.storage.core;
    const { stiffness, damping, breakStrain } = this.model;
    const restLength = this.restLength.last;
    floats[this.lengthOf(BundleLengths.given, spring)] = restLength[spring];
    const isDamped = isWhole && stiffness[spring] < Infinity;
    const strain = isWhole && breakStrain ? breakStrain[spring] : Infinity;
    floats[this.detailOf(BundleDetail.stiffness, spring)] = isWhole ? stiffness[spring] : 0;
    floats[this.detailOf(BundleDetail.damping, spring)] = isDamped ? damping[spring] : 0;
    floats[this.detailOf(BundleDetail.longest, spring)] =
      strain < Infinity ? restLength[spring] * (1 + strain) : Infinity;
  }

  private writeLink(link: number, isWhole: boolean): void {
    const { floats, words } = this.storage.core;
    const { springs, stiffness } = this.model;
    const restLength = this.restLength.last;
    const end = this.linkEnds.items[link];
    const at = this.record.word(Network.links) + link * SpringLink.byteLength;
    const length = stiffness[end >> 1] === Infinity ? restLength[end >> 1] : Infinity;
    words[(at + SpringLink.other) >> 2] = this.order.slots[springs[end ^ 1]];
    floats[(at + SpringLink.length) >> 2] = isWhole ? length : -1;
  }

  private writeParticles(): void {
    const { floats } = this.storage.core;
    const { position, radius, friction, drag } = this.model;
    this.order.slots.forEach((slot, particle) => {
      const lane = this.addressOf(particle) - (slot & 3) * ROW_BYTES + 4 * (slot & 3);
      this.items[slot] = particle;
      floats[(lane + ParticleLayout.radius) >> 2] = radius[particle];
      floats[(lane + ParticleLayout.friction) >> 2] = friction[particle];
      floats[(lane + ParticleLayout.drag) >> 2] = drag[particle];
    });
    this.writeHistory(ParticleHistory.position, position);
  }

  private writeSlack(): void {
    const { record, model, pose } = this;
    if (!model.slack) return;
    record.link(Network.pose, pose.live);
    record.link(Network.lastPose, pose.last);
    record.link(Network.slacks, this.storage.f32(model.slack));
    this.reserve(Network.posed, this.order.slotCount * PosedPlace.byteLength);
  }

  /** Returns the address of the colour's first run. */
  private writeColour(colour: Colour): number {
    const firstRun = this.nextRun;
    for (let first = 0; first < colour.length; first += RUN_SPRINGS) {
      const run = new PackRecord(this.storage, this.nextRun);
      run.setWord(BundleRun.begin, this.nextBundle);
      this.writeBundles(colour.slice(first, first + RUN_SPRINGS));
      run.setWord(BundleRun.end, this.nextBundle);
      this.nextRun += BundleRun.byteLength;
    }
    return firstRun;
  }

  private writeBundles(colour: Colour): void {
    const { floats, words } = this.storage.core;
    const { springs, restLength, tensionOnly } = this.model;
    for (let first = 0; first < colour.length; first += 4) {
      for (let lane = 0; lane < 4; lane++) {
        const at = this.nextBundle + 4 * lane;
        const spring = colour[first + lane] ?? colour[first];
        const a = springs[2 * spring];
        const b = springs[2 * spring + 1];
        words[(at + Bundle.first) >> 2] = this.addressOf(Math.min(a, b));
        words[(at + Bundle.second) >> 2] = this.addressOf(Math.max(a, b));
        floats[(at + this.toDetail + BundleDetail.longest) >> 2] = Infinity;
        if (first + lane >= colour.length) continue;
        this.lanes[spring] = at;
        floats[(at + Bundle.restLength) >> 2] = restLength[spring];
        floats[this.lengthOf(BundleLengths.lastGiven, spring)] = restLength[spring];
        floats[this.detailOf(BundleDetail.least, spring)] = tensionOnly[spring] ? 0 : -Infinity;
        this.writeStrength(spring, true);
      }
      this.nextBundle += BundleLayout.stride;
    }
  }

  private writePart({ particles, firstSlot }: PartOrder, { tileSlots, phases }: Plan): PackRecord {
    const { storage } = this;
    const endSlot = firstSlot + 4 * Math.ceil(particles.length / 4);
    const patches = phases.flat();
    const part = this.newRecord(NetworkPart.byteLength);
    const first = storage.bytes(patches.length * Patch.byteLength);
    const lastPhaseStart = patches.length - phases[phases.length - 1].length;
    patches.forEach(({ springs, rods }, index) => {
      const patch = new PackRecord(storage, first + index * Patch.byteLength);
      patch.setWord(Patch.springs, this.nextBundle);
      patch.setWord(Patch.springRuns, this.nextRun);
      for (const colour of springs) this.writeColour(colour);
      patch.setWord(Patch.rods, this.nextBundle);
      const bounds = [...rods.map((colour) => this.writeColour(colour)), this.nextRun];
      const firstMirrored = index < phases[0].length ? 1 : 0;
      const endMirrored = index >= lastPhaseStart ? rods.length - 1 : rods.length;
      patch.setWord(Patch.rodRuns, bounds[0]);
      patch.setWord(Patch.endRuns, this.nextRun);
      patch.setWord(Patch.end, this.nextBundle);
      patch.setWord(Patch.firstMirrored, bounds[firstMirrored] ?? this.nextRun);
      patch.setWord(Patch.endMirrored, bounds[endMirrored] ?? this.nextRun);
      patch.setWord(Patch.firstSlot, Math.min(firstSlot + index * tileSlots, endSlot));
      patch.setWord(Patch.endSlot, Math.min(firstSlot + (index + 1) * tileSlots, endSlot));
    });
    const phaseStarts = [0];
    phases.forEach((phase, index) => phaseStarts.push(phaseStarts[index] + phase.length));
    part.link(NetworkPart.phases, storage.u32(phaseStarts));
    part.setWord(NetworkPart.phaseCount, phases.length);
    part.setWord(NetworkPart.network, this.record.address);
    part.setWord(NetworkPart.firstSlot, firstSlot);
    part.setWord(NetworkPart.endSlot, endSlot);
    part.setWord(NetworkPart.patches, first);
    return part;
  }

  /** What the searches for pieces and tethers need. */
  private writeGraph(): TetherArrays | undefined {
    const { storage, record, linkEnds } = this;
    const { slotCount } = this.order;
    const linkCount = linkEnds.items.length;
    const rodCount = this.model.stiffness.filter((value) => value === Infinity).length;
    record.link(Network.linkStarts, storage.u32(linkEnds.starts));
    this.reserve(Network.links, linkCount * SpringLink.byteLength);
    for (let link = 0; link < linkCount; link++) this.writeLink(link, true);
    const { words } = storage.core;
    const links = record.word(Network.links);
    findWings(this.model, this.order.slots, linkEnds).forEach((value, at) => {
      const link = links + (at >> 2) * SpringLink.byteLength;
      words[((link + SpringLink.firstBase) >> 2) + (at & 3)] = value;
    });
    // Each end of a rod offers at most two ways to the other.
    this.reserve(Network.queue, (slotCount + 4 * rodCount + 2) * WAITING_BYTES);
    record.link(Network.pieceIndices, storage.i32(slotCount));
    this.reserve(Network.pieces, slotCount * NetworkPiece.byteLength);
    if (rodCount === 0) return undefined;
    this.reserve(Network.tethers, (slotCount / 2) * Tether.byteLength);
    record.link(Network.tetherLengths, storage.f32(2 * slotCount));
    return {
      pins: record.link(Network.tetherPins, storage.i32(2 * slotCount)),
      pulls: record.link(Network.tetherPulls, storage.f32(2 * slotCount)),
      parents: record.link(Network.tetherParents, storage.i32(2 * slotCount)),
      links: record.link(Network.tetherLinks, storage.i32(2 * slotCount)),
      order: record.link(Network.tetherOrder, storage.i32(2 * slotCount)),
    };
  }
}
