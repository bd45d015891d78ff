export { CastCall, castRays } from './cast';
export { KeptPose, KeptPoses, PoseKnown } from './kept';
export { ObstacleRecord, ObstacleTable, Shape } from './obstacle';
export { prepareObstacles } from './prepare';
export { ReactionSums } from './reactions';
export { Obstacle, TableHeader, TableLayout, Travel } from './table';
