// A Galton board, without its drawing. Any unit of length will do: here it is the pixel, y down.
import { Balls } from 'carom';

export const SIZE = 600;
export const BALL_RADIUS = 3;
export const BIN_WIDTH = 24;
const ROWS = 12;
const ROW_HEIGHT = 20;
const TOP_ROW = 40;
const BIN_TOP = TOP_ROW + ROWS * ROW_HEIGHT;

/** @type {{ type: 'sphere', center: number[], radius: number }[]} */
export const pegs = [];
for (let row = 0; row < ROWS; row++) {
  const first = row % 2 === 0 ? BIN_WIDTH / 2 : BIN_WIDTH;
  for (let x = first; x < SIZE; x += BIN_WIDTH)
    pegs.push({ type: 'sphere', center: [x, TOP_ROW + row * ROW_HEIGHT], radius: 5 });
}

/** @type {{ type: 'capsule', start: number[], end: number[], radius: number }[]} */
export const dividers = [];
for (let x = BIN_WIDTH; x < SIZE; x += BIN_WIDTH)
  dividers.push({ type: 'capsule', start: [x, BIN_TOP], end: [x, SIZE], radius: 1 });

/** @type {(pack: import('carom').Pack) => Balls} */
export const createBoard = (pack) =>
  new Balls(pack, {
    dim: 2,
    position: [],
    capacity: 900,
    radius: BALL_RADIUS,
    mass: 1,
    restitution: 0.4,
    friction: 0.1,
    spin: true,
    gravity: [0, 600],
    bounds: { min: [0, 0], max: [SIZE, SIZE] },
    obstacles: [...pegs, ...dividers],
  });

/**
 * Drops a ball over the middle peg, once the last one is out of the way.
 * @type {(balls: Balls, random?: () => number) => void}
 */
export function feed(balls, random = Math.random) {
  const start = 10;
  const isClear =
    balls.count === 0 || balls.position[2 * balls.count - 1] > start + 3 * BALL_RADIUS;
  if (isClear && balls.count < balls.capacity)
    balls.add({ position: [SIZE / 2 + 12 * (random() - 0.5), start], velocity: [0, 120] });
}
