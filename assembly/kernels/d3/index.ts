export { ChargeCall } from './call';
export { chargeForces } from './walk';
