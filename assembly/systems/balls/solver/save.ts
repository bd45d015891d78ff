// Takes the solver's results out of its batches: the contacts to hold, and who presses on whom.
import { maximum } from '../../../core/lanes/lanes';
import { square, times, zeroRow } from '../../../core/lanes/rows';
import { solverSlack } from '../events/foresee';
import { Ball, ballAt, Mode, Pressure } from '../state/ball';
import { indexOfBody } from '../state/body';
import { hold } from '../state/held';
import { regionAt } from '../state/regions';
import { pairsRub, resistsRolling, WORLD } from '../state/world';
import { FIELD_BYTES, PairContact } from './batches';
import { notePower } from './relax';

/** Two balls that slip less in a slice, as a share of a free fall, lie still on each other. */
const STILL_SHARE: f32 = 1.0 / 1024;

/** Contacts that open more slowly on average, as a share of the solver's slack, do not rebound. */
const REBOUND_SHARE: f32 = 1.0 / 16;

/** A jam spreads through what it presses on, for as long as that moves. */
@inline function notePressure(contact: PairContact, a: Ball, b: Ball): void {
  if (a.mode == Mode.driven || b.mode == Mode.driven) return;
  const still = WORLD.fallSpeed * WORLD.span * STILL_SHARE;
  const isInJam = (a.mode == Mode.jammed) | (b.mode == Mode.jammed);
  const isShaken = isInJam & (square(contact.a.moved - contact.b.moved) >= still * still);
  const pressure = <u8>select(Pressure.shaken, Pressure.steady, isShaken);
  a.pressure = max(a.pressure, pressure);
  b.pressure = max(b.pressure, pressure);
}

export function saveContacts(index: i32): void {
  const region = regionAt(index);
  const rate = WORLD.substepRate;
  let total: f32 = 0;
  let power: f32 = 0;
  let mostStrain: f32 = 0;
  let load: f64 = 0;
  let weightedStrain: f64 = 0;
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4) {
      const contact = changetype<PairContact>(lane);
      if (!(contact.total > 0)) continue;
      const a = ballAt(indexOfBody(contact.a));
      const b = ballAt(indexOfBody(contact.b));
      notePressure(contact, a, b);
      total += contact.total;
      power += notePower(contact, a, b);
      if (!(contact.impulse > 0)) continue;
      const force = contact.impulse * rate;
      load += force;
      const strain = force / (contact.mass * a.radius);
      weightedStrain += <f64>force * strain;
      mostStrain = maximum(mostStrain, strain);
      hold(
        a,
        b.item,
        force,
        pairsRub() ? times(contact.friction.row, rate) : zeroRow(),
        resistsRolling() ? times(contact.torque.row, rate) : zeroRow(),
      );
    }
  }
  if (power > total * solverSlack() * REBOUND_SHARE) WORLD.isRebounding = true;
  region.mostStrain = mostStrain;
  region.load = load;
  region.weightedStrain = weightedStrain;
}
