// All that a network is made of, and its step.
import {
  Network,
  NetworkPart,
  type SpringNetworkExports,
} from '../../../build/generated/bindings.js';
import { checkValues } from '../../core/arguments/arrays.js';
import { wrongValue } from '../../core/arguments/errors.js';
import { FINITE, NOT_NEGATIVE, obeys } from '../../core/arguments/values.js';
import { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Obstacle } from '../../collision/obstacles/types.js';
import { History } from '../../core/system/history.js';
import type { Storage } from '../../core/system/storage.js';
import { Cuts } from './cuts.js';
import { writeEdges } from './edges.js';
import { Layout } from './layout.js';
import { findLoads, noLoads, type Loads } from './loads.js';
import { COMPONENT, MOST_SUBSTEPS, type Model } from './options.js';
import { Part } from './part.js';
import { Pins } from './pins.js';
import { SelfCollider } from './self-collision.js';
import { Sleep } from './sleep.js';
import { Surface } from './surface.js';
import { writeTrees } from './trees.js';
import { Watched } from './watched.js';

/** Substeps times the springs and particles: some tens of seconds. */
const MOST_WORK = 2 ** 33;
const MOST_BITS = new Uint32Array(Float32Array.of(COMPONENT.most).buffer)[0];

/**
 * A body that was given its weight a step early would have it twice in each bounce, and on springs
 * would bounce for ever. Without it, one rests a few millimetres deep.
 */
const STEERING = { catchUp: 0.5, lead: 0.7, weight: 0 };
/** `lastPosition` has another meaning in a network's snapshots. */
const HISTORY_PREFIX = 'drawn.';

/** What the user has changed since the last step, as bits. Any wakes every part. */
export const enum News {
  /** Pins or cuts. */
  rearranged = 1,
  /** Anything else that acts on the particles. */
  stirred = 2,
}

const isStuck = ({ governor }: Part): boolean => governor.isStuck;

export class Simulation {
  readonly layout: Layout;
  readonly tracker: ObstacleTracker;
  readonly pins: Pins;
  readonly surface: Surface;
  readonly cuts: Cuts;
  readonly parts: Part[];
  readonly solver: 'verlet' | 'xpbd';
  readonly gravity: Watched;
  readonly wind: Watched;
  readonly history: History;
  readonly collider: SelfCollider | undefined;
  /** Undefined from a step until they are asked for. */
  private knownLoads: Loads | undefined;
  /** When they were last known, which for a part that sleeps they still are. */
  private formerLoads: Loads;
  /** What `refresh` has caught up with, and no step has yet. */
  private news = 0;

  constructor(
    private readonly storage: Storage<SpringNetworkExports>,
    call: string,
    readonly model: Model,
    obstacles: readonly Obstacle[] | undefined,
  ) {
    const { dim } = model;
    this.tracker = new ObstacleTracker(storage, call, obstacles, { dim, steering: STEERING });
    const layout = (this.layout = new Layout(storage, model));
    this.gravity = new Watched(storage, model.gravity);
    this.wind = new Watched(storage, model.wind);
    this.history = new History(storage, model.count, { position: layout.position }, HISTORY_PREFIX);
    this.pins = new Pins(layout);
    this.surface = new Surface(layout);
    this.cuts = new Cuts(layout, this.surface);
    writeEdges(layout, this.surface, model.surfaceContact && dim > 1 && obstacles !== undefined);
    this.parts = layout.partRecords.map((record, index) => {
      const order = layout.order.parts[index];
      const sleep = new Sleep(storage.exports, this.tracker, record, order.particles.length);
      return new Part(layout, order, record, sleep);
    });
    for (const { hasRods, order, record } of this.parts)
      if (hasRods && order.isForest) writeTrees(layout, order, record, this.cuts.treeRods);
    if (model.selfCollision && model.count > 0)
      this.collider = new SelfCollider(layout, this.surface);
    this.knownLoads = this.formerLoads = noLoads(layout);
    this.refresh();
    // No step is known yet, so given substeps are judged at 30 Hz.
    const suitsVerlet = this.parts.every(
      ({ hasRods, pace }) => !hasRods && pace.stable <= (30 * model.substeps || pace.affordable),
    );
    const suited = suitsVerlet ? 'verlet' : 'xpbd';
    this.solver = model.solver === 'auto' ? suited : model.solver;
  }

