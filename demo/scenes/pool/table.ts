// An eight-foot table, in metres. The cloth is the plane z = 0, and z is up.
import type { CapsuleObstacle, Obstacle } from 'carom';

export type Place = [x: number, y: number];

export const RADIUS = 0.028575;
/** From the middle of the table to the cushions. */
export const HALF: Place = [1.12, 0.56];
export const HEAD_SPOT: Place = [-HALF[0] / 2, 0];
export const CUSHION_RADIUS = 0.025;
/** A cushion meets a ball above its middle, which keeps the ball down on the cloth. */
const CUSHION_HEIGHT = 1.4 * RADIUS;
/** How far short of a corner, and of the middle of a long side, the cushions end. */
const CORNER_GAP = 0.095;
const SIDE_GAP = 0.09;
const SIGNS = [-1, 1];

/** A ball drops once its centre is within `radius`. */
export const POCKETS: { center: Place; radius: number }[] = SIGNS.flatMap((y) => [
  { center: [0, y * (HALF[1] + 0.05)], radius: 0.06 },
  ...SIGNS.map((x) => ({
    center: [x * (HALF[0] + 0.015), y * (HALF[1] + 0.015)] as Place,
    radius: 0.065,
  })),
]);

type Cushion = CapsuleObstacle & { start: number[]; end: number[] };

function cushion(from: Place, to: Place): Cushion {
  return {
    type: 'capsule',
    start: [...from, CUSHION_HEIGHT],
    end: [...to, CUSHION_HEIGHT],
    radius: CUSHION_RADIUS,
    restitution: 0.8,
    friction: 0.15,
  };
}

export const CUSHIONS: Cushion[] = SIGNS.flatMap((side) => {
  const x = side * (HALF[0] + CUSHION_RADIUS);
  const y = side * (HALF[1] + CUSHION_RADIUS);
  return [
    cushion([x, CORNER_GAP - HALF[1]], [x, HALF[1] - CORNER_GAP]),
    ...SIGNS.map((end) => cushion([end * SIDE_GAP, y], [end * (HALF[0] - CORNER_GAP), y])),
  ];
});

/** Each pocket is an upright sensor, so that it takes a ball at any speed. */
export const OBSTACLES: Obstacle[] = [
  { type: 'plane', point: [0, 0, 0], normal: [0, 0, 1], friction: 0.2, restitution: 0 },
  // An unseen lid. Without it a hard shot can hop, as a real one does, and clear a cushion.
  { type: 'plane', point: [0, 0, 2.2 * RADIUS], normal: [0, 0, -1], friction: 0, restitution: 0 },
  ...CUSHIONS,
  ...POCKETS.map(({ center, radius }): Obstacle => ({
    type: 'capsule',
    start: [...center, 0],
    end: [...center, 1],
    radius: radius - RADIUS,
    sensor: true,
  })),
];

/** From the apex back, row by row: the 8 in the middle, and a solid and a stripe at the back. */
const RACK_ROWS = [[1], [9, 2], [10, 8, 3], [11, 7, 14, 4], [5, 13, 15, 6, 12]];
const RACK_PITCH = 2.01 * RADIUS;
/** As in a real rack, the gaps differ a little, which spreads the break. */
const RACK_SLACK = 0.004 * RADIUS;

export const RACK: { number: number; place: Place }[] = RACK_ROWS.flatMap((numbers, row) =>
  numbers.map((number, column) => ({
    number,
    place: [
      HALF[0] / 2 + row * RACK_PITCH * Math.sqrt(0.75) + RACK_SLACK * Math.cos(5 * number),
      (column - row / 2) * RACK_PITCH + RACK_SLACK * Math.sin(5 * number),
    ] as Place,
  })),
);
