export { anyOutside } from '../../core/pack/range';
export { impact, ImpactCall } from './impact';
export { momentumTransfer, TransferCall } from './momentum';
export { impactPairs, PairsCall } from './pairs';
