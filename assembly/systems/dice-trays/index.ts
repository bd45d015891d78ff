export { TrayMisfit, traysEnergy, traysMisfit } from './results/queries';
export {
  DieRecord,
  DieStatus,
  TrayBatch,
  TrayImpactColumn,
  TrayRecord,
  TraySizes,
} from './state/records';
export { DieShape } from './state/shape';
export { traysRehearse, traysStep } from './step';
