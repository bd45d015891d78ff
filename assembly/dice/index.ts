export { BodyArrays, DiceBatch, DiceColumn, DiceImpactColumn, DiceSizes } from './batch';
export { diceEnergy, diceMisfit, diceSideUp, DiceMisfit } from './queries';
export { diceStep } from './step';
