// Keeps where a system's items were before its last step, so that they can be drawn in between.
import { checkOutput } from '../arguments/arrays.js';
import type { DrawnFloats, Floats } from '../arguments/types.js';
import { checkNumber, FINITE, FRACTION, Keys, obeys } from '../arguments/values.js';
import type { SnapshotReader } from './snapshot-reader.js';
import type { Storage } from './storage.js';
import type { Interpolated } from './types.js';

type Name = keyof Interpolated;

/** One live array, and `width` floats an item of it as they were. */
interface Track {
  readonly name: Name;
  readonly section: string;
  readonly width: number;
  readonly live: Float32Array;
  /** Before the last step, and before the one that is running, which may yet be refused. */
  last: Float32Array;
  next: Float32Array;
}

const SECTIONS = { position: 'lastPosition', rotation: 'lastRotation' };
const QUATERNION = 4;

function blend({ last, live }: Track, alpha: number, out: Floats, length: number): void {
  for (let entry = 0; entry < length; entry++)
    out[entry] = (1 - alpha) * last[entry] + alpha * live[entry];
}

/** The shorter way round, and of unit length. */
function blendQuaternions({ last, live }: Track, alpha: number, out: Floats, length: number): void {
  for (let at = 0; at < length; at += QUATERNION) {
    let cosine = 0;
    for (let part = at; part < at + QUATERNION; part++) cosine += last[part] * live[part];
    const share = cosine < 0 ? alpha - 1 : 1 - alpha;
    let squared = 0;
    for (let part = at; part < at + QUATERNION; part++) {
      out[part] = share * last[part] + alpha * live[part];
      squared += out[part] * out[part];
    }
    const scale = squared > 0 ? 1 / Math.sqrt(squared) : 0;
    for (let part = at; part < at + QUATERNION; part++) out[part] *= scale;
  }
}

/** For a history that no WASM code reads, which then takes none of the pack's memory. */
export const OUTSIDE_PACK: Pick<Storage, 'f32'> = {
  f32: (lengthOrValues) => new Float32Array(lengthOrValues as number),
};

export class History {
  private readonly tracks: Track[];
  private readonly keys: Keys;

  /**
   * The arrays have room for `capacity` items. Leave `rotation` out if the items have none. A
   * system with two histories gives each a `prefix`, for its sections of a snapshot.
   */
  constructor(
    storage: Pick<Storage, 'f32'>,
    capacity: number,
    arrays: Partial<Record<Name, Float32Array>>,
    prefix = '',
  ) {
    this.keys = new Keys(Object.keys(arrays));
    this.tracks = Object.entries(arrays).map(([name, live]) => ({
      name: name as Name,
      section: prefix + SECTIONS[name as Name],
      width: live.length / Math.max(capacity, 1),
      live,
      last: storage.f32(live),
      next: storage.f32(live.length),
    }));
  }

  /** Before a step. Returns the address of the copy of the positions. */
  begin(count: number): number {
    for (const { live, next, width } of this.tracks)
      next.set(count * width < live.length ? live.subarray(0, count * width) : live);
    return this.tracks[0].next.byteOffset;
  }

  /** The step has been taken. */
  end(): void {
    for (const track of this.tracks) {
      const { last, next } = track;
      track.last = next;
      track.next = last;
    }
  }

  get liveArrays(): Float32Array[] {
    return this.tracks.map(({ live }) => live);
  }

  /** For a step that was taken in intervals: what `liveArrays` held when it began. */
  setLast(arrays: readonly Float32Array[]): void {
    this.tracks.forEach(({ last }, place) => last.set(arrays[place]));
  }

  /** The items [begin, end) have been put where they are, and are drawn there. */
  forget(begin: number, end: number): void {
    for (const { live, last, width } of this.tracks)
      last.set(live.subarray(begin * width, end * width), begin * width);
  }

  /** Item `from` has taken the index `to`. */
  move(from: number, to: number): void {
    for (const { last, width } of this.tracks)
      last.copyWithin(to * width, from * width, (from + 1) * width);
  }

  /** Throws unless `out`, the argument that is called `argument`, can be filled. */
  check(call: string, argument: string, out: Interpolated, count: number): void {
    this.keys.check(call, argument, out);
    for (const { name, width } of this.tracks) {
      if (name === 'position' || out[name] !== undefined)
        this.checkTarget(call, name, out[name], count * width);
    }
  }

  interpolate(call: string, alpha: number, out: Interpolated, count: number): void {
    checkNumber(call, 'alpha', alpha, FRACTION);
    this.check(call, 'the second argument', out, count);
    for (const track of this.tracks) {
      const target = out[track.name] as Floats | undefined;
      const mix = track.width === QUATERNION ? blendQuaternions : blend;
      if (target) mix(track, alpha, target, count * track.width);
    }
  }

  /** What has not moved is left out. */
  sections(count: number): Record<string, Float32Array> {
    const sections: Record<string, Float32Array> = {};
    for (const { section, width, live, last } of this.tracks) {
      const kept = last.subarray(0, count * width);
      if (kept.some((value, entry) => value !== live[entry])) sections[section] = kept;
    }
    return sections;
  }

  /** Takes and checks its sections. Returns the way to restore them, after the live arrays. */
  read(reader: SnapshotReader, count: number): () => void {
    const stored = this.tracks.map(({ section, width }) =>
      reader.has(section) ? reader.f32(section, count * width) : undefined,
    );
    if (stored.some((values) => values?.some((value) => !obeys(value, FINITE))))
      reader.refuse('is damaged: a last pose is out of range');
    return () => this.tracks.forEach(({ last, live }, place) => last.set(stored[place] ?? live));
  }

  private checkTarget(
    call: string,
    name: Name,
    value: DrawnFloats | undefined,
    least: number,
  ): void {
    const { buffer, byteOffset, byteLength, length } = checkOutput(call, name, value);
    if (length < least)
      throw new RangeError(`${call}: ${name} must have length ${least} or more, got ${length}`);
    for (const { live } of this.tracks) {
      const isApart =
        byteOffset >= live.byteOffset + live.byteLength ||
        live.byteOffset >= byteOffset + byteLength;
      if (buffer === live.buffer && !isApart)
        throw new RangeError(
          `${call}: ${name} is a live array; give it an array of its own to fill`,
        );
    }
  }
}
