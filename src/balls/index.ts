export { Balls } from './balls.js';
export { writeInstanceMatrices, type InstanceArguments } from './instances.js';
export type { BallImpacts, BallsOptions, NewBall } from './types.js';
