import type { PackArray } from '../pack/core.js';
import { bytesOf, checksum, tagOf } from './checksum.js';
import { Header, MARK, VERSION, type SystemKind } from './snapshot-format.js';
import { SnapshotReader } from './snapshot-reader.js';

/**
 * A number counts as its f32. An option that is `undefined` is not stored, so one that is added
 * later can default to that.
 */
export type OptionValue = number | boolean | string | PackArray | undefined;

/**
 * What a system's snapshots hold of its options. The functions are called once, when first needed.
 */
export interface SnapshotSpec {
  readonly kind: SystemKind;
  /**
   * The options that shape the system and are no part of its state, by the user's names for them.
   * They are stored, so give only what the user gave (checked copies, in the user's order), never
   * what the system derived: a later release must arrive at the same numbers.
   */
  options(): Record<string, OptionValue>;
  /**
   * What an earlier release stored for options whose default has changed. Its snapshots open too.
   */
  readonly formerly?: Record<string, OptionValue>;
  /** For a system that had format version 1. */
  readonly version1?: {
    /** Names for its sections, in their stored order. */
    readonly sections: readonly string[];
    /**
     * `fingerprintOf` the options that the system was built with; undefined if it uses one that
     * version 1 did not have.
     */
    fingerprint(): number | undefined;
  };
}

function checksumOfOption(value: OptionValue): number | undefined {
  if (value === undefined) return undefined;
  if (typeof value === 'string') return tagOf(value);
  const values = typeof value === 'object' ? value : Float32Array.of(Number(value));
  // Adding 0 turns −0 into 0, as a trip through JSON does.
  return checksum(
    bytesOf(values instanceof Float32Array ? values.map((each) => each + 0) : values),
  );
}

/** Writes and opens the snapshots of one system. */
export class Snapshots {
  private checksums: Map<string, number | undefined> | undefined;
  private version1: { fingerprint: number | undefined } | undefined;

  constructor(private readonly spec: SnapshotSpec) {}

  /**
   * Sections are known by their names. A later release may add more, but never changes what a name
   * means.
   */
  write(sections: Record<string, PackArray | undefined>): Uint8Array<ArrayBuffer> {
    const options = [...this.optionChecksums()].flatMap(([name, sum]) =>
      sum === undefined ? [] : [tagOf(name), sum],
    );
    const stored = Object.entries(sections).filter(
      (entry): entry is [string, PackArray] => entry[1] !== undefined,
    );
    let at = Header.length + options.length;
    const words = new Uint32Array(
      stored.reduce((total, [, section]) => total + 2 + section.length, at + 1),
    );
    const bytes = new Uint8Array(words.buffer);
    words.set([
      MARK,
      VERSION,
      words.length,
      this.spec.kind,
      options.length / 2,
      stored.length,
      ...options,
    ]);
    for (const [name, section] of stored) {
      words[at++] = tagOf(name);
      words[at++] = section.length;
      bytes.set(bytesOf(section), 4 * at);
      at += section.length;
    }
    words[at] = checksum(bytes.subarray(0, 4 * at));
    return bytes;
  }

  /** Checks everything but what the sections hold. */
  open(call: string, bytes: unknown): SnapshotReader {
    const reader = new SnapshotReader(
      call,
      bytes,
      this.spec.kind,
      this.spec.version1?.sections ?? [],
    );
    const problem = reader.version === 1 ? this.version1Mismatch(reader) : this.mismatch(reader);
    if (problem)
      reader.refuse(`is a snapshot of a system that was built with other options: ${problem}`);
    return reader;
  }

  private version1Mismatch({ fingerprint }: SnapshotReader): string | undefined {
    this.version1 ??= { fingerprint: this.spec.version1?.fingerprint() };
    return fingerprint === this.version1.fingerprint
      ? undefined
      : 'format version 1 needs them all to match, and does not record which differs';
  }

  private mismatch({ options: stored }: SnapshotReader): string | undefined {
    const own = [...this.optionChecksums()];
    const { formerly = {} } = this.spec;
    const isFormer = (name: string): boolean =>
      name in formerly && stored.get(tagOf(name)) === checksumOfOption(formerly[name]);
    const differing = own
      .filter(([name, sum]) => stored.get(tagOf(name)) !== sum && !isFormer(name))
      .map(([name]) => name);
    if (differing.length > 0) return `it differs in ${differing.join(', ')}`;
    const ownCount = own.filter(([, sum]) => sum !== undefined).length;
    return stored.size > ownCount ? 'it has one that this release lacks' : undefined;
  }

  private optionChecksums(): Map<string, number | undefined> {
    this.checksums ??= new Map(
      Object.entries(this.spec.options()).map(([name, value]) => [name, checksumOfOption(value)]),
    );
    return this.checksums;
  }
}
