// All that a network is made of, and its step.
import {
  Network,
  NetworkPart,
  type SpringNetworkExports,
} from '../../../build/generated/bindings.js';
import { checkValues } from '../../core/arguments/arrays.js';
import { wrongValue } from '../../core/arguments/errors.js';
import { FINITE, obeys } from '../../core/arguments/values.js';
import { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Obstacle } from '../../collision/obstacles/types.js';
import type { Storage } from '../../core/system/storage.js';
import { Cuts } from './cuts.js';
import { Layout } from './layout.js';
import { findLoads, noLoads, type Loads } from './loads.js';
import { COMPONENT, MOST_SUBSTEPS, type Model } from './options.js';
import { Part } from './part.js';
import { Pins } from './pins.js';
import { SelfCollider } from './self-collision.js';
import { Surface } from './surface.js';
import { writeTrees } from './trees.js';

/** Substeps times the springs and particles: some tens of seconds. */
const MOST_WORK = 2 ** 33;
const MOST_BITS = new Uint32Array(Float32Array.of(COMPONENT.most).buffer)[0];

export class Simulation {
  readonly layout: Layout;
  readonly tracker: ObstacleTracker;
  readonly pins: Pins;
  readonly surface: Surface;
  readonly cuts: Cuts;
  readonly parts: Part[];
  readonly solver: 'verlet' | 'xpbd';
  readonly gravity: Float32Array;
  readonly wind: Float32Array;
  readonly collider: SelfCollider | undefined;
  /** Undefined from a step until they are asked for. */
  private knownLoads: Loads | undefined;

  constructor(
    private readonly storage: Storage<SpringNetworkExports>,
    call: string,
    readonly model: Model,
    obstacles: readonly Obstacle[] | undefined,
  ) {
    const { dim } = model;
    this.tracker = new ObstacleTracker(storage, call, obstacles, { dim });
    const layout = (this.layout = new Layout(storage, model));
    this.gravity = model.gravity.slice();
    this.wind = model.wind.slice();
    this.pins = new Pins(layout);
    this.surface = new Surface(layout);
    this.cuts = new Cuts(layout, this.surface);
    this.parts = layout.order.parts.map(
      (order, index) => new Part(layout, order, layout.partRecords[index]),
    );
    for (const { hasRods, order, record } of this.parts)
      if (hasRods && order.isForest) writeTrees(layout, order, record, this.cuts.treeRods);
    if (model.selfCollision && model.count > 0)
      this.collider = new SelfCollider(layout, this.surface);
    this.knownLoads = noLoads(layout);
    this.refresh();
    // No step is known yet, so given substeps are judged at 30 Hz.
    const suitsVerlet = this.parts.every(
      ({ hasRods, pace }) => !hasRods && pace.stable <= (30 * model.substeps || pace.affordable),
    );
    const suited = suitsVerlet ? 'verlet' : 'xpbd';
    this.solver = model.solver === 'auto' ? suited : model.solver;
  }

  get loads(): Loads {
    return (this.knownLoads ??= findLoads(this.layout, this.parts));
  }

  set loads(loads: Loads) {
    this.knownLoads = loads;
  }

  step(call: string, dt: number): void {
    const { layout, parts } = this;
    const { core, exports } = this.storage;
    this.survey(call, 'position');
    this.survey(call, 'velocity');
    layout.record.setWord(Network.hasForce, this.survey(call, 'force'));
    layout.record.setFloat(Network.dt, dt);
    this.writeVector(call, 'gravity', Network.gravity);
    this.writeVector(call, 'wind', Network.wind);
    try {
      this.tracker.begin(call, dt, this.gravity);
      this.refresh();
      this.openParts(call, dt);
      this.pins.setVelocities(dt);
      this.knownLoads = undefined;
      while (this.attempt(dt)) this.tracker.begin(call, dt, this.gravity);
    } catch (error) {
      core.returnBorrowed();
      throw error;
    }
    let isOverstrained = false;
    for (let index = 0; index < parts.length; index++) {
      exports.networkSave(parts[index].record.address);
      parts[index].close(dt);
      if (parts[index].record.word(NetworkPart.isOverstrained)) isOverstrained = true;
    }
    this.tracker.end();
    this.cuts.breakOverstrained(isOverstrained);
  }

  /** Catches up with the pins and the cuts. */
  private refresh(): void {
    const { pins, cuts, parts } = this;
    const havePinsChanged = pins.refresh();
    if (!havePinsChanged && !cuts.hasChanged) return;
    if (havePinsChanged) for (const part of parts) part.setPace(pins.inverseMass);
    for (const part of parts) part.markStale();
    cuts.hasChanged = false;
    this.storage.exports.networkFindPaths(this.layout.record.address);
    this.collider?.refresh();
  }

  private openParts(call: string, dt: number): void {
    const { model, gravity } = this;
    const work = model.count + model.restLength.length;
    const most = Math.min(MOST_SUBSTEPS, Math.floor(MOST_WORK / work));
    let squared = 0;
    for (let axis = 0; axis < gravity.length; axis++) squared += gravity[axis] * gravity[axis];
    for (let index = 0; index < this.parts.length; index++) {
      const part = this.parts[index];
      part.open(dt, this.solver, Math.sqrt(squared), most / dt);
      const substeps = part.substepsAt(part.governor.rate, dt);
      const needed = part.stableSubsteps(dt);
      if (model.solver === 'verlet' && substeps < needed)
        throw wrongValue(call, 'substeps', `at least ${needed} to be stable at this dt`, substeps);
      if (substeps > most)
        throw wrongValue(call, 'dt', `short enough for ${most} substeps, not ${substeps}`, dt);
    }
  }

  /** Returns whether the step must be tried again. */
  private attempt(dt: number): boolean {
    const { parts } = this;
    for (let index = 0; index < parts.length; index++) {
      parts[index].prepare(dt, this.solver);
      this.storage.exports.networkAdvance(parts[index].record.address);
    }
    if (this.collider?.grow()) return true;
    let isWanted = false;
    for (let index = 0; index < parts.length; index++) if (parts[index].review()) isWanted = true;
    return isWanted;
  }

  private writeVector(call: string, name: 'gravity' | 'wind', field: Network): void {
    checkValues(call, name, this[name], FINITE);
    this.storage.core.floats.set(this[name], (this.layout.record.address + field) >> 2);
  }

  /** Refuses an array with a value out of range, and tells whether it holds anything but zeros. */
  private survey(call: string, name: 'position' | 'velocity' | 'force'): boolean {
    const values = this.layout[name];
    const largest = this.storage.exports.networkLargestBits(values.byteOffset, values.length);
    if (largest <= MOST_BITS) return largest > 0;
    const entry = values.findIndex((value) => !obeys(value, COMPONENT));
    const label = `${name}[${entry}] (particle ${Math.floor(entry / this.model.dim)})`;
    throw wrongValue(call, label, COMPONENT.text, values[entry]);
  }
}
