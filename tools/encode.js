// Writes a WASM binary as text for src/core/pack/decode.ts, which explains the form.

const FIRST_CODE = 40;
const CODES = 87;
const NEXT_ROUND = '!';

/** @type {(byte: number) => boolean} */
const namesLocal = (byte) => byte >= 0x20 && byte <= 0x22;

/** @type {(number: number) => string} */
const textOf = (number) =>
  NEXT_ROUND.repeat(Math.floor(number / CODES)) +
  String.fromCharCode(FIRST_CODE + (number % CODES));

/**
 * @param {Uint8Array} bytes
 * @returns {{ alphabet: string, instructions: string, locals: string }}
 */
export function encode(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const alphabet = [...new Set(bytes)].sort((a, b) => counts[b] - counts[a]);
  const texts = new Map(alphabet.map((byte, rank) => [byte, textOf(rank)]));
  let instructions = '';
  let locals = '';
  let isLocal = false;
  for (const byte of bytes) {
    if (isLocal) locals += texts.get(byte);
    else instructions += texts.get(byte);
    isLocal = !isLocal && namesLocal(byte);
  }
  return { alphabet: alphabet.map(textOf).join(''), instructions, locals };
}
