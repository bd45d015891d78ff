// Where obstacles are when contacts are measured. Turning one back from the end of the step takes
// longer than a contact, so each thread keeps the last few poses until its pass is over.
import { copyPose, poseAt } from '../../../collision/obstacles/motion';
import { obstacleAt, Pose } from '../../../collision/obstacles/table';
import { NetworkPart } from '../records';
import { ContactScratch, scratchFor } from './scratch';

const KEPT_POSES = 8;
const POSE_BYTES: usize = 96;

@unmanaged class KnownPose extends Pose {
  /** Or −1. */
  obstacle: i32;
}

@inline function knownAt(place: i32): KnownPose {
  return changetype<KnownPose>(scratchFor<usize>(ContactScratch.poses) + <usize>place * POSE_BYTES);
}

export function forgetPoses(): void {
  for (let place = 0; place < KEPT_POSES; place++) knownAt(place).obstacle = -1;
}

/** It lasts until this is next called. */
@inline export function contactPoseOf(part: NetworkPart, index: i32): Pose {
  const obstacle = obstacleAt(index);
  const known = knownAt(index % KEPT_POSES);
  // One with a mass may have been pushed since.
  if (known.obstacle != index || obstacle.inverseMass > 0) {
    copyPose(known, poseAt(obstacle, part.contactTime));
    known.obstacle = index;
  }
  return known;
}
