import { Balls } from 'carom';
import { AMBER, TEXT } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { DT, type Context, type Scene } from '../shell/scene';
import { Cradle } from './cradle';

export const title = 'Pool';
export const about =
  'Every impact is found in time and taken in order. Press on the table, pull back and let go to shoot the white ball. Tap the cradle to lift more balls.';

const RADIUS = 0.028575;
const HALF: Point = [1.12, 0.56];
const HEAD_SPOT: Point = [-0.56, 0.012];
const POCKET_RADIUS = 0.06;
const POCKETS = [-1, 0, 1].flatMap((x) =>
  [-1, 1].map((y): Point => [x * HALF[0], y * (HALF[1] + (x ? 0 : 0.02))]),
);
const COLOURS = [
  '#f5c211',
  '#2f6fe0',
  '#e5383b',
  '#8e44c9',
  '#15181d',
  '#ff7f27',
  '#35c46b',
  '#a3322b',
];
const SPEED_A_METRE = 9;
const FASTEST = 8;
const settings = { restitution: 0.95 };

function rack(): number[] {
  const rows = [0, 1, 2, 3, 4];
  const pitch = 2.001 * RADIUS;
  return rows.flatMap((row) =>
    rows
      .slice(0, row + 1)
      .flatMap((place) => [0.5 + row * pitch * Math.sqrt(0.75), (place - row / 2) * pitch]),
  );
}

export function create(context: Context): Scene {
  const view = new FlatView(context, [0, 0.4], [2.6, 2.3]);
  const cradle = new Cradle(context.pack, [0, 1.42]);
  const balls = new Balls(context.pack, {
    dim: 2,
    position: [...HEAD_SPOT, ...rack()],
    radius: RADIUS,
    mass: 0.17,
    restitution: settings.restitution,
    rollingResistance: 0.012,
    bounds: { min: [-HALF[0], -HALF[1]], max: HALF },
  });
  const colours = Array.from({ length: balls.count }, (_, ball) =>
    ball === 0 ? '#f7f4ea' : COLOURS[(ball - 1) % COLOURS.length],
  );
  balls.velocity[0] = FASTEST;
  context.controls
    .add(settings, 'restitution', 0, 1, 0.01)
    .onChange((value: number) => balls.restitution.fill(value));

  let aim: { from: Point; to: Point } | undefined;
  let lifted = 1;
  function shot({ from, to }: NonNullable<typeof aim>): Point {
    const scale = Math.min(SPEED_A_METRE, FASTEST / Math.hypot(from[0] - to[0], from[1] - to[1]));
    return [scale * (from[0] - to[0]), scale * (from[1] - to[1])];
  }
  view.onDrag({
    down(point) {
      if (point[1] < HALF[1] + 0.15) return void (aim = { from: point, to: point });
      cradle.lift((lifted = (lifted % 3) + 1));
      return false;
    },
    move: (point) => aim && (aim.to = point),
    up() {
      if (aim) balls.velocity.set(shot(aim));
      aim = undefined;
    },
  });

  function pocket(ball: number): void {
    if (ball === 0) {
      balls.position.set(HEAD_SPOT);
      balls.velocity.fill(0, 0, 2);
      return;
    }
    // The last ball takes the index of the one removed.
    balls.remove(ball);
    colours[ball] = colours[balls.count];
  }

  return {
    step() {
      cradle.step();
      balls.step(DT);
      for (let ball = balls.count - 1; ball >= 0; ball--) {
        if (
          POCKETS.some(
            ([x, y]) =>
              Math.hypot(balls.position[2 * ball] - x, balls.position[2 * ball + 1] - y) <
              POCKET_RADIUS,
          )
        )
          pocket(ball);
      }
    },

    draw() {
      view.clear();
      const frame = (margin: number, corner: number, fill: string): void =>
        view.paint(
          (pen) =>
            pen.roundRect(
              -HALF[0] - margin,
              -HALF[1] - margin,
              2 * (HALF[0] + margin),
              2 * (HALF[1] + margin),
              corner,
            ),
          fill,
        );
      frame(0.11, 0.08, '#4a3226');
      frame(0.035, 0.02, '#0c5b50');
      frame(0, 0, '#11796a');
      for (const [x, y] of POCKETS) view.disc(x, y, POCKET_RADIUS, '#090d12');
      if (aim) {
        const [x, y] = balls.position;
        const [vx, vy] = shot(aim);
        view.line(
          [
            [x, y],
            [x + vx / 6, y + vy / 6],
          ],
          `${TEXT}88`,
        );
        view.line(
          [
            [x - vx / 40, y - vy / 40],
            [x - vx / 10, y - vy / 10],
          ],
          AMBER,
          5,
        );
      }
      for (let ball = 0; ball < balls.count; ball++)
        view.ball(balls.position[2 * ball], balls.position[2 * ball + 1], RADIUS, colours[ball]);
      cradle.draw(view);
    },
  };
}
