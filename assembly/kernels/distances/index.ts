export { anyOutside } from '../../core/pack/range';
export { ConstraintsCall, Schedule } from '../constraints/schedule';
export { DistancesCall } from './call';
export { projectDistances } from './project';