  get loads(): Loads {
    if (!this.knownLoads) {
      const awake = this.parts.filter(({ sleep }) => !sleep.isAsleep);
      this.loads = findLoads(this.layout, awake, this.formerLoads);
    }
    return this.formerLoads;
  }

  set loads(loads: Loads) {
    this.knownLoads = this.formerLoads = loads;
  }

  /** As the next step will find it. */
  pendingNews(): number {
    const { layout, pins, cuts, gravity, wind } = this;
    const isStirred =
      layout.force.hasChanged ||
      gravity.hasChanged ||
      wind.hasChanged ||
      (this.model.slack !== undefined && layout.pose.hasChanged);
    const isRearranged = pins.hasChanged || cuts.hasChanged;
    return this.news | (isRearranged ? News.rearranged : 0) | (isStirred ? News.stirred : 0);
  }

  /** Ends a restore, whose own changes are no news. */
  resume(news: number): void {
    this.refresh(true);
    for (const watched of [this.layout.force, this.gravity, this.wind]) watched.catchUp();
    this.news = news;
  }

  /** Returns whether it converged. In a world, `dt` is a `share` of the step. */
  step(call: string, dt: number, share = 1): boolean {
    const { layout, history } = this;
    layout.givenSubsteps = Math.ceil(this.model.substeps * share * (1 - 1e-6));
    this.readArrays(call, dt);
    try {
      this.loadObstacles(call, dt);
      this.refresh();
      this.openParts(call, dt);
      this.wakeParts();
      this.pins.setVelocities(dt);
      this.pins.rewind(history.begin(this.model.count), dt);
      this.knownLoads = undefined;
      while (this.attempt(dt)) this.loadObstacles(call, dt);
    } catch (error) {
      this.storage.core.returnBorrowed();
      throw error;
    }
    const isOverstrained = this.closeParts(dt);
    this.tracker.end();
    history.end();
    if (this.news & News.stirred) {
      for (const watched of [layout.force, layout.pose, this.gravity, this.wind]) watched.catchUp();
    }
    this.news = 0;
    this.cuts.breakOverstrained(isOverstrained);
    return !this.collider?.hasOverflowed && !this.parts.some(isStuck);
  }

  /** Refuses a live array with a value out of range, before anything has changed. */
  readArrays(call: string, dt: number): void {
    const { record, position, velocity, force, pose, restLength } = this.layout;
    this.survey(call, 'position', position);
    this.survey(call, 'velocity', velocity);
    if (this.model.slack) this.survey(call, 'pose', pose.live);
    if (restLength.hasChanged) checkValues(call, 'restLength', restLength.live, NOT_NEGATIVE);
    record.setWord(Network.hasForce, this.survey(call, 'force', force.live));
    record.setFloat(Network.dt, dt);
    this.writeVector(call, 'gravity', Network.gravity);
    this.writeVector(call, 'wind', Network.wind);
  }

  private loadObstacles(call: string, dt: number): void {
    this.tracker.begin(call, dt, this.gravity.live);
    this.storage.exports.findChanges();
  }

  /** Catches up with the pins, the cuts and the rest lengths. */
  refresh(isWhole = false): void {
    const { pins, cuts, parts } = this;
    this.news = this.pendingNews();
    const haveLengthsChanged = this.refreshLengths() || isWhole;
    const isPaceStale = pins.refresh() || haveLengthsChanged;
    if (!isPaceStale && !cuts.hasChanged) return;
    for (const part of parts) {
      if (isPaceStale) part.setPace(pins.inverseMass);
      if (haveLengthsChanged) part.markReeling();
      part.markStale();
    }
    cuts.hasChanged = false;
    this.storage.exports.networkFindPaths(this.layout.record.address);
    this.collider?.refresh();
  }

