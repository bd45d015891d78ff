export { GridLimits } from '../spatial/grid';
export { BallBatch } from './batches';
export { ballsEnergy, ballsStep } from './step';
export { BallLimits, BallsRecord, BallStatus } from './world';
