// Checksums, by which to tell that something has changed.
import { Row } from './rows';

/** The mixing step of MurmurHash3, cut down. */
export function mix(hash: u32, word: u32): u32 {
  return rotl<u32>(hash ^ (word * 0xcc9e2d51), 13) * 5 + 0xe6546b64;
}

export function mixFloat(hash: u32, value: f32): u32 {
  // Adding 0 turns −0 into 0.
  return mix(hash, reinterpret<u32>(value + 0));
}

export function mixRow(hash: u32, row: Row): u32 {
  return mixFloat(mixFloat(mixFloat(hash, row.x), row.y), row.z);
}

/**
 * Of the bits of `count` words. Two chains run side by side, since each step waits for the last.
 */
export function checksumOf(words: usize, count: i32): u32 {
  let even: u32 = 0;
  let odd: u32 = count & 1 ? load<u32>(words + <usize>(4 * (count - 1))) : 0;
  for (let at = words, end = words + <usize>(8 * (count >> 1)); at < end; at += 8) {
    even = inline.always(mix(even, load<u32>(at)));
    odd = inline.always(mix(odd, load<u32>(at, 4)));
  }
  return mix(even, odd);
}

/** Goes on with a checksum, for `count` words. */
export function markWords(words: usize, count: i32, mark: u32): u32 {
  return mix(mix(mark, count), checksumOf(words, count));
}
