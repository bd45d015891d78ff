// `carom/d3`: forces for d3-force and d3-force-3d, neither of which it imports.
export { forceCollide, type ForceCollide } from './kernels/d3/collide.js';
export { forceLink, type ForceLink } from './kernels/d3/link.js';
export { forceManyBody, type ForceManyBody } from './kernels/d3/many-body.js';
export type {
  Accessor,
  Force,
  SimulationLinkDatum,
  SimulationNodeDatum,
} from './kernels/d3/types.js';
