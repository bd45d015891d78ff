// Takes the contact solver's results out of its batches: held contacts, jams, and the balls' paths.
import { setIndex } from '../../core/lanes/lists';
import { inner, norm, square, times, zeroRow } from '../../core/lanes/rows';
import {
  Ball,
  ballAt,
  bodyAt,
  Flag,
  indexOfBody,
  isBall,
  ledgerAt,
  solvedSpinOf,
  withoutW,
} from './ball';
import { Contact, FIELD_BYTES } from './batches';
import { holdIfEased } from './ease';
import { SLACK_SHARE } from './envelopes';
import { fetchHeld } from './fetch';
import { hold, partnerTowards } from './held';
import { forestOf, islandOf, partIslands } from './islands';
import { gainOf, joinPushed, takenBackOf } from './rebound';
import { regionAt } from './regions';
import { hasSpin, resistsRolling, WORLD } from './world';

/** Two balls that slip less in a slice, as a share of a free fall, lie still on each other. */
const STILL_SHARE: f32 = 1.0 / 1024;

/**
 * A dead ball jams when it is pressed against another. A bouncy one is jammed only by a collapse of
 * impacts, and that jam spreads through what it presses on and lasts until that is still. A bouncy
 * pile would otherwise collapse afresh in every slice, and sink into itself.
 */
@inline function spreadJam(contact: Contact, a: Ball, b: Ball): void {
  const flags = a.flags | b.flags;
  if (flags & Flag.immovable) return;
  let spreads = false;
  if (flags & Flag.jammed && !(a.flags & b.flags & Flag.dead)) {
    const still = WORLD.fallSpeed * WORLD.span * STILL_SHARE;
    spreads = square(contact.a.moved - contact.b.moved) >= still * still;
  }
  if (spreads || a.has(Flag.dead)) a.willJam = true;
  if (spreads || b.has(Flag.dead)) b.willJam = true;
}

/** Forgets the held contacts and the islands that `saveContacts` finds afresh. */
export function prepareSaving(_region: i32, begin: i32, end: i32): void {
  partIslands(begin, end);
  fetchHeld(begin, end);
  for (let index = begin; index < end; index++) setIndex(WORLD.heldCount, ballAt(index).item, 0);
}

/** Marks and joins the balls that were pushed, and holds the contacts that are still loaded. */
export function saveContacts(index: i32): void {
  const region = regionAt(index);
  const rate = <f32>1 / WORLD.substep;
  const forest = forestOf(index);
  const hasEased = WORLD.easePasses > 0;
  let load: f64 = 0;
  let weightedStrain: f64 = 0;
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4) {
      const contact = changetype<Contact>(lane);
      if (!(contact.total > 0)) {
        if (hasEased) holdIfEased(contact);
        continue;
      }
      const first = indexOfBody(contact.a);
      const second = indexOfBody(contact.b);
      const a = ballAt(first);
      const normal = contact.normal.row;
      const release = contact.total * inner(contact.b.last - contact.a.last, normal);
      ledgerAt(a.has(Flag.immovable) ? second : first).release += release;
      a.raise(Flag.owed);
      if (isBall(second)) {
        ballAt(second).raise(Flag.owed);
        spreadJam(contact, a, ballAt(second));
      }
      joinPushed(forest, contact, first, second);
      if (!(contact.impulse > 0)) continue;
      const force = contact.impulse * rate;
      load += force;
      weightedStrain += <f64>force * (force / (contact.mass * a.radius));
      hold(
        a,
        isBall(second) ? ballAt(second).item : partnerTowards(normal),
        force,
        WORLD.hasFriction ? times(contact.friction.row, rate) : zeroRow(),
        resistsRolling() ? times(contact.torque.row, rate) : zeroRow(),
      );
    }
  }
  region.load = load;
  region.weightedStrain = weightedStrain;
}

/**
 * A ball that was pushed goes straight to where the solver left it, and is owed the rest of its
 * velocity.
 */
export function takePaths(_region: i32, begin: i32, end: i32): void {
  const rate = <f32>1 / WORLD.span;
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index);
    const body = bodyAt(index);
    const ledger = ledgerAt(index);
    if (!ball.has(Flag.owed) || ball.has(Flag.immovable)) {
      body.last = zeroRow();
      if (hasSpin()) body.spin = ledger.meanSpin;
      continue;
    }
    const takenBack = takenBackOf(index);
    if (islandOf(index) != index) ledger.bearer = ledgerAt(islandOf(index)).bearer;
    const spin = solvedSpinOf(index);
    const velocity = withoutW(body.last - times(gainOf(index), takenBack));
    const searched =
      (norm(ball.velocity) + WORLD.fallSpeed) * WORLD.span + SLACK_SHARE * ball.radius;
    if (square(body.moved) > searched * searched) ball.raise(Flag.needsSweep);
    ball.velocity = times(withoutW(body.moved), rate);
    ball.lower(Flag.falls);
    body.last = velocity - ball.velocity;
    if (!hasSpin()) continue;
    const spinGain = spin - ledger.meanSpin;
    body.spin = spin - times(spinGain, takenBack);
    ledger.meanSpin += times(spinGain, 0.5);
  }
}
