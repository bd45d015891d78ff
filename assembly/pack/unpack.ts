// A tiny module of its own that turns the embedded text back into the main binary; tools/embed.js has the format.
// The same loop in JS, which starts out interpreted, took longer than all the rest of `createPack`.

/** From the code of a spelling to its byte. */
const BYTE_OF = memory.data(128 * 128);

/** The memory has a fixed size: growing it would detach a buffer, after which V8 slows every typed array in the process. */
export function textAddress(): usize {
  return __heap_base;
}

/** Decodes in place. The text begins with the spellings of the bytes 0 to 255. */
export function unpack(byteLength: i32, firstPrefix: u32): void {
  for (let index = -256, at = __heap_base; index < byteLength; index++) {
    let code: u32 = load<u8>(at++);
    if (code >= firstPrefix) code = (code << 7) | load<u8>(at++);
    if (index < 0) store<u8>(BYTE_OF + code, index);
    else store<u8>(__heap_base + index, load<u8>(BYTE_OF + code));
  }
}

/** Never called. It makes this module the test for SIMD. */
export function needsSimd(address: usize): void {
  v128.store(address, i32x4.neg(v128.load(address)));
}
