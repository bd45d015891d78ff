// Moves balls out of the overlaps that no load explains. It gives them no velocity.
import { clamp, maximum, minimum, splat } from '../../core/lanes/lanes';
import { inner, norm, square, times, zeroRow } from '../../core/lanes/rows';
import { shiftObstacle } from '../../collision/obstacles/reactions';
import { obstacleAt } from '../../collision/obstacles/table';
import { Ball, ballAt, Flag, indexOfBody, isBall, ledgerAt, toleranceOf } from './ball';
import { Contact, Contacts, FIELD_BYTES } from './batches';
import { SLACK_SHARE } from './envelopes';
import { hold } from './held';
import { forRegionsInTurn, regionAt } from './regions';
import { effort } from './substeps';
import { isNull, Support, SUPPORT_BYTES } from './support';
import { WORLD } from './world';

/** The most that an overlap of two balls is eased in a slice, as a share of the smaller radius. */
const EASE_SHARE: f32 = 0.25;
/** In easing, no ball counts as more than this many times as dense as its partner. */
const MOST_DENSITY_RATIO: f32 = 8;
/** The distance to a grid jumps by up to this share of a radius from one cell to the next. */
const ROUGHNESS: f32 = 0.05;

/** The share of an overlap that the first ball, the smaller, is moved by. */
function shareOfEase(contact: Contact, a: Ball, b: Ball): f32 {
  const share = contact.mass * contact.a.inverseMass;
  if ((a.flags | b.flags) & Flag.immovable) return share;
  // A light ball that is caught against a wall could not make room by itself.
  const size = b.radius / a.radius;
  const least = <f32>1 / (MOST_DENSITY_RATIO + 1);
  return clamp<f32>(share, least, <f32>1 - least / (size * size * size));
}

/** Moves two balls out of their overlap, as far as earlier moves have not. */
function easePair(contact: Contact): bool {
  const first = indexOfBody(contact.a);
  const second = indexOfBody(contact.b);
  const owner = ballAt(first);
  const a = ledgerAt(first);
  const b = ledgerAt(second);
  const normal = contact.normal.row;
  const left = contact.excess + inner(a.shift - b.shift, normal);
  if (left < toleranceOf(owner)) return false;
  // However many balls crowd it, none is thrown through a thin wall.
  const room = EASE_SHARE * owner.radius - maximum(norm(a.shift), norm(b.shift)) * 0.5;
  const amount = maximum<f32>(0, minimum(left, room));
  const share = shareOfEase(contact, owner, ballAt(second));
  a.shift -= times(normal, amount * share);
  b.shift += times(normal, amount * (<f32>1 - share));
  return true;
}

function easePairs(index: i32): void {
  const region = regionAt(index);
  // After the first pass, a move may have closed a pair that was clear.
  const spreads = WORLD.easePasses > 0;
  let hasEased = false;
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4) {
      const contact = changetype<Contact>(lane);
      if (!(contact.excess > 0 || (spreads && isBall(indexOfBody(contact.b))))) continue;
      if (easePair(contact)) hasEased = true;
    }
  }
  if (hasEased) WORLD.hasEased = true;
}

/**
 * Holds a pair that bears no load if one of its balls was moved. Left out of the next slice, it
 * would stop a move from spreading.
 */
@inline export function holdIfEased(contact: Contact): void {
  const second = indexOfBody(contact.b);
  if (!isBall(second) || contact.gap > ballAt(second).radius * SLACK_SHARE) return;
  const first = indexOfBody(contact.a);
  if (square(ledgerAt(first).shift) + square(ledgerAt(second).shift) > 0)
    hold(ballAt(first), ballAt(second).item, 0, zeroRow(), zeroRow());
}

function clearExcesses(index: i32): void {
  const region = regionAt(index);
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let at = batch; at < batch + FIELD_BYTES; at += sizeof<Wide>())
      changetype<Contacts<Wide>>(at).excess = splat<Wide>(0);
  }
}

/** Lifting a ball over each jump in a grid's distance would give it energy, so that goes slowly. */
function overlapToEase(support: Support, ball: Ball): f32 {
  const overlap = support.overlap;
  if (overlap < toleranceOf(ball)) return 0;
  if (isNull(support.patch) || !obstacleAt(support.patch.obstacle).isRough || WORLD.weight == 0)
    return overlap;
  return clamp<f32>(
    (WORLD.fallSpeed * WORLD.span) / 32,
    overlap - ROUGHNESS * ball.radius,
    overlap,
  );
}

/** After the pairs, so that a surface has the last word. */
function easeSupports(): void {
  const end = regionAt(WORLD.regionCount - 1).supportsEnd;
  for (let at = WORLD.pool; at < end; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    const contact = support.contact;
    if (isNull(contact)) continue;
    const ball = ballAt(support.ball);
    const ledger = ledgerAt(support.ball);
    const overlap = overlapToEase(support, ball);
    const left = overlap - maximum<f32>(0, support.gap) + inner(ledger.shift, support.normal);
    if (!(left > 0)) continue;
    const amount = times(support.normal, left * contact.mass);
    ledger.shift -= times(amount, contact.a.inverseMass);
    if (contact.b.inverseMass > 0) {
      shiftObstacle(support.patch.obstacle, ball.position, amount, WORLD.elapsed);
      support.overlap -= left * contact.mass * contact.b.inverseMass;
    }
  }
}

/** A move spreads by about one ball a pass, so a system that can afford more passes takes them. */
export function easeOverlaps(): void {
  const mostPasses = <i32>(effort() * 2) - 1;
  WORLD.easePasses = 0;
  do {
    WORLD.hasEased = false;
    forRegionsInTurn(easePairs);
    easeSupports();
    if (WORLD.hasEased) WORLD.easePasses++;
  } while (WORLD.hasEased && WORLD.easePasses < mostPasses);
  forRegionsInTurn(clearExcesses);
}
