export { networkEnergy } from './energy';
export { Bundle, Detail, Group, Material, Method, Network, Patch, Scatter, Tether } from './records';
export { networkStep } from './step';
export { networkSurvey, Survey } from './transfer';
