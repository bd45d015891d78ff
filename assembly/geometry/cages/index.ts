export { BoundElement, BoundVertex, CageCofactor, moveSurface, SurfaceBinding } from './follow';
