// Chooses the solver's substeps. A contact is a damped spring whose stiffness goes with the square
// of the substeps a second, so heavier loads and harder blows get more of them.
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { regionAt } from './regions';
import { WORLD } from './world';

/**
 * The share of its impulse that a contact forgets in a substep. An overlap restores
 * `RECOVERY_SHARE` of that. Their ratio is the stiffness, and a pile rings unless the leak is the
 * larger.
 */
const LEAK: f32 = 0.06;
const RECOVERY_SHARE: f32 = 0.633;
/** Overlap = this × acceleration by the load × substep². */
const COMPLIANCE: f32 = <f32>1 / ((<f32>1 - LEAK) * RECOVERY_SHARE);
/** The overlap, in radii, of the contacts that bear most of the load. */
const SINKING: f32 = 0.022;
/** Substeps in the time √(radius / gravity), however light the load. */
const LEAST_RATE: f32 = 30;
/** In a slice. */
const LEAST_SUBSTEPS: f32 = 4;
const USUAL_MOST_SUBSTEPS: f32 = 24;
const MOST_SUBSTEPS: f32 = 256;
/** The rate follows the load only outside this band, so that a pile at rest keeps its stiffness. */
const BAND: f32 = 1.15;
const DECAY: f32 = 0.97;

/** How much more care than a large system this one can afford: from 7 for a few balls down to 1. */
export function effort(): f32 {
  const thousands = <f32>WORLD.count / 1000;
  return <f32>6 / (thousands * thousands + 1) + 1;
}

/** The rate for a strain, which is a contact's force over its reduced mass and its radius. */
function rateFor(strain: f32): f32 {
  return sqrt<f32>((COMPLIANCE * strain * effort()) / SINKING);
}

/**
 * The strain of stopping a ball that would sink `sinking` into something in this slice. A heavier
 * one may be behind it, so the force is at least that which stops the greatest momentum in the jam.
 */
export function strainOfBlow(sinking: f32, mass: f32, radius: f32): f32 {
  const speed = sinking / WORLD.span;
  const share = minimum<f32>(1, speed / WORLD.jammedSpeed);
  return maximum(speed, (share * WORLD.jammedMomentum) / mass) / (WORLD.span * radius);
}

/** Returns how many there are in this slice. */
export function planSubsteps(): i32 {
  let contacts = 0;
  let blows: f32 = 0;
  for (let index = 0; index <= WORLD.regionCount; index++) {
    contacts += regionAt(index).contacts;
    blows += regionAt(index).blows;
  }
  const care = effort();
  const leastRate = LEAST_RATE * care * sqrt<f32>(WORLD.weight / WORLD.meanRadius);
  const blowRate = rateFor(blows / <f32>(contacts + 1));
  const needed = maximum(maximum(leastRate, WORLD.loadRate), blowRate) * WORLD.span;
  let substeps = <f32>WORLD.wantedSubsteps;
  let share: f32 = 1;
  if (substeps == 0) {
    // A blow crosses one ball a substep, and would sink into a row that took it in too few.
    const least = contacts > 0 ? (care * care * WORLD.span) / WORLD.dt : 0;
    // What is solved again after a slice has ended early has to come cheaper each time.
    const afforded = minimum(USUAL_MOST_SUBSTEPS * care * care, MOST_SUBSTEPS);
    const most = maximum(USUAL_MOST_SUBSTEPS, afforded / (<f32>WORLD.cutSlices * 4 + 1));
    substeps = ceil(clamp<f32>(needed, maximum(least, LEAST_SUBSTEPS), most));
    // Shorter substeps than are needed leave the stiffness as it is, so that a pile lies still when
    // dt varies.
    share = clamp<f32>(needed / substeps, 0.25, 1);
  }
  WORLD.substep = WORLD.span / substeps;
  WORLD.substepRate = substeps / WORLD.span;
  WORLD.recoveryRate = RECOVERY_SHARE * LEAK * share * share * WORLD.substepRate;
  WORLD.keptShare = <f32>1 - LEAK;
  WORLD.softness = (WORLD.substep * COMPLIANCE) / (share * share);
  return <i32>substeps;
}

/** Sets the rate for the next slices from the loads that this one ended with. */
export function followLoads(): void {
  let load: f64 = 0;
  let weightedStrain: f64 = 0;
  for (let index = 0; index <= WORLD.regionCount; index++) {
    load += regionAt(index).load;
    weightedStrain += regionAt(index).weightedStrain;
  }
  const wanted = load > 0 ? rateFor(<f32>(weightedStrain / load)) : 0;
  const rate = WORLD.loadRate;
  if (wanted > rate * BAND) WORLD.loadRate = minimum(wanted, (<f32>BAND / WORLD.substep) * 2);
  else if (wanted * BAND < rate) WORLD.loadRate = maximum(wanted, rate * DECAY);
}
