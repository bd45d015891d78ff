import { Solid, Surface, Vector, type SoftBodyExports } from '../../../build/generated/bindings.js';
import { softBodyCode } from '../../../build/generated/code.js';
import { checkValues } from '../../core/arguments/arrays.js';
import type { PackFloats, SnapshotBytes, VectorLike } from '../../core/arguments/types.js';
import { checkInteger, FINITE } from '../../core/arguments/values.js';
import type { Contact } from '../../kernels/contact/contact.js';
import { lumpedMass } from '../../geometry/meshes/mass.js';
import { checkAlone, MEMBERS, type Member } from '../../collision/members/member.js';
import { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Obstacle, Reaction } from '../../collision/obstacles/types.js';
import type { Pack } from '../../core/pack/types.js';
import { setFields } from '../../core/system/fields.js';
import { History } from '../../core/system/history.js';
import { assignVector, exposeArrays } from '../../core/system/live.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, Interpolated } from '../../core/system/types.js';
import { chooseContactStiffness, contactScalesOf } from './layout/contacts.js';
import { layOut } from './layout/layout.js';
import { describeBody, spanOf } from './member.js';
import {
  checkOptions,
  KEYS,
  UP_TO_INFINITY,
  type SoftBodyOptions,
  type SoftBodySolver,
} from './options.js';
import { Pins } from './pins.js';
import { BodySnapshots, LIVE_ARRAYS, type Parts } from './snapshot.js';
import { Stepper } from './stepper.js';
import { Workspace } from './workspace.js';

/** What {@link SoftBody.step} reports. @public */
export interface SoftBodyStep {
  /** The one that took the step. */
  solver: SoftBodySolver;
  /** How many parts it was taken in; 0 if all of the body slept. */
  substeps: number;
  /** The implicit solver's linear solves, each with a new factor or a kept one. */
  iterations: number;
  /**
   * False if time was dropped or a solve given up. The state is then finite, and the best found.
   */
  converged: boolean;
  /** At the end of the step. */
  contact: Contact;
}

const NAME = 'SoftBody';
/** An obstacle that was given its weight a step early would bounce on a springy body for ever. */
const STEERING = { catchUp: 0.5, lead: 0.7, weight: 0 };

function assemble(pack: Pack, storage: Storage<SoftBodyExports>, options: SoftBodyOptions): Parts {
  const settings = checkOptions(NAME, options);
  const { dim, elements, density, pinned } = settings;
  const tracker = new ObstacleTracker(storage, NAME, options.obstacles, {
    dim,
    steering: STEERING,
  });
  const record = storage.bytes(Solid.byteLength + 4 * Vector.count);
  const layout = layOut(storage, record, settings);
  const work = new Workspace(storage, record, layout, dim);
  const position = storage.f32(settings.position);
  const pins = new Pins(storage, layout, position, settings);
  const live = {
    position,
    velocity: storage.f32(position.length),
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
    [Solid.isCompliant]: settings.contactStiffness === undefined ? 0 : 1,
    [Solid.maySleep]: settings.sleep ? 1 : 0,
  });
  work.setFloat(Solid.size, layout.size);
  work.setFloat(Solid.damping, settings.damping);
  work.setFloat(Solid.pinStiffness, settings.pinStiffness);
  const squaredFrequency = layout.stiffness / live.mass.reduce((sum, each) => sum + each, 0) || 0;
  work.setFloat(Solid.contactStiffness, chooseContactStiffness(settings, squaredFrequency));
  const stepper = new Stepper(work, settings, Math.sqrt(squaredFrequency));
  live.velocity.set(settings.velocity);
  const history = new History(storage, live.mass.length, { position });
  return { core: storage.core, settings, live, work, stepper, pins, tracker, history };
}

