import { makeRow, norm, over, Row } from '../../core/lanes/rows';

@inline function scrambled(bits: i32): i32 {
  const mixed = (bits ^ (bits >>> 15)) * 0x2c1b3c6d;
  return (mixed ^ (mixed >>> 13)) * 0x297a2d39 + 1;
}

/**
 * A unit vector for two items at one point. It depends only on who they are, and varies with that,
 * so that a crowd spreads out instead of forming a line.
 */
export function partingDirection(first: i32, second: i32, dim: i32): Row {
  const x = scrambled(scrambled(first) + second);
  const y = scrambled(x);
  const z = scrambled(y);
  const direction = makeRow(<f32>(x | 1), dim > 1 ? <f32>y : 0, dim > 2 ? <f32>z : 0);
  return over(direction, norm(direction));
}
