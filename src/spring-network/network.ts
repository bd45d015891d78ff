import {
  ParticleGroup as Group,
  Network,
  type SpringNetworkExports,
} from '../../build/generated/bindings.js';
import { springNetworkCode } from '../../build/generated/code.js';
import { wrongValue } from '../arguments/errors.js';
import { checkInteger, obeys, orDefault } from '../arguments/values.js';
import { loadObstacles } from '../obstacles/table.js';
import type { Obstacle } from '../obstacles/types.js';
import type { Pack } from '../pack/types.js';
import { fingerprintOf, SnapshotReader, SystemKind, writeSnapshot } from '../system/snapshot.js';
import { Storage } from '../system/storage.js';
import type { Energy } from '../system/types.js';
import { Layout } from './layout.js';
import { ObstacleMotion } from './obstacle-motion.js';
import {
  COMPONENT,
  lengthsOf,
  MOST_SUBSTEPS,
  readOptions,
  SOLVERS,
  type Model,
  type SpringNetworkOptions,
} from './options.js';
import { lagOf, type Pace } from './pace.js';
import { Pins } from './pins.js';

/**
 * Substeps times the springs, particles and pairs of particle and obstacle: some tens of seconds.
 */
const MOST_WORK = 2 ** 33;
/** A step shorter than this, in s, has no square in f32 worth the name, and is skipped. */
const SHORTEST_STEP = 1e-12;
/** With `substeps` given, steps shorter than this, in s, make the rods no stiffer. */
const BRIEF_STEP = 1 / 240;

/**
 * Repeating parts of the last projection makes rods (1 + ECHO) / (1 − WARMTH) times as stiff. Slow
 * modes are stable while WARMTH·(2 + ECHO) < 1, and a rod that starts with no length keeps its
 * direction while (1 + ECHO)·(ECHO + WARMTH) < 1.
 */
const WARMTH = 0.4;
const ECHO = 0.3;
/** What a snapshot keeps of the groups. */
const HISTORY = [Group.start, Group.shift, Group.memory];
const MOST_BITS = new Uint32Array(Float32Array.of(COMPONENT.most).buffer)[0];

/** Particles joined by springs, dampers and rods: ropes, cloth and nets. @public */
export class SpringNetwork {
  /** m, interleaved. Write to it between steps to move a pin or a particle. */
  readonly position: Float32Array;
  /** m/s, interleaved. A pin's is set by each step, from how far the pin was moved. */
  readonly velocity: Float32Array;
  /**
   * An outside force on each particle, in N, interleaved. It acts in every step until it is
   * changed.
   */
  readonly force: Float32Array;
  /** The number of particles. */
  readonly count: number;
  /** The solver in use. */
  readonly solver: 'verlet' | 'xpbd';

  private readonly storage: Storage<SpringNetworkExports>;
  private readonly model: Model;
  private readonly layout: Layout;
  private readonly pins: Pins;
  private readonly obstacles: readonly Obstacle[];
  private readonly motion: ObstacleMotion;
  private fingerprint: number | undefined;
  /** The length of the last substep, as a snapshot's section. */
  private readonly lastH = new Float32Array(1);
  private lastDt = 0;
  private lastLag = 0;
  private lastSubsteps = 0;

  constructor(pack: Pack, options: SpringNetworkOptions) {
    const call = 'SpringNetwork';
    const storage = (this.storage = new Storage(pack, call, springNetworkCode));
    const model = (this.model = readOptions(call, options));
    const rod = model.stiffness.indexOf(Infinity);
    if (model.solver === 'verlet' && rod >= 0)
      throw wrongValue(call, `stiffness[${rod}]`, "finite unless solver is 'xpbd'", Infinity);
    this.obstacles = orDefault(options.obstacles, []);
    [this.layout, this.pins, this.motion] = storage.build(() => {
      const obstacleCount = loadObstacles(storage.core, call, this.obstacles, model.dim);
      const layout = new Layout(storage, model);
      return [layout, new Pins(model, layout), new ObstacleMotion(layout, obstacleCount)] as const;
    });
    ({ position: this.position, velocity: this.velocity, force: this.force } = this.layout);
    this.count = model.count;
    const pace = this.pins.refresh();
    // No step is known yet, so given substeps are judged at 30 Hz.
    const suitsVerlet =
      rod < 0 && pace.stable <= (model.substeps ? 30 * model.substeps : pace.affordable);
    this.solver = model.solver === 'auto' ? (suitsVerlet ? 'verlet' : 'xpbd') : model.solver;
  }

