export { lumpedMass, MassCall } from './mass';
