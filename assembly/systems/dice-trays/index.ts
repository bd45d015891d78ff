export { TrayMisfit, traysEnergy, traysMisfit } from './queries';
export {
  DieRecord,
  DieStatus,
  TrayBatch,
  TrayImpactColumn,
  TrayRecord,
  TraySizes,
} from './records';
export { DieShape } from './shape';
export { traysRehearse, traysStep } from './step';
