import { Solid, Vector, type SoftBodyExports } from '../../../build/generated/bindings.js';
import { softBodyCode } from '../../../build/generated/code.js';
import { checkValues } from '../../core/arguments/arrays.js';
import type { PackFloats, SnapshotBytes, VectorLike } from '../../core/arguments/types.js';
import { checkInteger, FINITE } from '../../core/arguments/values.js';
import type { Contact } from '../../kernels/contact/contact.js';
import { lumpedMass } from '../../geometry/meshes/mass.js';
import { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Obstacle, Reaction } from '../../collision/obstacles/types.js';
import type { Pack } from '../../core/pack/types.js';
import { assignVector, exposeArrays } from '../../core/system/live.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy } from '../../core/system/types.js';
import { chooseContactStiffness, contactScalesOf } from './layout/contacts.js';
import { layOut } from './layout/layout.js';
import { checkOptions, KEYS, UP_TO_INFINITY, type SoftBodyOptions } from './options.js';
import { Pins } from './pins.js';
import { setFields } from './layout/records.js';
import { BodySnapshots, LIVE_ARRAYS, type Parts } from './snapshot.js';
import { Stepper } from './implicit/stepper.js';
import { Workspace } from './workspace.js';

/** What {@link SoftBody.step} reports. @public */
export interface SoftBodyStep {
  /** Linear solves, each with a new factor or a kept one. */
  iterations: number;
  /** If false, the state is finite, and the best that the step found. */
  converged: boolean;
  /** At the end of the step. */
  contact: Contact;
}

const NAME = 'SoftBody';

function assemble(pack: Pack, storage: Storage<SoftBodyExports>, options: SoftBodyOptions): Parts {
  const settings = checkOptions(NAME, options);
  const { dim, elements, density, pinned } = settings;
  const tracker = new ObstacleTracker(storage, NAME, options.obstacles, { dim, isOneWay: true });
  const record = storage.bytes(Solid.byteLength + 4 * Vector.count);
  const layout = layOut(storage, record, settings);
  const work = new Workspace(storage, record, layout, dim);
  const position = storage.f32(settings.position);
  const pins = new Pins(storage, layout, position, settings);
  const live = {
    position,
    velocity: storage.f32(settings.velocity),
    force: storage.f32(position.length),
    mass: storage.f32(lumpedMass(pack, { dim, position, elements, density })),
    pinTargets: pins.targets.subarray(0, dim * pinned.length),
    gravity: storage.f32(settings.gravity),
  };
  const scales = contactScalesOf(settings, live.mass);
  setFields(storage, record, {
    [Solid.position]: position.byteOffset,
    [Solid.velocity]: live.velocity.byteOffset,
    [Solid.force]: live.force.byteOffset,
    [Solid.mass]: live.mass.byteOffset,
    [Solid.pinTargets]: pins.targets.byteOffset,
    [Solid.gravity]: live.gravity.byteOffset,
    [Solid.contactScales]: storage.f32(Array.from(layout.order, (vertex) => scales[vertex]))
      .byteOffset,
    [Solid.listedPins]: pinned.length,
  });
  work.setFloat(Solid.size, layout.size);
  work.setFloat(Solid.friction, settings.friction);
  work.setFloat(Solid.pinStiffness, settings.pinStiffness);
  work.setFloat(
    Solid.contactStiffness,
    chooseContactStiffness(settings, layout.stiffness, live.mass),
  );
  const stepper = new Stepper(work, settings);
  return { core: storage.core, settings, live, work, stepper, pins, tracker };
}

/**
 * A Neo-Hookean solid of triangles or tetrahedra, with pins, contact and friction. Each step is
 * implicit, and solved to convergence.
 * @public
 */
export class SoftBody {
  /** m, interleaved. */
  declare readonly position: PackFloats;
  /** m/s, interleaved. */
  declare readonly velocity: PackFloats;
  /** N, interleaved: an outside force on each vertex. It stays until you change it. */
  declare readonly force: PackFloats;
  /**
   * kg, one a vertex. A vertex of mass `Infinity`, or 0 (as when no element uses it), keeps its
   * velocity.
   */
  declare readonly mass: PackFloats;
  /** m, interleaved: one point for each entry of `pinned`, in that order. */
  declare readonly pinTargets: PackFloats;
  /** In 1/s²: the option, or the value that was chosen in its place; at most 1e9. */
  declare readonly contactStiffness: number;
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<SoftBodyExports>;
  private readonly parts: Parts;
  private readonly snapshots: BodySnapshots;

