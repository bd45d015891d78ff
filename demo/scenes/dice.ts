import { DiceBoxes, type DiceState, type DiceWorld } from 'carom';
import { AMBER, FAINT, TEAL, TEXT } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { clamp } from '../shell/pointer';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Dice';
export const about =
  'Drag the large box to shake it. Beside it is a wall of separate worlds, each turning at its own pace; one call steps them all.';

const HOME: Point = [-1.75, 0];
const HALF = 0.75;
const DIE_HALF = 0.19;
const WALL = 3.2;
const WALL_LEFT = -0.15;
const FASTEST = 12;
const PIPS: Point[][] = [
  [[0, 0]],
  [
    [-1, -1],
    [1, 1],
  ],
  [
    [-1, -1],
    [0, 0],
    [1, 1],
  ],
  [
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ],
];
const settings = { side: 20, restitution: 0.7, friction: 0.3 };

const worldAt = (position: Point, half: number): DiceWorld => ({
  die: {
    mass: 1,
    halfExtents: [(half * DIE_HALF) / HALF, (half * DIE_HALF) / HALF],
    position,
    angle: 7 * Math.random(),
    angularVelocity: 10 * Math.random() - 5,
  },
  box: { mass: Infinity, halfExtents: [half, half], position },
});

function traceSquare(
  pen: CanvasRenderingContext2D,
  { position, angle }: DiceState,
  world: number,
  half: number,
): void {
  const x = position[2 * world];
  const y = position[2 * world + 1];
  const cosine = half * Math.cos(angle[world]);
  const sine = half * Math.sin(angle[world]);
  pen.moveTo(x + cosine - sine, y + sine + cosine);
  pen.lineTo(x - cosine - sine, y - sine + cosine);
  pen.lineTo(x - cosine + sine, y - sine - cosine);
  pen.lineTo(x + cosine + sine, y + sine - cosine);
  pen.lineTo(x + cosine - sine, y + sine + cosine);
}

export function create(context: Context): Scene {
  const view = new FlatView(context, [0, 0], [6.5, 3.9]);
  const { side, restitution, friction } = settings;
  const pitch = WALL / side;
  const half = 0.34 * pitch;
  const wallPlace = (world: number): Point => [
    WALL_LEFT + ((world % side) + 0.5) * pitch,
    (Math.floor(world / side) + 0.5) * pitch - WALL / 2,
  ];
  const hand = new DiceBoxes(context.pack, {
    worlds: [worldAt(HOME, HALF)],
    gravity: [0, -9.81],
    restitution,
    friction,
  });
  // Gravity is scaled with the boxes, so that they move at the pace of the large one.
  const wall = new DiceBoxes(context.pack, {
    worlds: Array.from({ length: side * side }, (_, world) => worldAt(wallPlace(world), half)),
    gravity: [0, (-9.81 * half) / HALF],
    restitution,
    friction,
  });
  wall.boxes.angularVelocity.forEach(
    (_, world, spins) => (spins[world] = (world % 2 ? 1 : -1) * (1 + (3 * world) / spins.length)),
  );

  context.controls
    .add(settings, 'side', { 100: 10, 400: 20, 1600: 40, 4900: 70 })
    .name('worlds')
    .onChange(context.restart);
  context.controls.add(settings, 'restitution', 0, 1, 0.05).onFinishChange(context.restart);
  context.controls.add(settings, 'friction', 0, 1, 0.05).onFinishChange(context.restart);

  let held: Point | undefined;
  const hold = ([x, y]: Point): void => void (held = [clamp(x, -2.4, -1), clamp(y, -1, 1)]);
  view.onDrag({ down: hold, move: hold, up: () => (held = undefined) });

  function drawDie(): void {
    const { pen } = view;
    const [x, y] = hand.dice.position;
    pen.save();
    pen.translate(x, y);
    pen.rotate(hand.dice.angle[0]);
    view.paint(() => pen.roundRect(-DIE_HALF, -DIE_HALF, 2 * DIE_HALF, 2 * DIE_HALF, 0.02), TEXT);
    for (const [across, up] of PIPS[hand.sideUp(0)])
      view.disc(0.095 * across, 0.095 * up, 0.036, '#141c27');
    pen.restore();
    view.label(
      hand.isResting(0) ? `at rest: ${hand.sideUp(0) + 1}` : 'rolling',
      HOME[0],
      -1.55,
      FAINT,
    );
  }

  return {
    step() {
      // An immovable box follows the velocity that it is given.
      const { position, velocity, angle, angularVelocity } = hand.boxes;
      const target = held ?? HOME;
      for (const axis of [0, 1])
        velocity[axis] = clamp(
          (held ? 22 : 5) * (target[axis] - position[axis]),
          -FASTEST,
          FASTEST,
        );
      angularVelocity[0] = -0.8 * velocity[0] - 6 * angle[0];
      hand.step(DT);
      wall.step(DT);
    },

    draw() {
      view.clear();
      view.paint(
        (pen) => traceSquare(pen, hand.boxes, 0, HALF + 2.5 * view.pixel),
        `${TEAL}14`,
        TEAL,
        5,
      );
      drawDie();
      const every =
        (state: DiceState, size: number) =>
        (pen: CanvasRenderingContext2D): void => {
          for (let world = 0; world < wall.count; world++) traceSquare(pen, state, world, size);
        };
      view.paint(every(wall.boxes, half), undefined, `${TEAL}99`, side > 20 ? 0.5 : 1);
      view.paint(every(wall.dice, (half * DIE_HALF) / HALF), AMBER);
    },
  };
}
