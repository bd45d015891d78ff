// Writes the WASM binary as printable text. Base64 hides repeats from gzip, which costs a third more download;
// here a byte always has the same spelling: one character if it is common, two if it is rare.
// Quotes, backslash and `<` are left out, so that no minifier or inline script has anything to escape.
const ALPHABET = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index)).filter((letter) => !'"\'`\\<'.includes(letter));
const SINGLES = ALPHABET.length - 2;

/** Finds the imported memory's flag byte, which is all that differs between the shared and unshared binaries. */
function memoryFlagAt(bytes) {
  const name = Buffer.from('\x03env\x06memory\x02');
  const flagAt = bytes.indexOf(name) + name.length;
  if (flagAt < name.length || bytes[flagAt] !== 1) throw new Error('the binary must import env.memory, unshared and with a maximum');
  return flagAt;
}

/** The source of build/generated/binary.ts. `unpacker`, built from assembly/pack/unpack.ts, decodes it. */
export function embeddedBinary(bytes, unpacker) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const byRank = counts.map((_, byte) => byte).sort((a, b) => counts[b] - counts[a]);
  const spelling = [];
  byRank.forEach((byte, rank) => {
    spelling[byte] = rank < SINGLES ? ALPHABET[rank] : ALPHABET[SINGLES - 1 + Math.floor(rank / SINGLES)] + ALPHABET[rank % SINGLES];
  });
  const text = [...counts.keys(), ...bytes].map((byte) => spelling[byte]).join('');
  return [
    `export const UNPACKER: number[] = [${unpacker.join(',')}];`,
    `export const FIRST_PREFIX = ${ALPHABET[SINGLES].charCodeAt(0)};`,
    `export const TEXT: string = "${text}";`,
    `export const BYTE_LENGTH = ${bytes.length};`,
    `export const MEMORY_FLAG_AT = ${memoryFlagAt(bytes)};`,
    '',
  ].join('\n');
}
