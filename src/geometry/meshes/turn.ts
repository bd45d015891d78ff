// π/2 in two parts, the first with few enough bits that its multiples are exact.
const QUARTER_HIGH = 1.5707963267341256;
const QUARTER_LOW = 6.077100506506192e-11;

/**
 * The cosine and sine of an angle in f64, from arithmetic alone: `Math.cos` and `Math.sin` differ
 * between engines.
 */
export function cosineAndSine(angle: number): [number, number] {
  if (Math.abs(angle) > 1e6) angle %= 2 * Math.PI;
  const quarters = Math.round(angle / (Math.PI / 2));
  const rest = angle - quarters * QUARTER_HIGH - quarters * QUARTER_LOW;
  // Taylor series, summed from the smallest term.
  let cosine = 1;
  let sine = 1;
  for (let power = 18; power > 0; power -= 2) {
    cosine = 1 - (cosine * rest * rest) / (power * (power - 1));
    sine = 1 - (sine * rest * rest) / (power * (power + 1));
  }
  sine *= rest;
  switch (quarters & 3) {
    case 0:
      return [cosine, sine];
    case 1:
      return [-sine, cosine];
    case 2:
      return [-cosine, -sine];
    default:
      return [sine, -cosine];
  }
}
