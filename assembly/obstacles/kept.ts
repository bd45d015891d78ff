// The poses that a system keeps from one step to the next.
import { Shape } from './obstacle';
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
  shape: Shape;
  known: PoseKnown;
}

export const enum KeptPoses {
  stride = 96,
}

@inline export function keptAt(poses: usize, index: i32): KeptPose {
  return changetype<KeptPose>(poses + <usize>index * KeptPoses.stride);
}
