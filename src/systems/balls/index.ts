export { Balls } from './balls.js';
export { writeInstanceMatrices, type InstanceArguments } from './instances.js';
export type { BallImpacts, BallRayArguments, BallRayHit, BallsOptions, NewBall } from './types.js';
