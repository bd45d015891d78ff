// The embedded WASM is text that gzips to two thirds of what base64 would; tools/encode.js writes
// it. Base64 hides repeats from a compressor, since it writes a byte in three ways by its place.
// Here a byte, or a common run of bytes, is always the same character, or for a rare one a few. And
// the same instructions recur on other locals, so the locals' indices are kept apart.
import type { Binary } from './code.js';

/** The numbers from 0 to 86 are the characters from '(' to '~'. Each '!' before one adds 87. */
const FIRST_CODE = 40;
const CODES = 87;

/** The opcodes local.get, local.set and local.tee. Other bytes of these values do no harm. */
const namesLocal = (byte: number): boolean => byte >= 0x20 && byte <= 0x22;

function numbersIn(text: string): Uint16Array {
  const numbers = new Uint16Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - FIRST_CODE;
    if (digit < 0) numbers[count] += CODES;
    else numbers[count++] += digit;
  }
  return numbers.subarray(0, count);
}

/** A fresh copy of the bytes, which import an unshared memory. */
export function decode(binary: Binary): Uint8Array<ArrayBuffer> {
  const words = binary.words.split(' ').map(numbersIn);
  const instructions = numbersIn(binary.instructions);
  const locals = numbersIn(binary.locals);
  const bytes = new Uint8Array(binary.length);
  let nextLocal = 0;
  let length = 0;
  for (let at = 0; at < instructions.length; at++) {
    const word = words[instructions[at]];
    for (let place = 0; place < word.length; place++) {
      bytes[length++] = word[place];
      if (namesLocal(word[place]) && nextLocal < locals.length)
        bytes[length++] = locals[nextLocal++];
    }
  }
  return bytes;
}
