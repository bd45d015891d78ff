// Takes a step as a series of stages, each of them a backward Euler solve. The second-order step is
// Alexander's L-stable Runge-Kutta method, whose two stages have the same matrix.
import { Solid, Vector } from '../../../../build/generated/bindings.js';
import { History } from './kept-factor.js';
import { ENERGY_NOISE, TOLERANCE } from './minimise.js';
import type { Settings } from '../options.js';
import { StageSolver } from './stage.js';
import type { Workspace } from '../workspace.js';

/** 1 − √½: each stage's share of a second-order substep. */
const GAMMA = 0.2928932188134524;
/** A substep may gain this share of what its changes of velocity come to, as its own error. */
const ALLOWED_GAIN = 0.004;
/** The error of a solve, in tolerances. */
const SOLVE_NOISE = 10;
/** The rounding error of the elastic energy, as a share of the terms in it. */
const ELASTIC_NOISE = 1e-7;
/** If sound crosses the body this often in a substep, what it stores is lost in rounding. */
const RIGID_CROSSINGS = 30;

export interface Outcome {
  iterations: number;
  converged: boolean;
}

export class Stepper {
  readonly stages: StageSolver;
  /** The contact energy after the last second-order step, in J. Snapshots hold it. */
  contactEnergy = 0;
  private readonly damping: number;
  private readonly substeps: number;
  private readonly order: number;
  private dt = 0;
  private outcome: Outcome = { iterations: 0, converged: true };

  constructor(
    private readonly work: Workspace,
    settings: Settings,
  ) {
    this.stages = new StageSolver(work, settings);
    ({ damping: this.damping, substeps: this.substeps, order: this.order } = settings);
  }

  /** Reads the live arrays, for a look at the body as it is. */
  beginInPlace(): void {
    this.dt = 0;
    this.begin(0, 0, 1, 0);
    this.work.setFloat(Solid.viscosity, 0);
  }

  /** Reads the live arrays for the first stage of a step. Nothing lasting is written. */
  beginStep(dt: number): void {
    this.dt = dt;
    const length = (this.order === 2 ? GAMMA : 1) * (dt / this.substeps);
    this.begin(0, this.order === 2 ? length : this.endOf(0), length, 0);
  }

  /** Follows `beginStep`. */
  finishStep(): Outcome {
    const { work } = this;
    this.outcome = { iterations: 0, converged: true };
    work.clear(Vector.pinForce);
    let stored = this.order === 2 || this.substeps > 1 ? this.storedAtStart() : 0;
    // An obstacle with a mass changes its velocity at the start of each step. A body that kept its
    // bounce would rattle against it.
    const isCoupled = work.word(Solid.yielderCount) > 0;
    work.exports.softBodyDismissYielders(work.address);
    work.setWord(Solid.isSecondOrder, this.order === 2 && !isCoupled ? 1 : 0);
    if (isCoupled) {
      this.takeBackwardEuler(0, this.dt, this.dt);
    } else {
      for (let substep = 0; substep < this.substeps; substep++) {
        if (this.order === 2) stored = this.takeSecondOrder(substep, stored);
        else this.takeFirstOrder(substep);
      }
    }
    if (this.order === 2) this.contactEnergy = Math.fround(work.double(Solid.contactEnergy)) || 0;
    work.exports.softBodyReportYields(work.address);
    work.exports.softBodyDismissYielders(work.address);
    return this.outcome;
  }

  private endOf(substep: number): number {
    return substep + 1 === this.substeps ? this.dt : (this.dt * (substep + 1)) / this.substeps;
  }

  private takeFirstOrder(substep: number): void {
    const length = this.dt / this.substeps;
    if (substep > 0) this.begin(this.endOf(substep - 1), this.endOf(substep), length, 0);
    this.solve();
    this.end(length);
  }

  private takeBackwardEuler(from: number, to: number, length: number): void {
    this.begin(from, to, length, 0);
    this.solve();
    this.end(length);
  }

