// The corners of the standard dice, with an edge of 1.
import { times, type Vector } from '../../../geometry/rotations/vectors.js';

const GOLDEN = (1 + Math.sqrt(5)) / 2;

/** The point with every choice of signs. */
function mirrored([x, y, z]: Vector): Vector[] {
  const signs = (value: number): number[] => (value === 0 ? [0] : [value, -value]);
  return signs(x).flatMap((a) => signs(y).flatMap((b) => signs(z).map((c): Vector => [a, b, c])));
}

/** As `mirrored`, and with the axes taken round in turn. */
function cycled([x, y, z]: Vector): Vector[] {
  return [...mirrored([x, y, z]), ...mirrored([y, z, x]), ...mirrored([z, x, y])];
}

/** A pentagonal trapezohedron about y, as tall as it is wide, like a real d10. */
function trapezohedron(): Vector[] {
  const cosines = [1, (GOLDEN - 1) / 2, -GOLDEN / 2];
  // At this height of the zigzag, each kite is flat.
  const zigzag = (2 - GOLDEN) / (2 + GOLDEN);
  const upper = cosines.flatMap((cosine): Vector[] => {
    const sine = Math.sqrt(1 - cosine * cosine);
    return (sine === 0 ? [0] : [sine, -sine]).map((z) => [cosine, zigzag, z]);
  });
  const half: Vector[] = [[0, 1, 0], ...upper];
  const longEdge = Math.sqrt(1 + (1 - zigzag) * (1 - zigzag));
  return half.flatMap((point) => [times(point, 1 / longEdge), times(point, -1 / longEdge)]);
}

export const STANDARD_CORNERS = {
  d4: (): Vector[] =>
    mirrored(times([1, 1, 1], Math.sqrt(1 / 8))).filter(([x, y, z]) => x * y * z > 0),
  d6: (): Vector[] => mirrored([0.5, 0.5, 0.5]),
  d8: (): Vector[] => cycled([Math.SQRT1_2, 0, 0]),
  d10: trapezohedron,
  d12: (): Vector[] => [
    ...mirrored(times([1, 1, 1], GOLDEN / 2)),
    ...cycled([0, 0.5, (GOLDEN * GOLDEN) / 2]),
  ],
  d20: (): Vector[] => cycled([0, 0.5, GOLDEN / 2]),
};
