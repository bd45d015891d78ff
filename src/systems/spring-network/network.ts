import type { SpringNetworkExports } from '../../../build/generated/bindings.js';
import { springNetworkCode } from '../../../build/generated/code.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type {
  PackFloats,
  PackIndices,
  SnapshotBytes,
  VectorLike,
} from '../../core/arguments/types.js';
import { checkInteger } from '../../core/arguments/values.js';
import { checkAlone, MEMBERS, type Member } from '../../collision/members/member.js';
import type { Obstacle, Reaction } from '../../collision/obstacles/types.js';
import type { Pack } from '../../core/pack/types.js';
import { assignVector, exposeArrays } from '../../core/system/live.js';
import type { Snapshots } from '../../core/system/snapshots.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, Interpolated, StepReport } from '../../core/system/types.js';
import { energyOf } from './energy.js';
import { memberOf } from './member.js';
import { KEYS, readOptions, type SpringNetworkOptions } from './options.js';
import { Last, type Part } from './part.js';
import { restore, save, snapshotsOf } from './saving.js';
import { Simulation } from './simulation.js';

/** A step shorter than this, in s, has no square in f32 worth the name, and is skipped. */
const SHORTEST_STEP = 1e-12;

/** Particles joined by springs, dampers and rods: ropes, cloth and nets. @public */
export class SpringNetwork {
  /** m, interleaved. Write to it between steps to move a pin or a particle. */
  declare readonly position: PackFloats;
  /** m/s, interleaved. A pin's is set by each step, from how far the pin was moved. */
  declare readonly velocity: PackFloats;
  /**
   * An outside force on each particle, in N, interleaved. It acts in every step until it is
   * changed.
   */
  declare readonly force: PackFloats;
  /**
   * m, interleaved, and at first the positions. Each particle stays within its `slack` of its place
   * here, which travels there during the next step.
   */
  declare readonly pose: PackFloats;
  /** m, one a spring. A spring that is given another length goes to it during the next step. */
  declare readonly restLength: PackFloats;
  /** The number of particles. */
  declare readonly count: number;
  /** The solver in use. */
  declare readonly solver: 'verlet' | 'xpbd';
  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<SpringNetworkExports>;
  private readonly simulation: Simulation;
  private readonly snapshots: Snapshots;
  private readonly member: Member;
  private readonly report = { converged: true };

  constructor(pack: Pack, options: SpringNetworkOptions) {
    const call = 'SpringNetwork';
    const storage = (this.storage = new Storage(pack, call, springNetworkCode));
    const model = readOptions(call, options);
    const rod = model.stiffness.indexOf(Infinity);
    if (model.solver === 'verlet' && rod >= 0)
      throw wrongValue(call, `stiffness[${rod}]`, "finite unless solver is 'xpbd'", Infinity);
    this.simulation = storage.build(() => new Simulation(storage, call, model, options.obstacles));
    this.snapshots = snapshotsOf(model);
    this.member = memberOf(storage, this.simulation);
    MEMBERS.set(this, this.member);
    const { position, velocity, force, pose, restLength } = this.simulation.layout;
    exposeArrays(this, call, {
      position,
      velocity,
      force: force.live,
      pose: pose.live,
      restLength: restLength.live,
    });
    seal(this, call, KEYS, { count: model.count, solver: this.simulation.solver });
  }

  /** m/s². Assign it, or write to it, between steps. */
  get gravity(): Float32Array {
    return this.simulation.gravity.live;
  }

  set gravity(value: VectorLike) {
    this.storage.open('SpringNetwork.gravity');
    assignVector('SpringNetwork', 'gravity', this.simulation.gravity.live, value);
  }

  /** The air's velocity, in m/s. Assign it, or write to it, between steps. */
  get wind(): Float32Array {
    return this.simulation.wind.live;
  }

  set wind(value: VectorLike) {
    this.storage.open('SpringNetwork.wind');
    assignVector('SpringNetwork', 'wind', this.simulation.wind.live, value);
  }

  /** How many substeps the last step took. Of separate pieces, the one that took most. */
  get substeps(): number {
    return this.largest(Last.substeps);
  }

  /** How far the worst rod was from its length after the last step, as a share of that length. */
  get rodStrain(): number {
    return this.largest(Last.strain);
  }

  /**
   * Whether the last step had too few substeps, given or affordable: a rod was more than 1% from
   * its length, springs were softer than their stiffness, or it struck itself too hard to be sure
   * that nothing crossed.
   */
  get fellShort(): boolean {
    return this.largest(Last.fellShort) > 0;
  }

