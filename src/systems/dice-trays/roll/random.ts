// Random numbers from a seed, in integer arithmetic, so that every engine draws the same.

/** MurmurHash3's finaliser: each bit of the input flips half of the output's. */
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

export type Random = (low: number, high: number) => number;

/** Numbers in [low, high) from the generator sfc32, whose state is a hash of the text. */
export function randomFrom(text: string): Random {
  let [a, b, c, counter] = [0x243f6a88, 0x13198a2e, 0x299f31d0, 1];
  for (let index = 0; index < text.length; index++) {
    a = scramble(a ^ text.charCodeAt(index));
    b = scramble(b + a);
    c = scramble(c + b);
  }
  const next = (): number => {
    const word = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word >>> 0;
  };
  for (let skipped = 0; skipped < 12; skipped++) next();
  return (low, high) => low + ((high - low) * next()) / 0x100000000;
}
