export { prepareObstacles } from '../../collision/obstacles/prepare';
export { buildSurface, planSurface } from '../../collision/surfaces/fit';
export { Grip, Lacks, Meets, NearPair, SurfaceSearch } from '../../collision/surfaces/records';
export { Surface, SurfaceEdge, SurfaceFace } from '../../collision/surfaces/surface';
export { itemTreeBytes } from '../../geometry/proximity/items';
export { neoHookeanRestShape } from '../../kernels/elasticity/rest';
export { softBodyCalibrate } from './explicit/frequency';
export {
  softBodyAdvance,
  softBodyLand,
  softBodyLaunch,
  softBodyMeasureSubstep,
} from './explicit/substeps';
export { softBodyBalance, softBodyBalanceSpin } from './implicit/balance';
export { softBodyAudit } from './implicit/ledger';
export {
  softBodyAddContacts,
  softBodyEvaluate,
  softBodyEvaluateSmooth,
} from './implicit/objective';
export {
  softBodyAbandon,
  softBodyFindPlanes,
  softBodyFindSlip,
  softBodyPlanesFromMove,
  softBodyPlanesFromStart,
  softBodyReportLook,
  softBodySwapSleep,
} from './implicit/planes';
export { softBodyEnd, softBodyReact, softBodySettleForces } from './implicit/reactions';
export { softBodyBookSpin, softBodyRestoreSpin } from './implicit/spin';
export { softBodyUpdateFriction, Spring } from './implicit/springs';
export { softBodyBegin } from './implicit/stage';
export { softBodyDismissYielders, Yielder } from './implicit/yielding';
export { Border, BorderTerm } from './preconditioner/border';
export {
  softBodyClearBorder,
  softBodyFindContactBlocks,
  softBodyForgetWaivers,
  softBodyListChanges,
  softBodyMakeChanges,
} from './preconditioner/matching';
export { softBodyFactor, softBodyPrecondition } from './preconditioner/preconditioner';
export { softBodyDeparture, softBodyFindTurns } from './preconditioner/turning';
export { Chunk, ElementGroup, Front, Link, Piece, Solid, Solver, Tree, Vector } from './state/body';
export { softBodyRememberStrains } from './state/elements';
export { softBodyClose, softBodyReportSleep, softBodyWake, softBodyWakeAll } from './state/sleep';
export {
  softBodyLoad,
  softBodyShowMotion,
  softBodyTakePushes,
  softBodySumEnergies,
} from './state/transfer';
export { softBodyCombine, softBodyInner, softBodyLargest } from './state/vectors';
