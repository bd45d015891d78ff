export { DistancesCall, projectDistances } from './project';
