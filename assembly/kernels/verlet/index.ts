export { StepCall } from './call';
export { VerletCall, verletStep } from './position';
export { VelocityVerletCall, velocityVerletHalfStep } from './velocity';
