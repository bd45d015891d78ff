export { prepareObstacles } from '../../collision/obstacles/prepare';
export { findChanges } from '../../collision/obstacles/changes';
export { EdgeWatch, NetworkEdge } from './contact/edges/records';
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
export { networkBallSearchBytes } from './self-collision/balls/search';
export {
  FeatureGroup,
  Features,
  OpenFaces,
  SurfacePair,
  SurfacePairs,
} from './self-collision/faces/records';
export { BallPair, SelfCollision } from './self-collision/records';
export { itemTreeBytes } from '../../geometry/proximity/items';
export { networkAdvance, networkSave } from './step';
export { Tether } from './rods/tethers';
export { networkLargestBits } from './transfer';
export { Grove, TreeJoint, TreeRod } from './rods/trees';
