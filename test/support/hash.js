// No imports: browsers load this file as it is.

/** FNV-1a over the bytes of typed arrays, as eight hex digits. */
export function hashOf(...arrays) {
  let hash = 0x811c9dc5;
  for (const array of arrays) {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++)
      hash = Math.imul(hash ^ bytes[index], 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, '0');
}
