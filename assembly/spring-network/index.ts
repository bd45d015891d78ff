export { networkSpringEnergy } from './energy';
export { Bundle, BundleDetail, Detail, Group, Network, Patch, Tether } from './records';
export { networkStep } from './step';
export { networkLargestBits } from './transfer';
