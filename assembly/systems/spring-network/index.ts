export { prepareObstacles } from '../../collision/obstacles/prepare';
export { findChanges } from '../../collision/obstacles/changes';
export { EdgeWatch, NetworkEdge } from './contact/edges';
export { PosedPlace } from './pose';
export { BundleLengths } from './rods/lengths';
export {
  networkFirstDifference,
  networkGridChecksum,
  networkHasChanged,
  networkIsDisturbed,
  networkLeanOn,
  networkStop,
} from './sleep';
export { Bundle, BundleDetail, BundleLayout, BundleRun } from './bundles';
export { networkSpringEnergy } from './energy';
export { NetworkPiece } from './falling';
export { ParticleHistory, ParticleLayout } from './particles';
export { networkFindPaths, SpringLink } from './rods/paths';
export { Network, NetworkPart, Patch } from './records';
export { networkSearchBytes } from './self-collision/paths';
export { BallPair, SelfCollision, SurfacePair } from './self-collision/records';
export { networkAdvance, networkSave } from './step';
export { Tether } from './rods/tethers';
export { networkLargestBits } from './transfer';
export { Grove, TreeJoint, TreeRod } from './rods/trees';
