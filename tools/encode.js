// Writes a WASM binary as text for src/core/pack/decode.ts, which explains the form.

const FIRST_CODE = 40;
const CODES = 87;
const NEXT_ROUND = '!';
/** Words of more than one byte. With more, gzip finds fewer repeats. */
const LONG_WORDS = 56;
const WORDS = 256 + LONG_WORDS;

/** @type {(byte: number) => boolean} */
const namesLocal = (byte) => byte >= 0x20 && byte <= 0x22;

/** @type {(number: number) => string} */
const textOf = (number) =>
  NEXT_ROUND.repeat(Math.floor(number / CODES)) +
  String.fromCharCode(FIRST_CODE + (number % CODES));

/** @type {(numbers: number[]) => number[]} */
function commonestPair(numbers) {
  const counts = new Uint32Array(WORDS * WORDS);
  let best = 0;
  for (let at = 1; at < numbers.length; at++) {
    const pair = numbers[at - 1] * WORDS + numbers[at];
    if (++counts[pair] > counts[best]) best = pair;
  }
  return [Math.floor(best / WORDS), best % WORDS];
}

/**
 * Byte pair encoding, after Gage, "A New Algorithm for Data Compression" (1994).
 * @param {number[]} bytes
 * @returns {{ words: number[][], places: number[] }} The bytes are the words at those places.
 */
function findWords(bytes) {
  const words = Array.from({ length: 256 }, (_, byte) => [byte]);
  let places = bytes;
  while (words.length < WORDS) {
    const [first, second] = commonestPair(places);
    const joined = [];
    for (let at = 0; at < places.length; at++) {
      const isPair = places[at] === first && places[at + 1] === second;
      joined.push(isPair ? words.length : places[at]);
      if (isPair) at++;
    }
    words.push([...words[first], ...words[second]]);
    places = joined;
  }
  return { words, places };
}

/**
 * @param {Uint8Array} bytes
 * @returns {{ words: string, instructions: string, locals: string, length: number }}
 */
export function encode(bytes) {
  /** @type {number[]} */
  const instructions = [];
  /** @type {number[]} */
  const locals = [];
  let isLocal = false;
  for (const byte of bytes) {
    (isLocal ? locals : instructions).push(byte);
    isLocal = !isLocal && namesLocal(byte);
  }
  const { words, places } = findWords(instructions);
  const counts = new Uint32Array(WORDS);
  for (const place of places) counts[place]++;
  const ranked = [...new Set(places)].sort((a, b) => counts[b] - counts[a]);
  const texts = new Map(ranked.map((place, rank) => [place, textOf(rank)]));
  return {
    words: ranked.map((place) => words[place].map(textOf).join('')).join(' '),
    instructions: places.map((place) => texts.get(place)).join(''),
    locals: locals.map(textOf).join(''),
    length: bytes.length,
  };
}