  /** How many substeps the last step took. */
  get substeps(): number {
    return this.lastSubsteps;
  }

  /** Advances by `dt` seconds. */
  step(dt: number): void {
    const call = 'SpringNetwork.step';
    const { storage, layout, model } = this;
    const { core } = storage;
    dt = storage.openStep(call, dt);
    if (dt < SHORTEST_STEP) return;
    this.survey(call, 'position');
    this.survey(call, 'velocity');
    const hasForce = this.survey(call, 'force');
    const pace = this.pins.refresh();
    const rate = pace[this.solver];
    // The allowance keeps a dt that f32 has rounded up from costing a substep.
    const substeps = model.substeps || Math.ceil(dt * rate * (1 - 1e-6));
    const needed = Math.floor(dt * pace.stable) + 1;
    if (model.solver === 'verlet' && substeps < needed)
      throw wrongValue(call, 'substeps', `at least ${needed} to be stable at this dt`, substeps);
    const most = Math.min(
      MOST_SUBSTEPS,
      Math.floor(MOST_WORK / (model.count * (1 + this.obstacles.length) + model.restLength.length)),
    );
    if (substeps > most)
      throw wrongValue(call, 'dt', `short enough for ${most} substeps, not ${substeps}`, dt);
    try {
      this.motion.follow(loadObstacles(core, call, this.obstacles, model.dim), dt);
      this.pins.setVelocities(dt);
      this.setMethod(
        pace,
        dt,
        substeps,
        substeps < needed,
        model.substeps ? dt / BRIEF_STEP : (rate * dt) / substeps,
      );
      layout.setWord(Network.hasForce, +hasForce);
      this.storage.exports.networkStep(layout.record);
    } finally {
      core.returnBorrowed();
    }
  }

  /** Holds a particle where it is. Move it by writing to `position`. */
  pin(index: number): void {
    this.setPinned('SpringNetwork.pin', index, 1);
  }

  /** Lets a particle go, with its own mass and the velocity that the pin had. */
  unpin(index: number): void {
    this.setPinned('SpringNetwork.unpin', index, 0);
  }

  /**
   * The potential is that of the springs and of gravity, which is zero at the origin. Pins and rods
   * have none.
   */
  energy(): Energy {
    this.storage.open('SpringNetwork.energy');
    const { exports } = this.storage;
    const { dim, mass, gravity, springs, restLength, stiffness, tensionOnly } = this.model;
    let kinetic = 0;
    let potential = 0;
    this.velocity.forEach((speed, entry) => {
      const particle = Math.floor(entry / dim);
      const moving = mass[particle] < Infinity && !this.pins.flags[particle] ? mass[particle] : 0;
      kinetic += (moving * speed * speed) / 2;
      potential -= moving * gravity[entry % dim] * this.position[entry];
    });
    lengthsOf(this.position, springs, dim).forEach((length, spring) => {
      const stretch = length - restLength[spring];
      if (stiffness[spring] < Infinity && (stretch > 0 || !tensionOnly[spring]))
        potential += exports.networkSpringEnergy(stiffness[spring], stretch);
    });
    return { kinetic, potential };
  }

  /** The whole state, for `restore`. The obstacles themselves are the caller's to save. */
  snapshot(): Uint8Array {
    this.storage.open('SpringNetwork.snapshot');
    const { layout } = this;
    const { dim } = this.model;
    return writeSnapshot(SystemKind.springNetwork, this.identify(), [
      this.position,
      this.velocity,
      this.force,
      ...HISTORY.map((field) => layout.readVectors(field, dim)),
      this.pins.flags,
      this.motion.places,
      this.lastH,
    ]);
  }

