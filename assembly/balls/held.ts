// The contacts that bore a load when the last slice ended. Each belongs to the smaller of its
// balls.
import { equal, LANES, maskBits, splat } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { Ball } from './ball';
import { WORLD } from './world';

/** Whether a contact between two balls belongs to `b`. */
@inline export function belongsToSecond(a: Ball, b: Ball): bool {
  return <bool>(
    ((<i32>(b.radius < a.radius)) | ((<i32>(b.radius == a.radius)) & (<i32>(b.id < a.id))))
  );
}

/** The slot of a contact, or −1. */
@inline export function findHeld(owner: i32, partner: i32): i32 {
  const first = owner * WORLD.slots;
  const partners = WORLD.heldPartner + ((<usize>first) << 2);
  const wanted = splat<Wide>(<f32>partner);
  const count = indexAt(WORLD.heldCount, owner);
  let bits = maskBits(equal(load<Wide>(partners), wanted));
  // Few balls own more than four.
  for (let slot = LANES; slot < count; slot += LANES)
    bits |= maskBits(equal(load<Wide>(partners + ((<usize>slot) << 2)), wanted)) << slot;
  bits &= (1 << count) - 1;
  return select(first + ctz(bits), -1, bits != 0);
}
