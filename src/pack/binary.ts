import { BYTE_LENGTH, CODE_LENGTH, FIRST_PREFIX, MEMORY_FLAG_AT, TEXT, UNPACKER } from '../../build/generated/binary.js';

/** The exports of assembly/pack/unpack.ts. */
interface Unpacker {
  memory: WebAssembly.Memory;
  textAddress(): number;
  unpack(byteLength: number, codeLength: number, firstPrefix: number): void;
}

const SHARED_WITH_MAXIMUM = 3;

export const hasSimd = (): boolean => WebAssembly.validate(new Uint8Array(UNPACKER));

/** The embedded WASM. It throws where compiling does. */
export function binary(isShared: boolean): Uint8Array<ArrayBuffer> {
  const { memory, textAddress, unpack } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(UNPACKER))).exports as unknown as Unpacker;
  new TextEncoder().encodeInto(TEXT, new Uint8Array(memory.buffer, textAddress()));
  unpack(BYTE_LENGTH, CODE_LENGTH, FIRST_PREFIX);
  const bytes = new Uint8Array(memory.buffer, textAddress() + BYTE_LENGTH, BYTE_LENGTH);
  if (isShared) bytes[MEMORY_FLAG_AT] = SHARED_WITH_MAXIMUM;
  return bytes;
}
