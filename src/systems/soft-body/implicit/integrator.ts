// Takes a step as a series of stages, each of them a backward Euler solve. The second-order step is
// Alexander's L-stable Runge-Kutta method, whose two stages have the same matrix.
import { Solid, Vector } from '../../../../build/generated/bindings.js';
import { Count } from './kept-factor.js';
import { ENERGY_NOISE, TOLERANCE } from './minimise.js';
import type { Settings } from '../options.js';
import { StageSolver } from './stage.js';
import type { Workspace } from '../workspace.js';

/** 1 − √½: each stage's share of a second-order substep. */
const GAMMA = 0.2928932188134524;
/** A substep may gain this share of what its changes of velocity come to, as its own error. */
const ALLOWED_GAIN = 0.004;
/**
 * If an obstacle takes more of a blow than this, beside the body, backward Euler finishes. The
 * second stage would throw it back, and its own engine, which answers a step late, keep it
 * rattling.
 */
const MOST_OBSTACLE_JOLT = 0.1;
/** The error of a solve, in tolerances. */
const SOLVE_NOISE = 10;
/** The rounding error of the elastic energy, as a share of the terms in it. */
const ELASTIC_NOISE = 1e-7;
/** If sound crosses the body this often in a substep, what it stores is lost in rounding. */
const RIGID_CROSSINGS = 30;

export class ImplicitSolver {
  readonly stages: StageSolver;
  /** The contact energy after the last step, in J. Snapshots hold it. */
  contactEnergy = 0;
  /** Of the last step. */
  iterations = 0;
  converged = true;
  private readonly damping: number;
  private readonly order: number;
  private dt = 0;
  private substeps = 1;
  /** The energy in elasticity and contact after the last substep. */
  private stored = 0;

  constructor(
    private readonly work: Workspace,
    settings: Settings,
  ) {
    this.stages = new StageSolver(work, settings);
    ({ damping: this.damping, order: this.order } = settings);
    work.setWord(Solid.isSecondOrder, this.order === 2 ? 1 : 0);
  }

  /** Follows `softBodyLoad`. */
  findElasticEnergy(): void {
    this.standStill();
    this.work.exports.softBodyEvaluateSmooth(this.work.address);
  }

  /** The same, with the contacts of the body as it is. */
  look(): void {
    this.standStill();
    this.stages.look();
    this.work.exports.softBodyDismissYielders(this.work.address);
  }

  clearCounts(): void {
    this.iterations = 0;
    this.converged = true;
  }

  step(dt: number, substeps: number): void {
    this.dt = dt;
    this.substeps = substeps;
    for (let substep = 0; substep < substeps; substep++) {
      const start = this.endOf(substep - 1);
      if (this.order === 2) this.takeSecondOrder(start, this.endOf(substep));
      else this.takeBackwardEuler(start, this.endOf(substep), dt / substeps);
    }
    this.work.exports.softBodyDismissYielders(this.work.address);
  }

  /** After a step of either solver. */
  noteContactEnergy(): void {
    const energy = Math.fround(this.work.double(Solid.contactEnergy));
    this.contactEnergy = Number.isFinite(energy) ? energy : 0;
  }

  private standStill(): void {
    const { work } = this;
    work.setDouble(Solid.step, (this.dt = 0));
    this.begin(0, 0, 1, 0);
    work.setFloat(Solid.viscosity, 0);
    work.clear(Vector.move);
  }

  private endOf(substep: number): number {
    return substep + 1 === this.substeps ? this.dt : (this.dt * (substep + 1)) / this.substeps;
  }

  private takeBackwardEuler(from: number, to: number, length: number): void {
    this.begin(from, to, length, 0);
    this.solve();
    this.end(length);
  }

  private takeSecondOrder(start: number, end: number): void {
    const { work } = this;
    const whole = this.dt / this.substeps;
    const length = GAMMA * whole;
    const lead = whole - 2 * length;
    this.begin(start, start + length, length, 0);
    const stored = start === 0 ? this.storedAtStart() : this.stored;
    const ledger = { gain: -stored, jolt: 0 };
    this.solve();
    this.audit(ledger, length + lead);
    this.end(length);
    if (work.double(Solid.obstacleJolt) > MOST_OBSTACLE_JOLT * ledger.jolt) {
      this.takeBackwardEuler(start + length, end, length + lead);
      this.stored = this.storedEnergy();
      return;
    }
    work.exports.softBodyBookSpin(work.address, 1);

    this.begin(start + length, end, length, lead);
    const { converged } = this;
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
      this.converged = converged;
      work.exports.softBodyAbandon(work.address);
      this.takeBackwardEuler(start + length, end, length + lead);
    }
    this.stored = this.storedEnergy();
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

  /** Follows `begin`. The last step's contact energy stands for this one's. */
  private storedAtStart(): number {
    const { work } = this;
    work.exports.softBodyEvaluateSmooth(work.address);
    work.setDouble(Solid.contactEnergy, this.contactEnergy);
    return this.storedEnergy();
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
    work.exports.softBodyBegin(work.address);
  }

  private solve(): boolean {
    const { work, stages } = this;
    if (this.damping > 0) work.exports.softBodyRememberStrains(work.address);
    const isConverged = stages.solve();
    this.iterations += stages.factor.counts[Count.iterations];
    this.converged &&= isConverged;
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
