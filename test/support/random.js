// No imports: browsers load this file as it is.

/** A seeded source of numbers in [low, high), the same in every engine (mulberry32). */
export function seeded(seed) {
  return (low = 0, high = 1) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return low + ((high - low) * ((bits ^ (bits >>> 14)) >>> 0)) / 2 ** 32;
  };
}

export const randomFloats = (random, length, low, high) =>
  Float32Array.from({ length }, () => random(low, high));
