// Chooses a solver for each step, and takes it.
import { Solid } from '../../../build/generated/bindings.js';
import { ImplicitSolver } from './implicit/integrator.js';
import type { Settings, SoftBodySolver } from './options.js';
import type { Workspace } from './workspace.js';

/**
 * An implicit step of a body that moves and touches costs about as much as this many explicit
 * substeps. A body that is squeezed so far that it needs several times more goes over to it too.
 */
const IMPLICIT_COST = 200;
const MOST_STIFFENING = 4;
/**
 * In radians of the elements' own ringing. In a longer implicit substep, f32 loses inertia beside
 * elasticity, and a body of steel its spin. A step is cut into so many parts at most for that.
 */
const MOST_RINGING = 1500;
const MOST_STIFF_PARTS = 64;

export class Stepper {
  readonly implicit: ImplicitSolver;
  /** That of the last step. */
  solver: SoftBodySolver = 'explicit';
  /**
   * The longest stable substep in the rest shape. It keeps the choice the same from step to step.
   */
  private readonly restSubstep: number;
  /** How many the last step took. */
  substeps = 0;

  /** The body must be in its rest shape, and at rest. */
  constructor(
    private readonly work: Workspace,
    private readonly settings: Settings,
    /** In rad/s: that of a typical element. */
    private readonly frequency: number,
  ) {
    this.implicit = new ImplicitSolver(work, settings);
    work.setDouble(Solid.step, 1);
    work.exports.softBodyLoad(work.address);
    work.exports.softBodyCalibrate(work.address);
    this.restSubstep = work.exports.softBodyMeasureSubstep(work.address);
  }

  get converged(): boolean {
    return this.work.word(Solid.hasGivenUp) === 0;
  }

  /**
   * Follows `softBodyLoad` and the loading of the obstacles. Writes the live arrays. In a world,
   * `dt` is a `share` of the step.
   */
  step(dt: number, share: number): void {
    const { work, settings, implicit } = this;
    const { exports, address } = work;
    work.setDouble(Solid.step, dt);
    implicit.clearCounts();
    this.solver = this.solverFor(dt / share);
    const least = Math.ceil(settings.substeps * share);
    this.substeps = 0;
    if (exports.softBodyWake(address) === 0) {
      exports.softBodyReportSleep(address);
    } else {
      const stable = this.solver === 'explicit' ? this.stableSubsteps(dt) : Infinity;
      if (stable > MOST_STIFFENING * IMPLICIT_COST) this.solver = settings.solver ?? 'implicit';
      if (this.solver === 'explicit') this.stepExplicitly(dt, Math.max(stable, least));
      else this.stepImplicitly(dt, least);
      implicit.noteContactEnergy();
    }
    if (!implicit.converged) work.setWord(Solid.hasGivenUp, 1);
    exports.softBodyClose(address, this.solver === 'implicit' ? 1 : 0);
  }

  /** In place of `step`, for a world: an explicit one that `advanceTo` takes in parts. */
  openSpan(dt: number): void {
    const { work, settings, implicit } = this;
    const { exports, address } = work;
    work.setDouble(Solid.step, dt);
    implicit.clearCounts();
    this.solver = 'explicit';
    exports.softBodyWake(address);
    exports.softBodyWakeAll(address);
    exports.softBodyLaunch(address, dt / Math.max(this.stableSubsteps(dt), settings.substeps));
  }

  /** Takes an explicit step on to a time within it. */
  advanceTo(until: number): void {
    const { work } = this;
    do work.exports.softBodyAdvance(work.address, until);
    while (work.growSearch());
  }

  closeSpan(): void {
    const { exports, address } = this.work;
    exports.softBodyLand(address);
    this.implicit.noteContactEnergy();
    exports.softBodyClose(address, 0);
  }

  /** The one that a step takes, unless the body is far out of shape. */
  solverFor(dt: number): SoftBodySolver {
    return (
      this.settings.solver ?? (dt <= IMPLICIT_COST * this.restSubstep ? 'explicit' : 'implicit')
    );
  }

  private stepExplicitly(dt: number, substeps: number): void {
    const { work } = this;
    work.exports.softBodyLaunch(work.address, dt / substeps);
    this.advanceTo(dt);
    work.exports.softBodyLand(work.address);
    this.substeps = work.word(Solid.substeps);
  }

  private stepImplicitly(dt: number, least: number): void {
    const { work, settings } = this;
    const stiff = Math.min(Math.ceil((this.frequency * dt) / MOST_RINGING), MOST_STIFF_PARTS);
    this.substeps = Math.max(settings.order === 1 ? 1 : stiff, least);
    work.exports.softBodyWakeAll(work.address);
    this.implicit.step(dt, this.substeps);
  }

  /** Infinity for a state that has overflowed. */
  private stableSubsteps(dt: number): number {
    const { exports, address } = this.work;
    const longest = exports.softBodyMeasureSubstep(address);
    return longest > 0 ? Math.ceil(dt / longest) : Infinity;
  }
}
