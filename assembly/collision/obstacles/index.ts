export { CastCall, castRays } from './cast';
export { KeptPose, KeptPoses, PoseKnown } from './kept';
export { Shape } from './shape';
export { prepareObstacles } from './prepare';
export { ReactionSums } from './reactions';
export { Obstacle, TableHeader, TableLayout } from './table';
