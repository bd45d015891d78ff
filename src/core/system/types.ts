/** A system's energy, in J. @public */
export interface Energy {
  kinetic: number;
  potential: number;
}

/** What a step says of itself. The object is reused. @public */
export interface StepReport {
  /** False if any time was dropped, or any solve given up. */
  readonly converged: boolean;
}