  /** Returns to a snapshot of a network that was built with the same options, on any back end. */
  restore(bytes: Uint8Array): void {
    const call = 'SpringNetwork.restore';
    const { layout, pins } = this;
    const { dim, count } = this.model;
    this.storage.open(call);
    const reader = new SnapshotReader(call, bytes, SystemKind.springNetwork, this.identify());
    const [position, velocity, force, ...history] = Array.from({ length: 6 }, () =>
      reader.f32(dim * count),
    );
    const flags = reader.u32(count);
    const places = reader.f32();
    const lastH = reader.f32(1);
    reader.end();
    if (
      flags.some((flag) => flag > 1) ||
      places.length % 4 ||
      lastH[0] < 0 ||
      ![...history, places, lastH].every((section) => section.every(Number.isFinite))
    ) {
      reader.refuse('is damaged: a value is out of range');
    }
    this.position.set(position);
    this.velocity.set(velocity);
    this.force.set(force);
    HISTORY.forEach((field, section) => layout.writeVectors(field, history[section], dim));
    pins.hasChanged ||= flags.some((flag, particle) => flag !== pins.flags[particle]);
    pins.flags.set(flags);
    this.motion.places = places.slice();
    this.lastH.set(lastH);
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  /**
   * `firmness` is under 1 for a substep briefer than usual, which would otherwise turn the error
   * that longer ones left into speed.
   */
  private setMethod(
    pace: Pace,
    dt: number,
    substeps: number,
    projectsSprings: boolean,
    firmness: number,
  ): void {
    const { layout } = this;
    const isVerlet = this.solver === 'verlet' && !projectsSprings;
    // A spring that goes slack could not take back a pull that was repeated for it.
    const repeats = +!(isVerlet || layout.hasTensionOnly);
    const h = Math.fround(dt / substeps);
    const lag = projectsSprings ? 0 : lagOf(pace, isVerlet, h, this.lastH[0] || h, substeps);
    if (dt !== this.lastDt || lag !== this.lastLag) layout.setWord(Network.isStale, 1);
    layout.setWord(Network.hasDampers, layout.hasDampers | +(lag > 0));
    layout.setFloat(Network.lag, (this.lastLag = lag));
    layout.setWord(Network.isVerlet, +isVerlet);
    layout.setWord(Network.projectsSprings, +projectsSprings);
    layout.setWord(Network.substeps, (this.lastSubsteps = substeps));
    layout.setFloat(Network.dt, (this.lastDt = dt));
    layout.setFloat(Network.h, (this.lastH[0] = h));
    layout.setFloat(Network.relaxation, Math.min(1, firmness * firmness));
    layout.setFloat(Network.warmth, repeats * WARMTH);
    layout.setFloat(Network.echo, repeats * ECHO);
  }

  /** Refuses an array with a value out of range, and tells whether it holds anything but zeros. */
  private survey(call: string, name: 'position' | 'velocity' | 'force'): boolean {
    const values = this[name];
    const { dim } = this.model;
    const largest = this.storage.exports.networkLargestBits(
      values.byteOffset,
      4 * this.layout.groupCount * dim,
    );
    if (largest <= MOST_BITS) return largest > 0;
    const entry = values.findIndex((value) => !obeys(value, COMPONENT));
    throw wrongValue(
      call,
      `${name}[${entry}] (particle ${Math.floor(entry / dim)})`,
      COMPONENT.text,
      values[entry],
    );
  }

  private setPinned(call: string, index: number, flag: number): void {
    this.storage.open(call);
    const { pins } = this;
    const particle = checkInteger(call, 'index', index, 0, this.count - 1);
    pins.hasChanged ||= pins.flags[particle] !== flag;
    pins.flags[particle] = flag;
  }

  private identify(): number {
    const {
      dim,
      mass,
      drag,
      radius,
      friction,
      springs,
      restLength,
      stiffness,
      damping,
      tensionOnly,
      gravity,
      solver,
      substeps,
    } = this.model;
    return (this.fingerprint ??= fingerprintOf(
      dim,
      mass,
      drag,
      radius,
      friction,
      springs,
      restLength,
      stiffness,
      damping,
      tensionOnly,
      gravity,
      SOLVERS.indexOf(solver),
      substeps,
    ));
  }
}
