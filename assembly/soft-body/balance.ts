// Elasticity has no part in a piece's momentum, but in a very stiff body the factor loses inertia
// to rounding beside it.
import { addTo } from '../pack/operand';
import { addressAt, AXES, Link, Solid, Vector, vectorOf } from './body';
import { ContactBlocks, softBodyContact } from './obstacles';

/**
 * Shifts each piece to where its momentum balances, along each axis on which nothing holds or
 * touches it. Spoils the gradient, and returns the longest shift.
 */
export function softBodyBalance(body: Solid): f32 {
  const move = vectorOf(body, Vector.move);
  const weights = vectorOf(body, Vector.weight);
  const gradient = vectorOf(body, Vector.gradient);
  memory.fill(gradient, 0, body.vectorBytes);
  softBodyContact(body, ContactBlocks.none);
  let longest: f32 = 0;
  for (let piece = 0; piece < body.pieceCount; piece++) {
    const first = addressAt(body.pieceLinks, piece);
    const end = addressAt(body.pieceLinks, piece + 1);
    for (let axis: usize = 0; axis < AXES; axis += 4) {
      let force: f64 = 0;
      let total: f64 = 0;
      let link = first;
      for (; link < end; link += offsetof<Link>()) {
        const at = changetype<Link>(link).offset + axis;
        const weight = <f64>load<f32>(weights + at);
        if (weight == 0 || load<f32>(gradient + at) != 0) break;
        force +=
          <f64>load<f32>(vectorOf(body, Vector.load) + at) - weight * <f64>load<f32>(move + at);
        total += weight;
      }
      if (link < end) continue;
      const shift = <f32>(force / total);
      for (link = first; link < end; link += offsetof<Link>())
        addTo(move + changetype<Link>(link).offset + axis, shift);
      if (abs(shift) > longest) longest = abs(shift);
    }
  }
  return longest;
}
