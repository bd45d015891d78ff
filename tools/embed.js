// Writes the WASM binary as printable text that gzips well. assembly/pack/unpack.ts reads it back.
// Base64 hides repeats from gzip, which costs a third more download. Here a byte always has the same spelling:
// one character if it is common, and a prefix and one more if it is rare.

// Quotes, backslash and `<` are left out, so that no minifier or inline script has anything to escape.
const ALPHABET = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)).filter((letter) => !'"\'`\\<'.includes(letter));
const SINGLES = ALPHABET.length - 2;

/**
 * Finds the imported memory's flag byte, which is all that differs between the shared and unshared binaries.
 * @param {Buffer} bytes
 * @returns {number}
 */
function memoryFlagAt(bytes) {
  const name = Buffer.from('\x03env\x06memory\x02');
  const flagAt = bytes.indexOf(name) + name.length;
  if (flagAt < name.length || bytes[flagAt] !== 1) throw new Error('the binary must import env.memory, unshared and with a maximum');
  return flagAt;
}

/**
 * Sets aside the byte after each 32, 33 or 34, which is nearly always the operand of local.get, local.set or local.tee.
 * Code that differs only in its locals then repeats, which saves a tenth of the download.
 * @param {Buffer} bytes
 * @returns {{ code: number[], locals: number[] }}
 */
function splitLocals(bytes) {
  /** @type {number[][]} */
  const [code, locals] = [[], []];
  for (let at = 0; at < bytes.length; at++) {
    code.push(bytes[at]);
    if (bytes[at] >= 32 && bytes[at] <= 34 && at + 1 < bytes.length) locals.push(bytes[++at]);
  }
  return { code, locals };
}

/**
 * The source of build/generated/binary.ts. The text spells the bytes 0 to 255, then the code, then the locals.
 * @param {Buffer} bytes
 * @param {Buffer} unpacker
 * @returns {string}
 */
export function embeddedBinary(bytes, unpacker) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const byRank = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const spellings = [...counts.keys()].map((byte) => {
    const rank = byRank.indexOf(byte);
    return rank < SINGLES ? ALPHABET[rank] : ALPHABET[SINGLES - 1 + Math.floor(rank / SINGLES)] + ALPHABET[rank % SINGLES];
  });
  const { code, locals } = splitLocals(bytes);
  return [
    `export const UNPACKER: number[] = [${unpacker.join(',')}];`,
    `export const FIRST_PREFIX = ${ALPHABET[SINGLES].charCodeAt(0)};`,
    `export const TEXT: string = "${[...counts.keys(), ...code, ...locals].map((byte) => spellings[byte]).join('')}";`,
    `export const BYTE_LENGTH = ${bytes.length};`,
    `export const CODE_LENGTH = ${code.length};`,
    `export const MEMORY_FLAG_AT = ${memoryFlagAt(bytes)};`,
    '',
  ].join('\n');
}