  /** Returns whether any had changed. */
  private refreshLengths(): boolean {
    const { layout, cuts } = this;
    const { restLength } = layout;
    if (!restLength.hasChanged) return false;
    const { live, last } = restLength;
    for (
      let spring = restLength.nextChange(0);
      spring < live.length;
      spring = restLength.nextChange(spring + 1)
    ) {
      last[spring] = live[spring];
      layout.writeSpring(spring, !cuts.flags[spring]);
    }
    this.news |= News.stirred;
    return true;
  }

  private get gravitySize(): number {
    const { live } = this.gravity;
    let squared = 0;
    for (let axis = 0; axis < live.length; axis++) squared += live[axis] * live[axis];
    return Math.sqrt(squared);
  }

  private openParts(call: string, dt: number): void {
    const { model } = this;
    const work = model.count + model.restLength.length;
    const most = Math.min(MOST_SUBSTEPS, Math.floor(MOST_WORK / work));
    for (let index = 0; index < this.parts.length; index++) {
      const part = this.parts[index];
      part.open(dt, this.solver, this.gravitySize, most / dt);
      const substeps = part.substepsAt(part.governor.rate, dt);
      const needed = part.stableSubsteps(dt);
      if (model.solver === 'verlet' && substeps < needed)
        throw wrongValue(call, 'substeps', `at least ${needed} to be stable at this dt`, substeps);
      if (substeps > most)
        throw wrongValue(call, 'dt', `short enough for ${most} substeps, not ${substeps}`, dt);
    }
  }

  private wakeParts(): void {
    const { parts } = this;
    const wakesAll = !this.model.sleep || this.news > 0 || this.tracker.isRenumbered;
    for (let index = 0; index < parts.length; index++) {
      if (wakesAll) parts[index].sleep.wake();
      else parts[index].sleep.review();
    }
  }

  /** Returns whether the step must be tried again. */
  private attempt(dt: number): boolean {
    const { parts } = this;
    let isWanted = false;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (part.sleep.isAsleep) {
        part.sleep.lean();
        continue;
      }
      part.prepare(dt, this.solver, (this.news & News.rearranged) > 0);
      part.sleep.advance(dt);
      if (this.collider?.grow() || part.review()) isWanted = true;
    }
    return isWanted;
  }

  /** Returns whether any spring is past breaking. */
  private closeParts(dt: number): boolean {
    const { parts, model } = this;
    let isOverstrained = false;
    let dozing: Part[] | undefined;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      const { record, sleep, pace } = part;
      if (sleep.isAsleep) continue;
      this.storage.exports.networkSave(record.address);
      part.close(dt);
      if (record.word(NetworkPart.isOverstrained)) isOverstrained = true;
      const mayRest = model.sleep && this.news === 0 && !record.word(NetworkPart.wasMoved);
      if (!mayRest) sleep.wake();
      else if (sleep.close(dt, this.gravitySize, pace.spacing)) (dozing ??= []).push(part);
    }
    if (dozing) this.formerLoads = findLoads(this.layout, dozing, this.formerLoads);
    return isOverstrained;
  }

  private writeVector(call: string, name: 'gravity' | 'wind', field: Network): void {
    checkValues(call, name, this[name].live, FINITE);
    this.storage.core.floats.set(this[name].live, (this.layout.record.address + field) >> 2);
  }

  /** Refuses an array with a value out of range, and tells whether it holds anything but zeros. */
  private survey(call: string, name: string, values: Float32Array): boolean {
    const largest = this.storage.exports.networkLargestBits(values.byteOffset, values.length);
    if (largest <= MOST_BITS) return largest > 0;
    const entry = values.findIndex((value) => !obeys(value, COMPONENT));
    const label = `${name}[${entry}] (particle ${Math.floor(entry / this.model.dim)})`;
    throw wrongValue(call, label, COMPONENT.text, values[entry]);
  }
}
