export { CastCall, castRays } from './cast';
export { ClosestCall, closestPoints } from './closest';
export { KeptPose, KeptPoses, PoseKnown } from './kept';
export { Shape } from './shape';
export { ReactionSums } from './reactions';
export { Obstacle, TableHeader, TableLayout } from './table';
