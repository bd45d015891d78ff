import { Balls } from 'carom';
import { FAINT, LINE } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { onKeys } from '../shell/keyboard';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = "Newton's cradle";
export const about =
  'Every impact is found in time and taken in order, so as many balls leave as arrive, and the swing never fades. Tap the picture, or press Enter in it, to lift more balls.';

const RADIUS = 0.06;
const LENGTH = 0.5;
const LIFT = 0.35;
const MOST_LIFTED = 3;
const SUBSTEPS = 4;
/** Each ball moves along its arc, laid out straight. These are the places where they hang. */
const RESTS = [-2, -1, 0, 1, 2].map((place) => place * 2 * RADIUS);

export function create(context: Context): Scene {
  const view = new FlatView(context, [0, -LENGTH / 2], [1.5, 0.9]);
  const balls = new Balls(context.pack, {
    dim: 2,
    position: RESTS.flatMap((x) => [x, 0]),
    radius: RADIUS,
    mass: 0.1,
    restitution: 1,
  });
  const angleOf = (ball: number): number => (balls.position[2 * ball] - RESTS[ball]) / LENGTH;

  let lifted = 0;
  function liftMore(): void {
    lifted = (lifted % MOST_LIFTED) + 1;
    RESTS.forEach((rest, ball) => (balls.position[2 * ball] = ball < lifted ? rest - LIFT : rest));
    balls.velocity.fill(0);
  }
  liftMore();
  view.canvas.addEventListener('click', liftMore);
  onKeys(view.canvas, 'The cradle. Enter lifts more balls.', { Enter: liftMore });

  /** Gravity along the arcs, for `time` seconds. */
  function pull(time: number): void {
    for (let ball = 0; ball < balls.count; ball++)
      balls.velocity[2 * ball] -= 9.81 * Math.sin(angleOf(ball)) * time;
  }

  return {
    step() {
      const time = DT / SUBSTEPS;
      for (let substep = 0; substep < SUBSTEPS; substep++) {
        pull(time / 2);
        balls.step(time);
        pull(time / 2);
      }
    },

    draw() {
      view.clear();
      RESTS.forEach((rest, ball) => {
        const angle = angleOf(ball);
        const end: Point = [rest + LENGTH * Math.sin(angle), -LENGTH * Math.cos(angle)];
        view.line([[rest, 0], end], FAINT, 1);
        view.ball(...end, RADIUS, '#aebccd');
      });
      const bar = [-0.38, 0.38].map((x): Point => [x, 0]);
      view.line(bar, LINE, 8);
    },
  };
}
