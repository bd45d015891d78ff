// A tiny module of its own that turns the embedded text back into the main binary; tools/embed.js has the format.
// The same loop in JS, which starts out interpreted, took longer than all the rest of `createPack`.

/** From a spelling to its byte. */
const BYTE_OF = memory.data(128 * 128);

/** The memory has a fixed size: growing it would detach a buffer, after which V8 slows every typed array in the process. */
export function textAddress(): usize {
  return __heap_base;
}

/** Leaves the binary `byteLength` bytes past the start of the text. */
export function unpack(byteLength: i32, codeLength: usize, firstPrefix: u32): void {
  for (let index = -256, at = __heap_base; index < byteLength; index++) {
    let spelling: u32 = load<u8>(at++);
    if (spelling >= firstPrefix) spelling = (spelling << 7) | load<u8>(at++);
    if (index < 0) store<u8>(BYTE_OF + spelling, index);
    else store<u8>(__heap_base + index, load<u8>(BYTE_OF + spelling));
  }
  const codeEnd = __heap_base + codeLength;
  for (let code = __heap_base, locals = codeEnd, out = __heap_base + byteLength; code < codeEnd; code++) {
    const byte: u32 = load<u8>(code);
    store<u8>(out++, byte);
    if (byte - 32 < 3) store<u8>(out++, load<u8>(locals++));
  }
}

/** Never called. It makes this module the test for SIMD. */
export function needsSimd(address: usize): void {
  v128.store(address, i32x4.neg(v128.load(address)));
}
