// A network's snapshots. docs/internals/spring-network.md lists their sections.
import { BundleLengths, ParticleHistory } from '../../../build/generated/bindings.js';
import { fingerprintOf } from '../../core/system/checksum.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import { Snapshots } from '../../core/system/snapshots.js';
import { Kept } from './governor.js';
import { noLoads, type Loads } from './loads.js';
import { COMPONENT, SOLVERS, type Model } from './options.js';
import { Last } from './part.js';
import { News, type Simulation } from './simulation.js';
import { LEANING_LENGTH, Still } from './sleep.js';

const VERSION_1_SECTIONS = [
  'position',
  'velocity',
  'force',
  'lastPosition',
  'leftOver',
  'acceleration',
  'pinned',
  'obstaclePlaces',
  'lastSubstep',
];
/** Floats for each part. */
const PART_LENGTH: number = Last.length + Kept.length + Still.length;
/**
 * The same in the `pace` of an earlier release. It begins as `Last` does, and then has the rate.
 */
const PACE_LENGTH = 11;
const PACE_RATE = 6;
const DAMAGED = 'is damaged: a value is out of range';

const CREEP = Last.length + Kept.length + Still.creepX;

/** Of an entry of a part's state. */
const isInRange = (value: number, entry: number): boolean =>
  Number.isFinite(value) && (value >= 0 || (entry >= CREEP && entry < CREEP + 3));

function version1Fingerprint(model: Model): number | undefined {
  if (model.triangles.length > 0 || model.selfCollision || model.breakStrain || model.slack)
    return undefined;
  return fingerprintOf(
    model.dim,
    model.mass,
    model.drag,
    model.radius,
    model.friction,
    model.springs,
    model.restLength,
    model.stiffness,
    model.damping,
    model.tensionOnly,
    model.gravity,
    SOLVERS.indexOf(model.solver),
    model.substeps,
  );
}

export function snapshotsOf(model: Model): Snapshots {
  return new Snapshots({
    kind: SystemKind.springNetwork,
    options: () => ({
      dim: model.dim,
      mass: model.mass,
      drag: model.drag,
      radius: model.radius,
      friction: model.friction,
      springs: model.springs,
      restLength: model.restLength,
      stiffness: model.stiffness,
      damping: model.damping,
      tensionOnly: model.tensionOnly,
      solver: model.solver,
      substeps: model.substeps,
      triangles: model.triangles,
      selfCollision: model.selfCollision,
      airDensity: model.airDensity,
      breakStrain: model.breakStrain,
      slack: model.slack,
      surfaceContact: model.surfaceContact ? undefined : false,
    }),
    version1: { sections: VERSION_1_SECTIONS, fingerprint: () => version1Fingerprint(model) },
  });
}

/** A section is left out if it holds what is `usual`. */
const unless = (values: Float32Array, usual: Float32Array): Float32Array | undefined =>
  values.some((value, entry) => !Object.is(value, usual[entry])) ? values : undefined;

function leaningsOf({ parts }: Simulation): Float32Array | undefined {
  const all = parts.flatMap(({ sleep }) => [sleep.leanings.length, ...sleep.leanings]);
  return all.length > parts.length ? Float32Array.from(all) : undefined;
}

export function save(simulation: Simulation, snapshots: Snapshots): Uint8Array<ArrayBuffer> {
  const { model, layout, parts, cuts, loads, collider } = simulation;
  const { pose, restLength } = layout;
  const ease = layout.readLengths(BundleLengths.ease);
  return snapshots.write({
    position: layout.position,
    velocity: layout.velocity,
    force: layout.force.live,
    lastPosition: layout.readHistory(ParticleHistory.position),
    leftOver: layout.readHistory(ParticleHistory.leftOver),
    acceleration: layout.readHistory(ParticleHistory.acceleration),
    pinned: simulation.pins.flags,
    gravity: simulation.gravity.live,
    wind: simulation.wind.live,
    cut: cuts.list(),
    broken: cuts.broken,
    tension: loads.tension,
    pinForce: loads.pinForce,
    parts: Float32Array.from(
      parts.flatMap(({ last, governor, sleep }) => [...last, ...governor.state, ...sleep.state]),
    ),
    leanings: leaningsOf(simulation),
    news: Uint32Array.of(simulation.pendingNews()),
    restLength: unless(restLength.live, model.restLength),
    lastRestLength: unless(layout.readLengths(BundleLengths.lastGiven), restLength.live),
    ease: unless(ease, new Float32Array(ease.length)),
    pose: model.slack && pose.live,
    lastPose: model.slack && unless(pose.last, pose.live),
    ...simulation.history.sections(model.count),
    fullness: collider && Float32Array.from(layout.order.slots, (slot) => collider.fullness[slot]),
    ...simulation.tracker.sections(),
  });
}

/** What version 2 added. */
interface Additions {
  readonly gravity: Float32Array;
  readonly wind: Float32Array;
  readonly cut: Uint32Array;
  readonly broken: Uint32Array;
  readonly loads: Loads;
}

function readAdditions(simulation: Simulation, reader: SnapshotReader): Additions {
  const { model } = simulation;
  if (reader.version === 1) {
    return {
      gravity: model.gravity,
      wind: model.wind,
      cut: new Uint32Array(0),
      broken: new Uint32Array(0),
      loads: noLoads(simulation.layout),
    };
  }
  return {
    gravity: reader.f32('gravity', model.dim),
    wind: reader.f32('wind', model.dim),
    cut: reader.u32('cut'),
    broken: reader.u32('broken'),
    loads: {
      tension: reader.f32('tension', model.restLength.length),
      pinForce: reader.f32('pinForce', model.position.length),
    },
  };
}

