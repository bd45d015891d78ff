import { BYTE_LENGTH, FIRST_PREFIX, MEMORY_FLAG_AT, SPELLINGS, TEXT } from '../../build/generated/binary.js';

const SHARED_WITH_MAXIMUM = 3;

/** The embedded WASM. tools/embed.js spells each byte as one character, or as a prefix and one more. */
export function binary(isShared: boolean): Uint8Array<ArrayBuffer> {
  const byteOf = new Uint8Array(128 * 128), bytes = new Uint8Array(BYTE_LENGTH);
  for (let byte = 0, at = 0; byte < 256; byte++) {
    const code = SPELLINGS.charCodeAt(at++);
    byteOf[code < FIRST_PREFIX ? code : (code << 7) | SPELLINGS.charCodeAt(at++)] = byte;
  }
  decode(TEXT, byteOf, bytes);
  if (isShared) bytes[MEMORY_FLAG_AT] = SHARED_WITH_MAXIMUM;
  return bytes;
}

function decode(text: string, byteOf: Uint8Array, bytes: Uint8Array): void {
  for (let index = 0, at = 0; index < BYTE_LENGTH; index++) {
    const code = text.charCodeAt(at++);
    bytes[index] = byteOf[code < FIRST_PREFIX ? code : (code << 7) | text.charCodeAt(at++)];
  }
}
