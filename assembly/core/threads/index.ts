export { serve, share } from './scheduler';
export { Totals } from './sums';
export { Team } from './team';
