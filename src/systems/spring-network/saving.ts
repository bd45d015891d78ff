// A network's snapshots. docs/internals/spring-network.md lists their sections.
import { ParticleHistory } from '../../../build/generated/bindings.js';
import { fingerprintOf } from '../../core/system/checksum.js';
import { SystemKind } from '../../core/system/snapshot-format.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import { Snapshots } from '../../core/system/snapshots.js';
import { Kept } from './governor.js';
import { noLoads, type Loads } from './loads.js';
import { COMPONENT, SOLVERS, type Model } from './options.js';
import { Last } from './part.js';
import type { Simulation } from './simulation.js';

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
const PACE_LENGTH: number = Last.length + Kept.length;
const DAMAGED = 'is damaged: a value is out of range';

function version1Fingerprint(model: Model): number | undefined {
  if (model.triangles.length > 0 || model.selfCollision || model.breakStrain) return undefined;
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
    }),
    version1: { sections: VERSION_1_SECTIONS, fingerprint: () => version1Fingerprint(model) },
  });
}

export function save(simulation: Simulation, snapshots: Snapshots): Uint8Array<ArrayBuffer> {
  const { layout, parts, cuts, loads, collider } = simulation;
  return snapshots.write({
    position: layout.position,
    velocity: layout.velocity,
    force: layout.force,
    lastPosition: layout.readHistory(ParticleHistory.position),
    leftOver: layout.readHistory(ParticleHistory.leftOver),
    acceleration: layout.readHistory(ParticleHistory.acceleration),
    pinned: simulation.pins.flags,
    gravity: simulation.gravity,
    wind: simulation.wind,
    cut: cuts.list(),
    broken: cuts.broken,
    tension: loads.tension,
    pinForce: loads.pinForce,
    pace: Float32Array.from(parts.flatMap(({ last, governor }) => [...last, ...governor.state])),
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
  readonly pace: Float32Array;
}

/** Version 1 has only the length of the last substep. */
function readAdditions(simulation: Simulation, reader: SnapshotReader): Additions {
  const { model, parts } = simulation;
  if (reader.version === 1) {
    const [h] = reader.f32('lastSubstep', 1);
    return {
      gravity: model.gravity,
      wind: model.wind,
      cut: new Uint32Array(0),
      broken: new Uint32Array(0),
      loads: noLoads(simulation.layout),
      pace: new Float32Array(parts.length * PACE_LENGTH).map((_, at) =>
        at % PACE_LENGTH === Last.h ? h : 0,
      ),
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
    pace: reader.f32('pace', parts.length * PACE_LENGTH),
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
  const { gravity, wind, cut, broken, loads, pace } = readAdditions(simulation, reader);
  const fullness = collider ? reader.f32('fullness', model.count) : new Float32Array(0);
  const obstacles = tracker.read(reader);
  reader.end();
  const isGood =
    pinned.every((flag) => flag <= 1) &&
    [cut, broken].every((list) => list.every((spring) => spring < model.restLength.length)) &&
    [lastPosition, acceleration].every((section) => section.every(Number.isFinite)) &&
    leftOver.every((value) => Math.abs(value) <= COMPONENT.most) &&
    fullness.every((share) => share >= 0 && share <= 1) &&
    pace.every((value) => value >= 0 && value < Infinity);
  if (!isGood) reader.refuse(DAMAGED);

  layout.position.set(position);
  layout.velocity.set(velocity);
  layout.force.set(force);
  layout.writeHistory(ParticleHistory.position, lastPosition);
  layout.writeHistory(ParticleHistory.leftOver, leftOver);
  layout.writeHistory(ParticleHistory.acceleration, acceleration);
  pinned.forEach((flag, particle) => pins.set(particle, flag));
  simulation.gravity.set(gravity);
  simulation.wind.set(wind);
  simulation.cuts.restore(cut, broken);
  simulation.loads = loads;
  parts.forEach(({ last, governor }, index) => {
    const own = pace.subarray(index * PACE_LENGTH, (index + 1) * PACE_LENGTH);
    last.set(own.subarray(0, Last.length));
    governor.state.set(own.subarray(Last.length));
  });
  if (collider)
    layout.order.slots.forEach((slot, particle) => (collider.fullness[slot] = fullness[particle]));
  tracker.restore(obstacles);
}
