export { anyOutside } from '../../core/pack/range';
export { projectVolumes, VolumesCall } from './project';
