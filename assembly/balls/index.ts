export { ballsWorkingBytes } from './layout';
export { ballsEnergy, ballsStep } from './step';
export { BallRange } from './survey';
export { BallLimits, BallsRecord, BallStatus } from './world';
