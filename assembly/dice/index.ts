export { DiceBatch, DiceImpactColumn, DicePlane, DiceSizes } from './batch';
export { diceEnergy, diceMisfit, DiceMisfit } from './queries';
export { diceStep } from './step';
