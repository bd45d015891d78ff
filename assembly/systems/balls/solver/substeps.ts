// Chooses the solver's stiffness and its substeps.
//
// One pass a substep, started from the last impulse, makes each contact a spring of about
// mass / substep² (Macklin and others, "Small Steps in Physics Simulation", 2019). Left so it would
// ring, so a contact forgets a little of its impulse in each substep, and its overlap restores
// that. The stiffness at rest follows the loads alone. Any substeps beyond those that it takes go
// to damping, and to truer paths.
import { clamp, maximum, minimum } from '../../../core/lanes/lanes';
import { regionAt } from '../state/regions';
import { pairsRub, WORLD } from '../state/world';
import { TRUSTED_TRAVEL } from '../supports/look';
import { BLOW_SINKING } from './blows';

/** Each correction is this many times what its own contact needs. From 4/3 on, that is unstable. */
export const OVER_RELAXATION: f32 = 1.2;
/** The share of its impulse that a contact forgets in a substep. */
const LEAK: f32 = 0.007;
/** A contact's stiffness at rest, as a share of that in a blow. */
const RELAXED_SHARE: f32 = 0.8;
/** Overlap = this × acceleration by the load / rate². */
const COMPLIANCE: f32 = <f32>1 / (RELAXED_SHARE * OVER_RELAXATION);

/**
 * In radii, how far its load alone would press the usual contact together, and the worst. Friction
 * damps a heap, so one that has it may be softer.
 */
const SMOOTH_SINKING: f32 = 0.012;
const ROUGH_SINKING: f32 = 0.035;
const WORST_SINKING: f32 = 0.3;
/** Substeps in the time √(radius / gravity), however light the load. */
const LEAST_RATE: f32 = 24;
/** Substeps a step × balls. A few balls get more than they need, which costs next to nothing. */
const LEAST_WORK: f32 = 4096;
const MOST_FOR_FEW: f32 = 64;
/** In a slice. */
const LEAST_SUBSTEPS: f32 = 2;
const MOST_SUBSTEPS: f32 = 256;
/** The rate follows the load only outside this band, so that a pile at rest keeps its stiffness. */
const BAND: f32 = 1.15;
const DECAY: f32 = 0.9;

/** The substeps a second that would give the contacts their stiffness with none to spare. */
function stiffRate(): f32 {
  if (WORLD.wantedSubsteps > 0) return <f32>WORLD.wantedSubsteps / WORLD.span;
  const rate = maximum(LEAST_RATE * sqrt<f32>(WORLD.weight / WORLD.meanRadius), WORLD.loadRate);
  return clamp<f32>(rate, LEAST_SUBSTEPS / WORLD.span, MOST_SUBSTEPS / WORLD.span);
}

export function planStiffness(): void {
  const rate = stiffRate();
  WORLD.softness = COMPLIANCE / (rate * rate);
}

/** The same, and enough for the jam's blows and for the surfaces that move. */
function neededRate(): f32 {
  // A blow crosses one ball a substep, and sinks in by the way that it goes meanwhile.
  let rate = maximum(stiffRate(), WORLD.blowRate / BLOW_SINKING);
  for (let region = 0; region < WORLD.regionCount; region++)
    rate = maximum(rate, regionAt(region).surfaceRate / TRUSTED_TRAVEL);
  return rate;
}

/** Returns how many there are in this slice. */
export function planSubsteps(): i32 {
  const span = WORLD.span;
  const needed = neededRate();
  let substeps = <f32>WORLD.wantedSubsteps;
  if (substeps == 0) {
    const afforded = minimum(MOST_FOR_FEW, LEAST_WORK / <f32>WORLD.count) / WORLD.dt;
    substeps = clamp<f32>(
      ceil(maximum(needed, afforded) * span - 0.001),
      LEAST_SUBSTEPS,
      MOST_SUBSTEPS,
    );
  }
  const substep = span / substeps;
  // The shares of the substeps that are needed, and that the stiffness is owed to.
  const busy = clamp<f32>(needed * substep, 0.25, 1);
  const stiff = clamp<f32>(stiffRate() * substep, 0.25, 1);
  const leak = LEAK / (busy * busy);
  WORLD.substep = substep;
  WORLD.substepRate = substeps / span;
  WORLD.keptShare = <f32>1 - leak;
  WORLD.recoveryRate = (RELAXED_SHARE * leak * stiff * stiff) / substep;
  WORLD.restingSoftness = (COMPLIANCE * substep * substep) / (stiff * stiff * WORLD.keptShare);
  WORLD.canShorten = WORLD.wantedSubsteps == 0 && substeps * 2 < MOST_SUBSTEPS;
  return <i32>substeps;
}

/** Sets the rate for the next slices from the loads that this one ended with. */
export function followLoads(): void {
  // A strain is a contact's force over its reduced mass and its radius.
  let load: f64 = 0;
  let weightedStrain: f64 = 0;
  let worstStrain: f32 = 0;
  for (let index = 0; index <= WORLD.regionCount; index++) {
    load += regionAt(index).load;
    weightedStrain += regionAt(index).weightedStrain;
    worstStrain = maximum(worstStrain, regionAt(index).mostStrain);
  }
  const usualStrain = load > 0 ? <f32>(weightedStrain / load) : <f32>0;
  const sinking = pairsRub() ? ROUGH_SINKING : SMOOTH_SINKING;
  const wanted = sqrt<f32>(
    COMPLIANCE * maximum(usualStrain / sinking, worstStrain / WORST_SINKING),
  );
  const rate = WORLD.loadRate;
  if (wanted > rate * BAND) WORLD.loadRate = minimum(wanted, BAND * WORLD.substepRate * 2);
  else if (wanted * BAND < rate) WORLD.loadRate = maximum(wanted, rate * DECAY);
}
