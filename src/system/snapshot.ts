// The one snapshot format, in little-endian 32-bit words. docs/determinism.md describes it.
import { typedArrayName, wrongType } from '../arguments/errors.js';
import type { PackArray } from '../pack/core.js';

/** These numbers are stored, so they never change. */
export const enum SystemKind {
  balls = 1,
  springNetwork = 2,
  softBody = 3,
  diceBoxes = 4,
}

const KIND_NAMES = ['an unknown system', 'Balls', 'SpringNetwork', 'SoftBody', 'DiceBoxes'];
/** 'CARM'. */
const MARK = 0x4d524143;
const VERSION = 1;

const enum Header {
  mark,
  version,
  words,
  kind,
  fingerprint,
  sections,
  length,
}

let crcTable: Uint32Array | undefined;

/** CRC-32, as in zip, carried on from `crc`. */
function checksum(bytes: Uint8Array, crc = 0): number {
  const table = (crcTable ??= Uint32Array.from({ length: 256 }, (_, entry) => {
    for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0xedb88320 : 0);
    return entry;
  }));
  crc = ~crc;
  for (let index = 0; index < bytes.length; index++)
    crc = table[(crc ^ bytes[index]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

const bytesOf = (array: PackArray): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

/**
 * Sums up the options that a snapshot must match. It is stored, so give it only what the user gave
 * (checked copies, in the user's order), never what the system derived: a later release must arrive
 * at the same number.
 */
export function fingerprintOf(...options: (number | PackArray)[]): number {
  return options.reduce<number>(
    (crc, option) =>
      checksum(bytesOf(typeof option === 'number' ? Float32Array.of(option) : option), crc),
    0,
  );
}

/**
 * Sections are known by their place. A later release may add more after them, but never moves or
 * changes one.
 */
export function writeSnapshot(
  kind: SystemKind,
  fingerprint: number,
  sections: readonly PackArray[],
): Uint8Array {
  const words = new Uint32Array(
    sections.reduce((total, section) => total + 1 + section.length, Header.length + 1),
  );
  const bytes = new Uint8Array(words.buffer);
  words.set([MARK, VERSION, words.length, kind, fingerprint, sections.length]);
  let at: number = Header.length;
  for (const section of sections) {
    words[at++] = section.length;
    bytes.set(bytesOf(section), 4 * at);
    at += section.length;
  }
  words[at] = checksum(bytes.subarray(0, 4 * at));
  return bytes;
}

/**
 * A checked snapshot. Take and check every section, call `end`, and only then change the system.
 */
export class SnapshotReader {
  private readonly words: Uint32Array;
  private at: number = Header.length;
  private sectionsLeft: number;

  constructor(
    private readonly call: string,
    bytes: unknown,
    kind: SystemKind,
    fingerprint: number,
  ) {
    if (typedArrayName(bytes) !== 'Uint8Array')
      throw wrongType(call, 'bytes', 'a Uint8Array from snapshot()', bytes);
    // A copy is aligned, and no other thread can change it between the checks and their use.
    const copy = new Uint8Array(bytes as Uint8Array);
    const words = new Uint32Array(copy.buffer, 0, copy.length >> 2);
    if (words[Header.mark] !== MARK) this.refuse('is not a carom snapshot');
    if (words[Header.version] > VERSION)
      this.refuse(
        `has format version ${words[Header.version]}, which is newer than this release's ${VERSION}`,
      );
    if (words.length <= Header.length || copy.length !== 4 * words[Header.words])
      this.refuse(`is truncated or padded: its length, ${copy.length}, is not the one it states`);
    if (words[words.length - 1] !== checksum(copy.subarray(0, -4)) || words[Header.version] === 0)
      this.refuse('has been altered: its checksum does not match');
    if (words[Header.kind] !== kind)
      this.refuse(
        `is a snapshot of ${KIND_NAMES[words[Header.kind]] ?? KIND_NAMES[0]}, not of ${KIND_NAMES[kind]}`,
      );
    if (words[Header.fingerprint] !== fingerprint)
      this.refuse('is a snapshot of a system that was built with other options');
    this.words = words.subarray(0, -1);
    this.sectionsLeft = words[Header.sections];
  }

  /** The next section. Without `length`, it may have any. */
  u32(length?: number): Uint32Array {
    const found = this.words[this.at];
    const begin = this.at + 1;
    if (this.sectionsLeft-- <= 0 || !(begin + found <= this.words.length))
      this.refuse('is damaged: a section is missing');
    if (length !== undefined && found !== length)
      this.refuse(`is damaged: a section has ${found} entries in place of ${length}`);
    this.at = begin + found;
    return this.words.subarray(begin, this.at);
  }

  f32(length?: number): Float32Array {
    const section = this.u32(length);
    return new Float32Array(section.buffer, section.byteOffset, section.length);
  }

  end(): void {
    if (this.sectionsLeft !== 0 || this.at !== this.words.length)
      this.refuse('holds more than this release knows; it may come from a newer one');
  }

  refuse(problem: string): never {
    throw new RangeError(`${this.call}: bytes ${problem}`);
  }
}
