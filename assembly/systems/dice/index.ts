export { DiceBatch, DiceImpactColumn, DicePlane, DiceRest, DiceSizes } from './batch';
export { diceEnergy, diceMisfit, DiceMisfit, diceSideFacing } from './queries';
export { diceStep } from './step';
