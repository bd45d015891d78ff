import { wrongType } from '../arguments/errors.js';
import { checksum, tagOf } from './checksum.js';
import { Header, KIND_NAMES, MARK, VERSION, type SystemKind } from './snapshot-format.js';

/** A copy is aligned, and no other thread can change it between the checks and their use. */
function copyOf(call: string, bytes: unknown): Uint8Array {
  if (ArrayBuffer.isView(bytes))
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
  // By its tag, since it may come from another realm.
  if (/ArrayBuffer\]$/.test(Object.prototype.toString.call(bytes)))
    return new Uint8Array(bytes as ArrayBuffer).slice();
  throw wrongType(
    call,
    'bytes',
    'a Uint8Array from snapshot(), or an ArrayBuffer or another view of its bytes',
    bytes,
  );
}

/**
 * A checked snapshot. Take and check every section, call `end`, and only then change the system.
 */
export class SnapshotReader {
  readonly version: number;
  /** In version 1, the one checksum of all the options. */
  readonly fingerprint: number;
  /** From version 2 on, the checksum of each option, by its tag. */
  readonly options = new Map<number, number>();
  private readonly sections = new Map<number, Uint32Array>();
  private readonly unread = new Set<number>();

  /** `version1Sections` names the sections of version 1, which knows them only by their place. */
  constructor(
    private readonly call: string,
    bytes: unknown,
    kind: SystemKind,
    version1Sections: readonly string[],
  ) {
    const words = this.checkEnvelope(copyOf(call, bytes), kind);
    this.version = words[Header.version];
    this.fingerprint = words[Header.options];
    let at: number = Header.length;
    const take = (length: number): Uint32Array => {
      if (at + length > words.length) this.refuse('is damaged: a section is missing');
      at += length;
      return words.subarray(at - length, at);
    };
    const options = take(this.version === 1 ? 0 : 2 * words[Header.options]);
    for (let entry = 0; entry < options.length; entry += 2)
      this.options.set(options[entry], options[entry + 1]);
    for (let place = 0; place < words[Header.sections]; place++) {
      const tag = this.version === 1 ? tagOf(version1Sections[place] ?? '') : take(1)[0];
      if (this.sections.has(tag)) this.refuse('is damaged: a section comes twice');
      const [length] = take(1);
      this.sections.set(tag, take(length));
      this.unread.add(tag);
    }
    if (at !== words.length) this.refuse('is damaged: it goes on after its last section');
  }

  has(name: string): boolean {
    return this.sections.has(tagOf(name));
  }

  /** A section. Without `length`, it may have any. */
  u32(name: string, length?: number): Uint32Array {
    const tag = tagOf(name);
    const section = this.sections.get(tag);
    if (!section) this.refuse(`is damaged: its ${name} section is missing`);
    if (length !== undefined && section.length !== length) {
      this.refuse(
        `is damaged: its ${name} section has ${section.length} entries in place of ${length}`,
      );
    }
    this.unread.delete(tag);
    return section;
  }

  i32(name: string, length?: number): Int32Array {
    const section = this.u32(name, length);
    return new Int32Array(section.buffer, section.byteOffset, section.length);
  }

  f32(name: string, length?: number): Float32Array {
    const section = this.u32(name, length);
    return new Float32Array(section.buffer, section.byteOffset, section.length);
  }

  /** Refuses a snapshot with a section that was not taken, since it would not open whole. */
  end(): void {
    if (this.unread.size > 0)
      this.refuse('holds more than this release knows; it may come from a newer one');
  }

  refuse(problem: string): never {
    throw new RangeError(`${this.call}: bytes ${problem}`);
  }

  /** Returns the words before the checksum. */
  private checkEnvelope(bytes: Uint8Array, kind: SystemKind): Uint32Array {
    const words = new Uint32Array(bytes.buffer, 0, bytes.length >> 2);
    const version = words[Header.version];
    if (words[Header.mark] !== MARK) this.refuse('is not a carom snapshot');
    if (version > VERSION)
      this.refuse(`has format version ${version}, which is newer than this release's ${VERSION}`);
    if (words.length <= Header.length || bytes.length !== 4 * words[Header.words]) {
      this.refuse(`is truncated or padded: its length, ${bytes.length}, is not the one it states`);
    }
    if (words[words.length - 1] !== checksum(bytes.subarray(0, -4)) || version === 0) {
      this.refuse('has been altered: its checksum does not match');
    }
    if (words[Header.kind] !== kind) {
      this.refuse(
        `is a snapshot of ${KIND_NAMES[words[Header.kind]] ?? KIND_NAMES[0]}, not of ${KIND_NAMES[kind]}`,
      );
    }
    return words.subarray(0, -1);
  }
}
