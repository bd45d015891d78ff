export { prepareObstacles } from '../../collision/obstacles/prepare';
export { GridLimits } from '../../kernels/spatial/grid';
export { BatchSize } from './batches';
export { ballsKineticEnergy, ballsPotentialEnergy } from './energy';
export { HeldPartner } from './held';
export { BallRay, ballsCastRay } from './rays';
export { ballsStep } from './step';
export { SupportLayout } from './support';
export { BallLimits, BallsRecord } from './world';
