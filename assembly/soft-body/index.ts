export { neoHookeanRestShape } from '../elasticity/rest';
export { softBodyBalance } from './balance';
export { Chunk, Front, ElementGroup, Link, Solid, Solver, Tree, Vector } from './body';
export { softBodyEvaluate } from './objective';
export { ContactBlocks, softBodyContact } from './obstacles';
export { softBodyFactor, softBodyPrecondition } from './preconditioner';
export { softBodyBegin, softBodyEnd } from './state';
export { softBodyCombine, softBodyInner, softBodyLargest } from './vectors';
