export { Solid, Chunk, Front, Group, FactorHistory, Link, Solver, Tree, Vector } from './body';
export { softBodyRestShape } from './elements';
export { softBodyEnergy } from './objective';
export { softBodyFactor } from './preconditioner';
export { StepOutcome, softBodyStep } from './step';
