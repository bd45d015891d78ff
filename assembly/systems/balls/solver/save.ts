// Takes the solver's results out of its batches: the contacts to hold, and who presses on whom.
import { less, maskBits, maximum, splat } from '../../../core/lanes/lanes';
import { appendLanes } from '../../../core/lanes/lists';
import { square, times, zeroRow } from '../../../core/lanes/rows';
import { solverSlack } from '../events/foresee';
import { Ball, eachIsStepped, Mode, Pressure } from '../state/ball';
import { ballOf } from '../state/body';
import { hold, holdFriction, holdTorque } from '../state/held';
import { Region, regionAt } from '../state/regions';
import { pairsRub, resistsRolling, WORLD } from '../state/world';
import { FIELD_BYTES, PairContacts, pushedAt } from './batches';
import { nextLanes } from './exchange';
import { notePower } from './relax';

/** Two balls that slip less in a slice, as a share of a free fall, lie still on each other. */
const STILL_SHARE: f32 = 1.0 / 1024;

/** Contacts that open more slowly on average, as a share of the solver's slack, do not rebound. */
const REBOUND_SHARE: f32 = 1.0 / 16;

/** A jam spreads through what it presses on, for as long as that moves. */
@inline function notePressure(a: Ball, b: Ball, hasMoved: bool): void {
  if (!eachIsStepped(a, b)) return;
  const isInJam = (a.mode | b.mode) == Mode.jammed;
  const pressure = <u8>select(Pressure.shaken, Pressure.steady, isInJam & hasMoved);
  a.pressure |= pressure;
  b.pressure |= pressure;
}

/** Lists the contacts that have pushed. The events have served, and lend their memory. */
@inline function listPushed(region: Region): void {
  const stride = WORLD.batchBytes;
  let list = WORLD.pool + ((region.batches - WORLD.batches) / stride) * FIELD_BYTES;
  region.pushed = list;
  for (let at = region.batches; at < region.batchesEnd; at = nextLanes(at, stride)) {
    const batch = changetype<PairContacts<Wide>>(at);
    list = appendLanes<Wide>(list, <i32>(at >> 2), maskBits(less(splat<Wide>(0), batch.total)));
  }
  assert(list <= WORLD.poolEnd, 'the pool has a word for each lane');
  region.pushedEnd = list;
}

export function saveContacts(index: i32): void {
  const region = regionAt(index);
  const rate = WORLD.substepRate;
  const still = WORLD.fallSpeed * WORLD.span * STILL_SHARE;
  let total: f32 = 0;
  let power: f32 = 0;
  let mostStrain: f32 = 0;
  let load: f64 = 0;
  let weightedStrain: f64 = 0;
  listPushed(region);
  for (let at = region.pushed, end = region.pushedEnd; at < end; at += 4) {
    const contact = pushedAt(at);
    const a = ballOf(contact.a);
    const b = ballOf(contact.b);
    notePressure(a, b, square(contact.b.moved - contact.a.moved) >= still * still);
    total += contact.total;
    power += notePower(contact, a, b);
    if (!(contact.impulse > 0)) continue;
    const force = contact.impulse * rate;
    load += force;
    const strain = force / (contact.mass * a.radius);
    weightedStrain += <f64>force * strain;
    mostStrain = maximum(mostStrain, strain);
    const slot = hold(a, b.item, force);
    if (slot < 0) continue;
    holdFriction(slot, pairsRub() ? times(contact.friction.row, rate) : zeroRow());
    if (resistsRolling()) holdTorque(slot, times(contact.torque.row, rate));
  }
  if (power > total * solverSlack() * REBOUND_SHARE) WORLD.isRebounding = true;
  region.mostStrain = mostStrain;
  region.load = load;
  region.weightedStrain = weightedStrain;
}
