export { prepareObstacles } from '../obstacles/prepare';
export { GridLimits } from '../spatial/grid';
export { BatchSize } from './batches';
export { ballsKineticEnergy, ballsPotentialEnergy } from './energy';
export { HeldPartner } from './held';
export { BallRay, ballsCastRay } from './rays';
export { ballsStep } from './step';
export { SupportLayout } from './support';
export { BallLimits, BallsRecord } from './world';
