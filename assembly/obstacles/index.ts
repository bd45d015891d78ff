export { ObstacleRecord, ObstacleTable, Shape } from './obstacle';
