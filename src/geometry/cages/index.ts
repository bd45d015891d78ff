export {
  BoundSurface,
  type BoundSurfaceOptions,
  type BoundSurfaceUpdate,
} from './bound-surface.js';
export { tetrahedralize, type TetrahedralizeOptions } from './tetrahedralize.js';
