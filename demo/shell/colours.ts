export const TEAL = '#37d5bd';
export const AMBER = '#ffb454';
export const ROSE = '#ff6b8b';
export const BLUE = '#5aa9ff';
export const TEXT = '#e6edf5';
export const FAINT = '#93a3b6';
export const LINE = '#263242';

const STOPS = [
  [38, 70, 130],
  [55, 213, 189],
  [255, 214, 102],
  [255, 90, 120],
];

/** From blue at 0, through teal and yellow, to rose at 1. */
export function ramp(share: number): string {
  const along = Math.min(Math.max(share, 0), 0.9999) * (STOPS.length - 1);
  const stop = Math.floor(along);
  return `rgb(${STOPS[stop].map((from, channel) => Math.round(from + (STOPS[stop + 1][channel] - from) * (along - stop))).join()})`;
}
