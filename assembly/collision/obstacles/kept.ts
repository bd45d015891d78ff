// The poses that a system keeps from one step to the next.
import { Row } from '../../core/lanes/rows';
import { Shape } from './shape';
import { Pose } from './table';

export const enum PoseKnown {
  fully = 0,
  /** It comes from a version 1 snapshot. */
  positionOnly = 2,
}

@unmanaged export class KeptPose extends Pose {
  /** How far an obstacle with a mass had yielded from this pose, and by what rotation vector. */
  shift: Row;
  turn: Row;
  /** Its velocity and spin as given, averaged over the last steps in which it was pushed. */
  meanVelocity: Row;
  meanSpin: Row;
  /** 1 if it was pushed in the last step. It then fades to 0. */
  pushed: f32;
  /** Its body's speed along gravity, once that has had this step's reaction. */
  fall: f32;
  /** See changes.ts. It is 0 in a system that does not sleep. */
  signature: f32;
  shape: Shape;
  known: PoseKnown;
}

export const enum KeptPoses {
  stride = 176,
}

@inline export function keptAt(poses: usize, index: i32): KeptPose {
  return changetype<KeptPose>(poses + <usize>index * KeptPoses.stride);
}
