/** A system's energy, in J. @public */
export interface Energy {
  kinetic: number;
  potential: number;
}
