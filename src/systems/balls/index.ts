export { Balls } from './balls.js';
export { writeInstanceMatrices, type InstanceArguments } from './instances.js';
export type {
  BallContacts,
  BallImpacts,
  BallRayArguments,
  BallRayHit,
  BallRaysArguments,
  BallsOptions,
  NewBall,
} from './types.js';
