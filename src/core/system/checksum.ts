import type { PackArray } from '../pack/core.js';

const TABLE = Uint32Array.from({ length: 256 }, (_, entry) => {
  for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
  return entry;
});

/** CRC-32, as in zip, carried on from `crc`. */
export function checksum(bytes: Uint8Array, crc = 0): number {
  crc = ~crc;
  for (let index = 0; index < bytes.length; index++)
    crc = TABLE[(crc ^ bytes[index]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export const bytesOf = (array: PackArray): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/** The word that stands for a name in a snapshot. Names are ASCII. */
export const tagOf = (name: string): number =>
  checksum(Uint8Array.from(name, (letter) => letter.charCodeAt(0)));

/**
 * All that a version 1 snapshot has of the options: one checksum of them, in an order that is fixed
 * for each system.
 */
export function fingerprintOf(...options: (number | PackArray)[]): number {
  return options.reduce<number>(
    (crc, option) =>
      checksum(bytesOf(typeof option === 'number' ? Float32Array.of(option) : option), crc),
    0,
  );
}
