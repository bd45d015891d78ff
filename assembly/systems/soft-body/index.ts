export { neoHookeanRestShape } from '../../kernels/elasticity/rest';
export { prepareObstacles } from '../../collision/obstacles/prepare';
export { softBodyBalance, softBodyBalanceSpin } from './implicit/balance';
export { Chunk, ElementGroup, Front, Link, Piece, Solid, Solver, Tree, Vector } from './state/body';
export { Border, BorderTerm } from './preconditioner/border';
export { SoftContact, Grip, softBodyClearContacts, softBodyCountTouching } from './contact';
export { softBodyUpdateFriction } from './implicit/springs';
export { softBodyCatchCrossings } from './crossings';
export { softBodyRememberStrains } from './state/elements';
export { softBodyAddMissedFaces, softBodyMeasureFaces } from './faces';
export { softBodyAudit } from './implicit/ledger';
export {
  softBodyClearBorder,
  softBodyFindContactBlocks,
  softBodyForgetWaivers,
  softBodyListChanges,
  softBodyMakeChanges,
} from './preconditioner/matching';
export { softBodyAddContacts, softBodyEvaluate, softBodyTouch } from './implicit/objective';
export { softBodyFreeze, softBodyFreezeAtStart } from './planes';
export { softBodyFactor, softBodyPrecondition } from './preconditioner/preconditioner';
export { softBodyEnd, softBodyReact, softBodySettleForces } from './implicit/reactions';
export { Picked, SelfSearch, Shell, softBodyMeetItself, softBodySearchBytes } from './self-search';
export { softBodyBookSpin, softBodyRestoreSpin } from './implicit/spin';
export { softBodyBegin } from './implicit/stage';
export { SkinEdge, SkinFace, Skin } from './surface';
export { softBodyDeparture, softBodyFindTurns } from './preconditioner/turning';
export { softBodyCombine, softBodyInner, softBodyLargest } from './state/vectors';
export { softBodyDismissYielders, softBodyReportYields, Yielder } from './implicit/yielding';
