// The part of a snapshot that holds the obstacles' last poses and reactions.
import { KeptPose, KeptPoses, PoseKnown, Shape } from '../../build/generated/bindings.js';
import type { SnapshotReader } from '../system/snapshot-reader.js';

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
/** Version 1 had x, y, z and the shape. */
const VERSION_1_LENGTH = 4;

interface Memory {
  readonly floats: Float32Array;
  readonly words: Uint32Array;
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

export function restorePoses({ floats, words }: Memory, poses: number, saved: Float32Array): void {
  for (let index = 0; index < saved.length / Saved.length; index++) {
    const pose = poses + index * KeptPoses.stride;
    let at = index * Saved.length;
    words[(pose + KeptPose.shape) >> 2] = saved[at + Saved.shape];
    words[(pose + KeptPose.known) >> 2] = saved[at + Saved.known];
    at += Saved.vectors;
    for (const field of VECTORS)
      for (let axis = 0; axis < 3; axis++) floats[((pose + field) >> 2) + axis] = saved[at++];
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

/** Takes and checks the section. A snapshot without one knows of no obstacles. */
export function readSaved(reader: SnapshotReader): Float32Array {
  const isVersion1 = reader.has('obstaclePlaces');
  if (!isVersion1 && !reader.has('obstacles')) return new Float32Array(0);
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
  return saved;
}
