export { itemTreeBytes } from '../../geometry/proximity/items';
export { worldCalm, worldMarkParty, worldMarkWords } from './calm';
export {
  worldDrivenSpeed,
  worldObstacleMark,
  worldResumeObstacles,
  worldRetimeObstacles,
} from './obstacles';
export { Pace, worldEngage, worldPlanBeats, worldPlanRounds } from './search/pace';
export { TrialSize } from './search/points';
export { worldSearch } from './search/search';
export { buildTrees, surveyParty, weighParty } from './search/shapes';
export { worldEndBeat, worldEndRound, worldHandToBalls } from './solver/exchange';
export { worldSolveBeat } from './solver/solve';
export { Meeting } from './state/meeting';
export { Memory, worldForgetParty } from './state/memories';
export { Node } from './state/node';
export { Party, PartyKind } from './state/party';
export { Stage, StageRoom } from './state/stage';