/** Earlier releases kept less of each part, and version 1 only the length of the last substep. */
function readParts({ parts }: Simulation, reader: SnapshotReader): Float32Array[] {
  const split = (values: Float32Array, length: number): Float32Array[] =>
    parts.map((_, index) => values.subarray(index * length, (index + 1) * length));
  if (reader.has('parts'))
    return split(reader.f32('parts', parts.length * PART_LENGTH), PART_LENGTH);
  const states = parts.map(() => new Float32Array(PART_LENGTH));
  if (reader.version === 1) {
    const [h] = reader.f32('lastSubstep', 1);
    for (const state of states) state[Last.h] = h;
    return states;
  }
  split(reader.f32('pace', parts.length * PACE_LENGTH), PACE_LENGTH).forEach((pace, index) => {
    states[index].set(pace.subarray(0, PACE_RATE));
    states[index][Last.loadStrain] = pace[Last.strain];
    states[index][Last.length + Kept.rate] = pace[PACE_RATE];
  });
  return states;
}

/** Each part's are a count of floats, and then those. */
function readLeanings({ parts }: Simulation, reader: SnapshotReader): Float32Array[] {
  const all = reader.has('leanings') ? reader.f32('leanings') : new Float32Array(parts.length);
  let at = 0;
  const leanings = parts.map(() => all.slice(at + 1, (at += all[at] + 1)));
  const isGood = (own: Float32Array): boolean =>
    own.length % LEANING_LENGTH === 0 &&
    own.every((value, entry) => (entry % LEANING_LENGTH ? Number.isFinite(value) : value >= 0));
  if (at !== all.length || !leanings.every(isGood)) reader.refuse(DAMAGED);
  return leanings;
}

/**
 * Takes and checks the rest lengths. Returns the way to restore them, which catches up with all
 * else.
 */
function readLengths(simulation: Simulation, reader: SnapshotReader): () => void {
  const { model, layout } = simulation;
  const read = (name: string, usual: Float32Array): Float32Array =>
    reader.has(name) ? reader.f32(name, usual.length) : usual;
  const live = read('restLength', model.restLength);
  const last = read('lastRestLength', live);
  const ease = read('ease', new Float32Array(live.length));
  const [news] = reader.has('news') ? reader.u32('news', 1) : [0];
  const isGood =
    last.every((length) => length >= 0 && length < Infinity) &&
    ease.every((length) => Math.abs(length) <= COMPONENT.most) &&
    news <= (News.rearranged | News.stirred);
  if (!isGood) reader.refuse(DAMAGED);
  return () => {
    const { floats } = layout.storage.core;
    layout.restLength.live.set(last);
    last.forEach((length, spring) => {
      floats[layout.lengthOf(BundleLengths.lastGiven, spring)] = length;
      floats[layout.lengthOf(BundleLengths.ease, spring)] = ease[spring];
    });
    simulation.resume(news);
    layout.restLength.live.set(live);
  };
}

export function restore(simulation: Simulation, reader: SnapshotReader): void {
  const { model, layout, pins, parts, tracker, collider } = simulation;
  const vectors = (name: string): Float32Array => reader.f32(name, model.position.length);
  const position = vectors('position');
  const velocity = vectors('velocity');
  const force = vectors('force');
  const lastPosition = vectors('lastPosition');
  const leftOver = vectors('leftOver');
  const acceleration = vectors('acceleration');
  const pinned = reader.u32('pinned', model.count);
  const { gravity, wind, cut, broken, loads } = readAdditions(simulation, reader);
  const states = readParts(simulation, reader);
  const leanings = readLeanings(simulation, reader);
  const restoreLengths = readLengths(simulation, reader);
  const restoreHistory = simulation.history.read(reader, model.count);
  const pose = model.slack ? vectors('pose') : layout.pose.live;
  const lastPose = reader.has('lastPose') ? vectors('lastPose') : pose;
  const fullness = collider ? reader.f32('fullness', model.count) : new Float32Array(0);
  const obstacles = tracker.read(reader);
  reader.end();
  const isGood =
    pinned.every((flag) => flag <= 1) &&
    [cut, broken].every((list) => list.every((spring) => spring < model.restLength.length)) &&
    [lastPosition, acceleration].every((section) => section.every(Number.isFinite)) &&
    leftOver.every((value) => Math.abs(value) <= COMPONENT.most) &&
    fullness.every((share) => share >= 0 && share <= 1) &&
    (!model.slack || lastPose.every(Number.isFinite)) &&
    states.every((state) => state.every(isInRange));
  if (!isGood) reader.refuse(DAMAGED);

  layout.position.set(position);
  layout.velocity.set(velocity);
  layout.force.live.set(force);
  layout.pose.live.set(pose);
  layout.pose.last.set(lastPose);
  layout.writeHistory(ParticleHistory.position, lastPosition);
  layout.writeHistory(ParticleHistory.leftOver, leftOver);
  layout.writeHistory(ParticleHistory.acceleration, acceleration);
  pinned.forEach((flag, particle) => pins.set(particle, flag));
  simulation.gravity.live.set(gravity);
  simulation.wind.live.set(wind);
  simulation.cuts.restore(cut, broken);
  simulation.loads = loads;
  parts.forEach(({ last, governor, sleep }, index) => {
    const state = states[index];
    last.set(state.subarray(0, Last.length));
    governor.state.set(state.subarray(Last.length, Last.length + Kept.length));
    sleep.state.set(state.subarray(Last.length + Kept.length));
    sleep.leanings = leanings[index];
  });
  if (collider)
    layout.order.slots.forEach((slot, particle) => (collider.fullness[slot] = fullness[particle]));
  tracker.restore(obstacles);
  restoreLengths();
  restoreHistory();
}
