export { networkSpringEnergy } from './energy';
export {
  Bundle,
  BundleDetail,
  BundleRun,
  Detail,
  Network,
  ParticleGroup,
  Patch,
  Tether,
} from './records';
export { networkStep } from './step';
export { networkLargestBits } from './transfer';
