// The poses that a system keeps from one step to the next.
import { Row } from '../../core/lanes/rows';
import { Shape } from './shape';
import { Pose } from './table';

export const enum PoseKnown {
  /** It is the pose at the end of a step. */
  fully,
  /** It is the pose that the system was built with, which only `kinematic` travels from. */
  atStart,
  /** It comes from a version 1 snapshot. */
  positionOnly,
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
  shape: Shape;
  known: PoseKnown;
}

export const enum KeptPoses {
  stride = 160,
}

@inline export function keptAt(poses: usize, index: i32): KeptPose {
  return changetype<KeptPose>(poses + <usize>index * KeptPoses.stride);
}
