export { neoHookeanRestShape } from '../../kernels/elasticity/rest';
export { prepareObstacles } from '../../collision/obstacles/prepare';
export { softBodyBalance, softBodyBalanceSpin } from './balance';
export { Chunk, ElementGroup, Front, Link, Piece, Solid, Solver, Tree, Vector } from './body';
export { Border, BorderTerm } from './border';
export { SoftContact, Grip, softBodyClearContacts, softBodyCountTouching } from './contact';
export { softBodyUpdateFriction } from './contact-forces';
export { softBodyCatchCrossings } from './crossings';
export { softBodyRememberStrains } from './elements';
export { softBodyAddMissedFaces, softBodyMeasureFaces } from './faces';
export { softBodyAudit } from './ledger';
export {
  softBodyClearBorder,
  softBodyFindContactBlocks,
  softBodyForgetWaivers,
  softBodyListChanges,
  softBodyMakeChanges,
} from './matching';
export { softBodyAddContacts, softBodyEvaluate, softBodyTouch } from './objective';
export { softBodyFreeze, softBodyFreezeAtStart } from './planes';
export { softBodyFactor, softBodyPrecondition } from './preconditioner';
export { softBodyEnd, softBodyReact, softBodySettleForces } from './reactions';
export { Picked, SelfSearch, Shell, softBodyMeetItself, softBodySearchBytes } from './self-search';
export { softBodyBookSpin, softBodyRestoreSpin } from './spin';
export { softBodyBegin } from './state';
export { SkinEdge, SkinFace, Skin } from './surface';
export { softBodyDeparture, softBodyFindTurns } from './turning';
export { softBodyCombine, softBodyInner, softBodyLargest } from './vectors';
export { softBodyDismissYielders, softBodyReportYields, Yielder } from './yielding';
