export { Totals } from './sums';
export { serve, setThreadCount, Team, teamAddress } from './team';
