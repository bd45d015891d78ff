import { SpringNetwork } from 'carom';
import { AMBER, FAINT, LINE, TEAL } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { onKeys } from '../shell/keyboard';
import { Trace } from '../shell/plots';
import { clamp } from '../shell/pointer';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Spring and damper';
export const about =
  'One mass hangs from a spring and a damper. Pull it and let go, or raise the damping until it no longer swings. By keyboard, ↑ and ↓ pull it, and Enter lets go.';

const GRAVITY = 9.81;
const REST_LENGTH = 0.9;
/** The heights of the stop that the mass meets on its way up, and of the floor, in m. */
const STOP = -0.3;
const FLOOR = -3;
/** In m. */
const PULL_A_KEY = 0.1;
const settings = { mass: 1.5, stiffness: 40, damping: 0.3 };

const blockHeight = (): number => 0.26 + 0.05 * settings.mass;

export function create(context: Context): Scene {
  const view = new FlatView(context, [0, -1.4], [2, 3.5]);
  const trace = new Trace(context, {
    title: 'Height (m) over time (s)',
    series: [{ stroke: TEAL }],
    height: 170,
    yRange: [FLOOR, 0],
  });
  const build = (position: ArrayLike<number>, velocity: ArrayLike<number>): SpringNetwork =>
    new SpringNetwork(context.pack, {
      dim: 1,
      position,
      velocity,
      ...settings,
      pinned: [0],
      springs: [0, 1],
      restLength: REST_LENGTH,
      gravity: [-GRAVITY],
      obstacles: [
        { type: 'plane', point: [STOP], normal: [-1] },
        { type: 'plane', point: [FLOOR + blockHeight()], normal: [1] },
      ],
    });
  let network = build([0, -1.9], [0, 0]);
  let time = 0;
  let held: number | undefined;

  function rebuild(): void {
    const old = network;
    network = build([0, Math.max(old.position[1], FLOOR + blockHeight())], old.velocity);
    old.dispose();
  }
  context.controls.add(settings, 'mass', 0.5, 3, 0.1).name('mass, kg').onChange(rebuild);
  context.controls.add(settings, 'stiffness', 30, 200, 1).name('stiffness, N/m').onChange(rebuild);
  context.controls.add(settings, 'damping', 0, 30, 0.1).name('damping, N·s/m').onChange(rebuild);

  const holdAt = (y: number): void => void (held = clamp(y, FLOOR + blockHeight(), STOP));
  const hold = ([, y]: Point): void => holdAt(y + 0.18);
  const pull = (by: number): void => holdAt((held ?? network.position[1]) + by);
  const letGo = (): void => void (held = undefined);
  view.onDrag({ down: hold, move: hold, up: letGo });
  onKeys(view.canvas, 'The mass. The up and down arrows pull it, and Enter lets go.', {
    ArrowUp: () => pull(PULL_A_KEY),
    ArrowDown: () => pull(-PULL_A_KEY),
    Enter: letGo,
  });
  view.canvas.addEventListener('blur', letGo);

  return {
    step() {
      network.step(DT);
      if (held !== undefined) [network.position[1], network.velocity[1]] = [held, 0];
      trace.add((time += DT), network.position[1]);
    },

    draw() {
      const y = network.position[1];
      const balance = -REST_LENGTH - (settings.mass * GRAVITY) / settings.stiffness;
      const height = blockHeight();
      view.clear();
      view.line(
        [
          [-0.9, balance],
          [0.9, balance],
        ],
        LINE,
      );
      view.label('balance', 0.74, balance + 0.04);
      for (let x = -0.6; x < 0.6; x += 0.08)
        view.line(
          [
            [x, 0],
            [x + 0.07, 0.08],
          ],
          LINE,
          2,
        );
      view.line(
        [
          [-0.62, 0],
          [0.62, 0],
        ],
        FAINT,
        3,
      );

      view.line(
        [
          [-0.9, FLOOR],
          [0.9, FLOOR],
        ],
        FAINT,
        3,
      );
      for (const x of [-0.31, 0.31])
        view.line(
          [
            [x, 0],
            [x, STOP],
          ],
          FAINT,
          4,
        );

      const coils = Array.from({ length: 241 }, (_, k): Point => [
        -0.16 + 0.1 * Math.sin((k * Math.PI) / 12),
        -0.08 + ((y + 0.16) * k) / 240,
      ]);
      view.line([[-0.16, 0], ...coils, [-0.16, y]], TEAL, 3);

      const top = 0.3 * y;
      const bottom = 0.78 * y;
      const piston = top + (bottom - top) * clamp(-y / 2.6, 0.1, 0.9);
      view.paint((pen) => pen.rect(0.1, bottom, 0.14, top - bottom), '#5aa9ff22', FAINT, 2);
      view.line(
        [
          [0.17, 0],
          [0.17, top],
        ],
        FAINT,
        3,
      );
      view.line(
        [
          [0.115, piston],
          [0.225, piston],
          [0.17, piston],
          [0.17, y],
        ],
        '#c9d6e5',
        3,
      );

      view.paint((pen) => pen.roundRect(-0.34, y - height, 0.68, height, 0.04), AMBER);
      view.label(`${settings.mass.toFixed(1)} kg`, 0, y - height / 2 - 0.02, '#1b1303');
      view.label(
        `damping ratio ${(settings.damping / (2 * Math.sqrt(settings.stiffness * settings.mass))).toFixed(2)}`,
        0,
        0.15,
      );
      trace.draw();
    },
  };
}
