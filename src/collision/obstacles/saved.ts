// The part of a snapshot that holds the obstacles' last poses and reactions.
import { KeptPose, KeptPoses, PoseKnown, Shape } from '../../../build/generated/bindings.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';

/** The floats of one obstacle in the `obstacles` section. */
export const enum Saved {
  shape = 0,
  known = 1,
  /** The vectors of `VECTORS`, three floats each. */
  vectors = 2,
  /** Force and torque, three floats each. */
  reaction = 17,
  length = 23,
}

const VECTORS = [
  KeptPose.position,
  KeptPose.direction,
  KeptPose.axisX,
  KeptPose.axisY,
  KeptPose.axisZ,
];
/** The `obstacleYields` section has the floats at these offsets, unless all are zero. */
export const YIELDS = /* @__PURE__ */ floatsOf(
  [KeptPose.shift, KeptPose.turn, KeptPose.meanVelocity, KeptPose.meanSpin],
  KeptPose.pushed,
);
/** And so has `obstacleMarks`. */
export const MARKS = [KeptPose.fall, KeptPose.signature];
/** Version 1 had x, y, z and the shape. */
const VERSION_1_LENGTH = 4;

function floatsOf(vectors: number[], last: number): number[] {
  return [...vectors.flatMap((vector) => [vector, vector + 4, vector + 8]), last];
}

interface Memory {
  readonly floats: Float32Array;
  readonly words: Uint32Array;
}

/** What a snapshot holds of a system's obstacles. */
export interface SavedObstacles {
  readonly obstacles: Float32Array;
  readonly obstacleYields: Float32Array | undefined;
  readonly obstacleMarks: Float32Array | undefined;
}

export function saveFloats(
  { floats }: Memory,
  poses: number,
  count: number,
  fields: readonly number[],
): Float32Array | undefined {
  const saved = new Float32Array(count * fields.length);
  for (let index = 0, at = 0; index < count; index++) {
    const pose = poses + index * KeptPoses.stride;
    for (const field of fields) saved[at++] = floats[(pose + field) >> 2];
  }
  return saved.some((value) => value !== 0) ? saved : undefined;
}

export function savePoses({ floats, words }: Memory, poses: number, count: number): Float32Array {
  const saved = new Float32Array(count * Saved.length);
  for (let index = 0; index < count; index++) {
    const pose = poses + index * KeptPoses.stride;
    let at = index * Saved.length;
    saved[at + Saved.shape] = words[(pose + KeptPose.shape) >> 2];
    saved[at + Saved.known] = words[(pose + KeptPose.known) >> 2];
    at += Saved.vectors;
    for (const field of VECTORS)
      for (let axis = 0; axis < 3; axis++) saved[at++] = floats[((pose + field) >> 2) + axis];
  }
  return saved;
}

export function restorePoses(
  { floats, words }: Memory,
  poses: number,
  { obstacles: saved, obstacleYields, obstacleMarks }: SavedObstacles,
): void {
  for (let index = 0; index < saved.length / Saved.length; index++) {
    const pose = poses + index * KeptPoses.stride;
    let at = index * Saved.length;
    // The unused fourth float of a vector may have been spoiled along with the rest.
    words.fill(0, pose >> 2, (pose + KeptPoses.stride) >> 2);
    words[(pose + KeptPose.shape) >> 2] = saved[at + Saved.shape];
    words[(pose + KeptPose.known) >> 2] = saved[at + Saved.known];
    at += Saved.vectors;
    for (const field of VECTORS)
      for (let axis = 0; axis < 3; axis++) floats[((pose + field) >> 2) + axis] = saved[at++];
    at = index * YIELDS.length;
    for (const field of YIELDS) floats[(pose + field) >> 2] = obstacleYields?.[at++] ?? 0;
    at = index * MARKS.length;
    for (const field of MARKS) floats[(pose + field) >> 2] = obstacleMarks?.[at++] ?? 0;
  }
}

function fromVersion1(places: Float32Array): Float32Array {
  const saved = new Float32Array((places.length / VERSION_1_LENGTH) * Saved.length);
  for (let from = 0, at = 0; from < places.length; from += VERSION_1_LENGTH, at += Saved.length) {
    saved.set(places.subarray(from, from + 3), at + Saved.vectors);
    saved[at + Saved.shape] = places[from + 3];
    saved[at + Saved.known] = PoseKnown.positionOnly;
  }
  return saved;
}

const isCode = (value: number, most: number): boolean =>
  Number.isInteger(value) && value >= 0 && value <= most;

/** Takes and checks the sections. A snapshot without them knows of no obstacles. */
export function readSaved(reader: SnapshotReader): SavedObstacles {
  const isVersion1 = reader.has('obstaclePlaces');
  if (!isVersion1 && !reader.has('obstacles'))
    return { obstacles: new Float32Array(0), obstacleYields: undefined, obstacleMarks: undefined };
  const section = reader.f32(isVersion1 ? 'obstaclePlaces' : 'obstacles');
  const damaged = 'is damaged: a value of its obstacles is out of range';
  if (section.length % (isVersion1 ? VERSION_1_LENGTH : Saved.length) !== 0) reader.refuse(damaged);
  const saved = isVersion1 ? fromVersion1(section) : section;
  for (let at = 0; at < saved.length; at += Saved.length) {
    const isGood =
      isCode(saved[at + Saved.shape], Shape.mesh) &&
      isCode(saved[at + Saved.known], PoseKnown.positionOnly) &&
      saved.subarray(at, at + Saved.reaction).every(Number.isFinite);
    if (!isGood) reader.refuse(damaged);
  }
  const optional = (name: string, fields: readonly number[]): Float32Array | undefined => {
    if (!reader.has(name)) return undefined;
    const values = reader.f32(name, (saved.length / Saved.length) * fields.length);
    if (!values.every(Number.isFinite)) reader.refuse(damaged);
    return values;
  };
  return {
    obstacles: saved,
    obstacleYields: optional('obstacleYields', YIELDS),
    obstacleMarks: optional('obstacleMarks', MARKS),
  };
}