  /** `stored` is the energy in elasticity and contact, which it returns as it leaves it. */
  private takeSecondOrder(substep: number, stored: number): number {
    const { work } = this;
    const whole = this.dt / this.substeps;
    const length = GAMMA * whole;
    const lead = whole - 2 * length;
    const start = this.endOf(substep - 1);
    const ledger = { gain: -stored, jolt: 0 };
    if (substep > 0) this.begin(start, start + length, length, 0);
    this.solve();
    this.audit(ledger, length + lead);
    this.end(length);
    work.exports.softBodyBookSpin(work.address, 1);

    this.begin(start + length, this.endOf(substep), length, lead);
    const { converged } = this.outcome;
    const isSolved = this.solve();
    this.audit(ledger, length);
    const noise =
      SOLVE_NOISE * TOLERANCE * work.layout.size * work.double(Solid.totalLoad) +
      ENERGY_NOISE * stored +
      (this.isRigid() ? 0 : ELASTIC_NOISE * work.double(Solid.elasticMagnitude));
    const allowance = ALLOWED_GAIN * ledger.jolt + noise - (ledger.gain + this.storedEnergy());
    if (isSolved && allowance >= 0) {
      this.react(lead);
      this.end(length);
      work.exports.softBodyBookSpin(work.address, 0);
      work.exports.softBodyRestoreSpin(work.address, allowance);
    } else {
      // The second stage carries the first one's forces on. After a blow that was over within the
      // first, that would throw the body back faster than it came, so backward Euler finishes.
      this.outcome.converged = converged;
      this.takeBackwardEuler(start + length, this.endOf(substep), length + lead);
    }
    return this.storedEnergy();
  }

  private storedEnergy(): number {
    const { work } = this;
    const elastic = this.isRigid() ? 0 : work.double(Solid.elasticEnergy);
    return elastic + work.double(Solid.contactEnergy);
  }

  private isRigid(): boolean {
    const { waveSpeed, size } = this.work.layout;
    return (waveSpeed * this.dt) / this.substeps > RIGID_CROSSINGS * size;
  }

  /**
   * The body's contacts with itself are not searched for: the last step's energy stands for them.
   */
  private storedAtStart(): number {
    const { work } = this;
    const time = work.double(Solid.time);
    work.setDouble(Solid.time, 0);
    this.stages.evaluateInPlace(false);
    work.setDouble(Solid.time, time);
    return this.storedEnergy() + Math.max(0, this.contactEnergy - work.double(Solid.contactEnergy));
  }

  /** Books a solved stage, whose forces stand for `seconds` of the substep. */
  private audit(ledger: { gain: number; jolt: number }, seconds: number): void {
    const { work } = this;
    work.exports.softBodyAudit(work.address);
    const supplied = work.double(Solid.outsideWork) + seconds * work.double(Solid.outsidePower);
    ledger.gain += work.double(Solid.kineticGain) - supplied;
    ledger.jolt += work.double(Solid.jolt);
  }

  /** Begins a stage from one time within the step to another. See `Solid.dt`. */
  private begin(from: number, to: number, length: number, lead: number): void {
    const { work } = this;
    work.setDouble(Solid.dt, length);
    work.setDouble(Solid.lead, lead);
    work.setDouble(Solid.time, to);
    work.setDouble(Solid.pinShare, to === this.dt ? 1 : (to - from) / (this.dt - from));
    work.setFloat(Solid.viscosity, this.damping / length);
    work.exports.softBodyBegin(work.address, this.dt === 0 ? 1 : 0);
  }

  private solve(): boolean {
    const { work, stages, outcome } = this;
    if (this.damping > 0) work.exports.softBodyRememberStrains(work.address);
    const isConverged = stages.solve();
    outcome.iterations += stages.factor.history[History.iterations];
    outcome.converged &&= isConverged;
    return isConverged;
  }

  private end(seconds: number): void {
    this.work.exports.softBodyEnd(this.work.address);
    this.react(seconds);
  }

  private react(seconds: number): void {
    this.work.exports.softBodyReact(this.work.address, seconds, seconds / this.dt);
  }
}
