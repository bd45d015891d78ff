export { obstacleAt, ObstacleRecord, ObstacleTable, Shape } from './obstacle';