  constructor(pack: Pack, options: SoftBodyOptions) {
    const storage = new Storage(pack, NAME, softBodyCode);
    this.storage = storage;
    this.parts = storage.build(() => assemble(pack, storage, options));
    this.snapshots = new BodySnapshots(this.parts);
    const { position, velocity, force, mass, pinTargets } = this.parts.live;
    exposeArrays(this, NAME, { position, velocity, force, mass, pinTargets });
    seal(this, NAME, KEYS, { contactStiffness: this.parts.work.float(Solid.contactStiffness) });
  }

  /** m/s². It may be assigned or written to between steps. */
  get gravity(): PackFloats {
    return this.parts.live.gravity;
  }

  set gravity(value: VectorLike) {
    this.storage.open('SoftBody.gravity');
    assignVector(NAME, 'gravity', this.parts.live.gravity, value);
  }

  /** Advances by `dt` seconds. */
  step(dt: number): SoftBodyStep {
    const call = 'SoftBody.step';
    const { work, stepper, pins, tracker } = this.parts;
    const seconds = this.storage.openStep(call, dt);
    let outcome = { iterations: 0, converged: true };
    if (seconds === 0) {
      this.evaluate(call);
    } else {
      stepper.beginStep(seconds);
      this.checkLiveArrays(call);
      tracker.begin(call, seconds, this.parts.live.gravity);
      if (pins.takeTargets()) stepper.beginStep(seconds);
      outcome = stepper.finishStep();
      tracker.end();
    }
    const contact = {
      energy: work.double(Solid.contactEnergy),
      count: work.exports.softBodyCountTouching(work.address),
      maxDepth: work.float(Solid.contactDepth),
    };
    return { iterations: outcome.iterations, converged: outcome.converged, contact };
  }

  /** The potential energy is that of elasticity, gravity, contact and the pins' springs. */
  energy(): Energy {
    const call = 'SoftBody.energy';
    const { work } = this.parts;
    this.storage.open(call);
    this.evaluate(call);
    const stored = work.double(Solid.elasticEnergy) + work.double(Solid.contactEnergy);
    return {
      kinetic: work.double(Solid.kinetic),
      potential: work.double(Solid.potential) + stored,
    };
  }

  /**
   * Holds a vertex where it is. To move it, write its `position`, and it travels there during the
   * next step. A vertex that is in `pinned` follows its entry of `pinTargets` instead.
   */
  pin(index: number): void {
    this.parts.pins.pin(this.checkVertex('SoftBody.pin', index));
  }

  /** Lets a pinned vertex go, with the velocity that it has. */
  unpin(index: number): void {
    this.parts.pins.unpin(this.checkVertex('SoftBody.unpin', index));
  }

  /**
   * What the body pulls a pin with, in N: the mean over the last step, the weight of the pinned
   * vertex included. It is zero for a vertex that was not pinned in that step.
   */
  forceOnPin(index: number): number[] {
    const vertex = this.checkVertex('SoftBody.forceOnPin', index);
    return [...this.parts.work.rowOf(Vector.pinForce, vertex)];
  }

  /** What the body did to one of its obstacles, as the mean over the last step. */
  reactionOn(obstacle: Obstacle): Reaction {
    const call = 'SoftBody.reactionOn';
    this.storage.open(call);
    return this.parts.tracker.reactionOn(call, obstacle);
  }

  /**
   * The whole state. It restores, on any back end, into a body that was built with the same mesh,
   * material and solver options.
   */
  snapshot(): Uint8Array {
    this.storage.open('SoftBody.snapshot');
    return this.snapshots.save();
  }

  /** Goes back to a snapshot. Obstacles are your own objects, so put them back yourself. */
  restore(bytes: SnapshotBytes): void {
    const call = 'SoftBody.restore';
    this.storage.open(call);
    this.snapshots.restore(call, bytes);
  }

  /** Gives the body's memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  private checkVertex(call: string, index: number): number {
    this.storage.open(call);
    return checkInteger(call, 'index', index, 0, this.mass.length - 1);
  }

  /** Finds the energies and contacts of the body as it is. */
  private evaluate(call: string): void {
    const { core, work, stepper, tracker } = this.parts;
    stepper.beginInPlace();
    this.checkLiveArrays(call);
    tracker.loadStill(call);
    stepper.stages.evaluateInPlace(true);
    work.exports.softBodyDismissYielders(work.address);
    core.returnBorrowed();
  }

  /** WASM only tells that a live array holds a wrong value, which is then found and named. */
  private checkLiveArrays(call: string): void {
    const { work, live } = this.parts;
    if (work.word(Solid.isInvalid) === 0) return;
    for (const name of [...LIVE_ARRAYS, 'gravity'] as const)
      checkValues(call, name, live[name], name === 'mass' ? UP_TO_INFINITY : FINITE);
  }
}