  /** The springs that `breakStrain` broke in the last step, in ascending order. */
  get broken(): PackIndices {
    return this.simulation.cuts.broken as PackIndices;
  }

  /**
   * The `triangles` that are not torn, for an index buffer. It is a new array whenever they change.
   */
  get triangles(): PackIndices {
    this.storage.open('SpringNetwork.triangles');
    return this.simulation.surface.wholeTriangles() as PackIndices;
  }

  /**
   * Advances by `dt` seconds. It has not converged if an obstacle holds rods far too long, or
   * self-collision found more pairs than it can hold.
   */
  step(dt: number): StepReport {
    const call = 'SpringNetwork.step';
    dt = this.storage.openStep(call, dt);
    checkAlone(call, this.member);
    this.report.converged = dt < SHORTEST_STEP || this.simulation.step(call, dt);
    return this.report;
  }

  /** Fills `position` with the state `alpha` of the way, from 0 to 1, through the last step. */
  interpolate(alpha: number, out: Interpolated): void {
    const call = 'SpringNetwork.interpolate';
    this.storage.open(call);
    this.simulation.history.interpolate(call, alpha, out, this.count);
  }

  /** Whether the last step found a particle asleep, or left it so. */
  isResting(index: number): boolean {
    const { layout, parts } = this.simulation;
    const slot = layout.order.slots[this.checkParticle('SpringNetwork.isResting', index)];
    const holds = ({ order }: Part): boolean => slot < order.firstSlot + order.particles.length;
    return this.member.isAsleep || (parts.find(holds)?.sleep.isAsleep ?? false);
  }

  /** Holds a particle where it is. Move it by writing to `position`. */
  pin(index: number): void {
    this.simulation.pins.set(this.checkParticle('SpringNetwork.pin', index), 1);
  }

  /** Lets a particle go, with its own mass and the velocity that the pin had. */
  unpin(index: number): void {
    this.simulation.pins.set(this.checkParticle('SpringNetwork.unpin', index), 0);
  }

  /**
   * Takes a spring away, and tears the triangles that it is an edge of. Springs keep their indices.
   */
  cut(spring: number): void {
    this.simulation.cuts.set(this.checkSpring('SpringNetwork.cut', spring), true);
  }

  /** Whether a spring has been cut, or has broken. */
  isCut(spring: number): boolean {
    return this.simulation.cuts.flags[this.checkSpring('SpringNetwork.isCut', spring)] > 0;
  }

  /** A spring's mean pull over the last step, in N. It is negative if it pushed. */
  tension(spring: number): number {
    const index = this.checkSpring('SpringNetwork.tension', spring);
    return this.simulation.loads.tension[index];
  }

  /**
   * What the network pulled on a pin with over the last step, in N. It is zero for a free particle.
   */
  forceOnPin(index: number): number[] {
    const particle = this.checkParticle('SpringNetwork.forceOnPin', index);
    const { model, loads } = this.simulation;
    return [...loads.pinForce.subarray(model.dim * particle, model.dim * (particle + 1))];
  }

  /** The mean force and torque that the network put on one of its obstacles in the last step. */
  reactionOn(obstacle: Obstacle): Reaction {
    const call = 'SpringNetwork.reactionOn';
    this.storage.open(call);
    return this.simulation.tracker.reactionOn(call, obstacle);
  }

  /**
   * The potential is that of the springs and of gravity, which is zero at the origin. Pins and rods
   * have none.
   */
  energy(): Energy {
    this.storage.open('SpringNetwork.energy');
    return energyOf(this.simulation);
  }

  /** The whole state, for `restore`. The obstacles themselves are the caller's to save. */
  snapshot(): Uint8Array {
    this.storage.open('SpringNetwork.snapshot');
    return save(this.simulation, this.snapshots);
  }

  /** Returns to a snapshot of a network that was built with the same options, on any back end. */
  restore(bytes: SnapshotBytes): void {
    const call = 'SpringNetwork.restore';
    this.storage.open(call);
    restore(this.simulation, this.snapshots.open(call, bytes));
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  private largest(entry: Last): number {
    return this.simulation.parts.reduce((most, { last }) => Math.max(most, last[entry]), 0);
  }

  private checkParticle(call: string, index: number): number {
    this.storage.open(call);
    return checkInteger(call, 'index', index, 0, this.count - 1);
  }

  private checkSpring(call: string, spring: number): number {
    this.storage.open(call);
    return checkInteger(call, 'spring', spring, 0, this.simulation.cuts.flags.length - 1);
  }
}