/**
 * A Neo-Hookean solid of triangles or tetrahedra, with pins, contact and friction. It is stable at
 * any `dt`.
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
  private readonly member: Member;

  constructor(pack: Pack, options: SoftBodyOptions) {
    const storage = new Storage(pack, NAME, softBodyCode);
    this.storage = storage;
    this.parts = storage.build(() => assemble(pack, storage, options));
    this.snapshots = new BodySnapshots(this.parts);
    this.member = {
      ...describeBody(storage, this.parts),
      check: (call) => this.load(call),
      advance: (call, { seconds, share }) => this.advance(call, seconds, share),
      span: spanOf(
        this.parts,
        (call, dt) => this.open(call, dt),
        () => this.close(),
      ),
    };
    MEMBERS.set(this, this.member);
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
    const { work, stepper } = this.parts;
    const seconds = this.storage.openStep(call, dt);
    checkAlone(call, this.member);
    if (seconds === 0) this.look(call);
    else this.advance(call, seconds, 1);
    const contact = {
      energy: work.double(Solid.contactEnergy),
      count: work.word(Solid.touchingVertices),
      maxDepth: work.float(Solid.contactDepth),
    };
    if (seconds === 0)
      return { solver: stepper.solverFor(0), substeps: 0, iterations: 0, converged: true, contact };
    const { solver, substeps, converged, implicit } = stepper;
    return { solver, substeps, iterations: implicit.iterations, converged, contact };
  }

  /** Whether a vertex's piece is asleep. Whatever could move it wakes it, in the next step. */
  isResting(index: number): boolean {
    const { layout, words } = this.parts.work;
    const vertex = this.checkVertex('SoftBody.isResting', index);
    return (
      this.member.isAsleep ||
      words[(layout.pieceOf[layout.rank[vertex]] + Surface.isAsleep) >> 2] > 0
    );
  }

  /**
   * Fills `position` with the state between the last two steps: the earlier at an `alpha` of 0, and
   * the present one at 1.
   */
  interpolate(alpha: number, out: Interpolated): void {
    const call = 'SoftBody.interpolate';
    this.storage.open(call);
    this.parts.history.interpolate(call, alpha, out, this.mass.length);
  }

  /** The potential energy is that of elasticity, gravity, contact and the pins' springs. */
  energy(): Energy {
    const call = 'SoftBody.energy';
    const { work, settings, stepper } = this.parts;
    this.storage.open(call);
    // Contact that is as good as rigid stores what the last step left in it, whatever overlaps now.
    const isRigid = settings.contactStiffness === undefined;
    if (isRigid) {
      this.load(call);
      stepper.implicit.findElasticEnergy();
    } else {
      this.look(call);
    }
    work.exports.softBodySumEnergies(work.address);
    const inContact = isRigid ? stepper.implicit.contactEnergy : work.double(Solid.contactEnergy);
    const stored = work.double(Solid.elasticEnergy) + inContact;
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

  /** Returns whether it converged. In a world, `dt` is a `share` of the step. */
  private advance(call: string, dt: number, share: number): boolean {
    this.open(call, dt);
    this.parts.stepper.step(dt, share);
    return this.close();
  }

  /** Reads the live arrays and the obstacles. */
  private open(call: string, dt: number): void {
    const { work, pins, tracker, live } = this.parts;
    this.load(call);
    tracker.begin(call, dt, live.gravity);
    // Nothing lasting has been written so far, and nothing is refused from here on.
    if (tracker.isRenumbered) work.layout.search.renumberObstacles(tracker.newPlaces());
    if (pins.takeTargets()) work.exports.softBodyLoad(work.address);
    this.parts.history.begin(live.mass.length);
  }

  private close(): boolean {
    const { stepper, tracker, history } = this.parts;
    tracker.end();
    history.end();
    return stepper.converged;
  }

  /** Finds the elastic energy and the contacts of the body as it is. */
  private look(call: string): void {
    const { core, stepper, tracker } = this.parts;
    this.load(call);
    tracker.loadStill(call);
    stepper.implicit.look();
    core.returnBorrowed();
  }

  /** WASM only tells that a live array holds a wrong value, which is then found and named. */
  private load(call: string): void {
    const { work, live } = this.parts;
    work.exports.softBodyLoad(work.address);
    if (work.word(Solid.isInvalid) === 0) return;
    for (const name of [...LIVE_ARRAYS, 'gravity'] as const)
      checkValues(call, name, live[name], name === 'mass' ? UP_TO_INFINITY : FINITE);
  }
}
