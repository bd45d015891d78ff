// Decides when the preconditioner gets a new factor, and when a few terms in its border will do.
import { Border, Solid, Vector } from '../../../../build/generated/bindings.js';
import type { Fields } from '../../../core/system/fields.js';
import type { Workspace } from '../workspace.js';

/** Counts that last from stage to stage. Snapshots hold them. */
export const enum Count {
  /** 1 + the remedy that the kept factor was made with, or 0 without one. */
  factor,
  /** Contacts in the kept factor. */
  contacts,
  /** The fewest iterations that a stage has taken with it, or 0. */
  fewest,
  /** Iterations beyond that, and the cost of the borders, summed over its stages. */
  excess,
  /** Those of the last stage. */
  iterations,
  length,
}

export const LAST_REMEDY = 7;
/**
 * A change of strain stiffens the factor at first order, where a turn does at second. This much of
 * that is counted.
 */
const STRAIN_SHARE = 0.03;

/** As a share of the body's size. */
const LEAST_DEPARTURE = 0.03;

export class KeptFactor {
  readonly counts = new Uint32Array(Count.length);
  /** Whether the last `prepare` made a new factor, and whether it changed anything at all. */
  isNew = false;
  hasChanged = false;
  /** Terms of the contacts' Hessian that the preconditioner lacks. */
  unmatched = 0;
  /** What this stage's border has cost, in iterations. */
  private borderCost = 0;
  private readonly border: Fields<Border>;

  constructor(
    private readonly work: Workspace,
    private readonly canTouch: boolean,
  ) {
    this.border = work.linked(Solid.border);
  }

  /** Whether it was made for other masses, pins or another `dt`, or there is none. */
  isOutdated(): boolean {
    return this.work.word(Solid.isOutdated) > 0 || this.counts[Count.factor] === 0;
  }

  /** A new factor is due once the iterations that it might have saved would have paid for it. */
  isDue(): boolean {
    return this.isOutdated() || this.counts[Count.excess] >= this.work.layout.factorCost;
  }

  /** Whether the shape has changed enough for a new factor to be a better one. */
  hasDeparted(): boolean {
    const { exports, address, layout } = this.work;
    return exports.softBodyDeparture(address) > LEAST_DEPARTURE * layout.size;
  }

  /** Turns the factor with the pieces, to the point last evaluated, and empties its border. */
  align(): void {
    const { exports, address } = this.work;
    exports.softBodyFindTurns(address, 1);
    if (this.canTouch) exports.softBodyClearBorder(address);
  }

  /**
   * Makes the preconditioner fit the point last evaluated. False if no remedy helps, as after an
   * overflow.
   */
  prepare(isStale: boolean): boolean {
    const { exports, address, layout } = this.work;
    this.isNew = this.hasChanged = false;
    if (!this.canTouch) return !isStale || this.refresh();
    if (!isStale) {
      exports.softBodyFindContactBlocks(address, 0);
      const changes = exports.softBodyListChanges(address);
      if (changes * layout.termCost <= layout.factorCost) {
        const terms = this.border.word(Border.count);
        this.unmatched = exports.softBodyMakeChanges(address);
        this.hasChanged = this.border.word(Border.count) !== terms;
        this.borderCost += Math.max(changes - this.unmatched, 0) * layout.termCost;
        if (this.unmatched === 0 || layout.isCoarse) return true;
      }
    }
    if (!this.refresh()) return false;
    exports.softBodyFindContactBlocks(address, 0);
    exports.softBodyClearBorder(address);
    exports.softBodyListChanges(address);
    this.unmatched = exports.softBodyMakeChanges(address);
    return true;
  }

  /**
   * The scale of the factor's false stiffness, against inertia. It resists the turning of a part
   * that has bent since it was made, and with a strong remedy any turning at all, where really only
   * inertia does.
   */
  overstiffness(): number {
    const { work } = this;
    const { size, waveSpeed } = work.layout;
    const hasStrongRemedy = this.counts[Count.factor] > 2;
    const turn = hasStrongRemedy ? 1 : work.exports.softBodyDeparture(work.address) / size;
    const ratio = (waveSpeed * work.double(Solid.dt)) / size;
    return ratio * ratio * turn * (turn + STRAIN_SHARE) || 0;
  }

  /** Books the stage's iterations against the factor. */
  endStage(): void {
    const { counts } = this;
    const iterations = counts[Count.iterations];
    counts[Count.fewest] = Math.min(counts[Count.fewest] || iterations, iterations);
    counts[Count.excess] += iterations - counts[Count.fewest] + Math.round(this.borderCost);
    this.borderCost = 0;
  }

  /** Makes the factor again from the kept vectors, as after a restore. */
  rebuild(): void {
    const { exports, address } = this.work;
    const remedy = this.counts[Count.factor] - 1;
    if (remedy >= 0 && !exports.softBodyFactor(address, remedy)) this.counts.fill(0);
  }

  private refresh(): boolean {
    const { work, counts } = this;
    this.isNew = this.hasChanged = true;
    this.borderCost = 0;
    counts.fill(0, 0, Count.iterations);
    work.copy(Vector.keptShape, Vector.shape);
    work.copy(Vector.keptWeight, Vector.weight);
    work.setFloat(Solid.keptViscosity, work.float(Solid.viscosity));
    work.exports.softBodyFindTurns(work.address, 0);
    for (let remedy = 0; remedy <= LAST_REMEDY; remedy++) {
      if (this.canTouch) work.exports.softBodyFindContactBlocks(work.address, remedy === 0 ? 1 : 0);
      work.copy(Vector.keptContact, Vector.wantedContact, 3);
      if (!work.exports.softBodyFactor(work.address, remedy)) continue;
      counts[Count.factor] = remedy + 1;
      counts[Count.contacts] = work.word(Solid.pushingContacts);
      return true;
    }
    work.clear(Vector.keptShape, Vector.pinForce - Vector.keptShape);
    work.setFloat(Solid.keptViscosity, 0);
    return false;
  }
}
