import { AMBER, BLUE, FAINT, LINE, ROSE, TEAL } from '../../shell/colours';
import { FlatView } from '../../shell/flat-view';
import { DT, type Context, type Scene } from '../../shell/scene';
import { Drum, DRUM_RADIUS, WALL } from './drum';

export const title = 'Drum';
export const about =
  'Rough grains of mixed sizes roll and tumble in a turning mesh. Turn it fast enough and they cling to the wall.';

const COLOURS = [TEAL, AMBER, ROSE, BLUE];
/** Smaller than this many pixels, a grain's spin cannot be seen. */
const LEAST_MARKED_RADIUS = 3;
const settings = { count: 1000, rate: 0.7, friction: 0.5 };

function paintWall(view: FlatView, angle: number): void {
  const outside = 1.04 * DRUM_RADIUS;
  view.pen.save();
  view.pen.rotate(angle);
  view.paint(
    (pen) => {
      pen.arc(0, 0, outside, 0, 2 * Math.PI);
      pen.moveTo(...WALL[WALL.length - 1]);
      for (const corner of WALL) pen.lineTo(...corner);
    },
    LINE,
    FAINT,
  );
  view.pen.restore();
}

/** The grains start in layers, one a colour, to show how they mix. */
function paintGrains(view: FlatView, { balls }: Drum): void {
  const { position, radius, rotation, count } = balls;
  const layer = Math.ceil(count / COLOURS.length);
  for (let ball = 0; ball < count; ball++) {
    const x = position[2 * ball];
    const y = position[2 * ball + 1];
    const isMarked = radius[ball] > LEAST_MARKED_RADIUS * view.pixel;
    // A missing wedge shows the spin.
    const wedge = isMarked ? 0.6 : 0;
    view.paint(
      (pen) => {
        pen.moveTo(x, y);
        pen.arc(x, y, radius[ball], rotation[ball] + wedge, rotation[ball] + 2 * Math.PI);
      },
      COLOURS[Math.floor(ball / layer)],
    );
  }
}

export function create(context: Context): Scene {
  const size = 2.2 * DRUM_RADIUS;
  const view = new FlatView(context, [0, 0], [size, size]);
  const drum = new Drum(context.pack, settings.count, settings.friction);
  const { controls, restart } = context;
  controls.add(settings, 'count', [300, 1000, 3000]).name('grains').onChange(restart);
  controls.add(settings, 'rate', -3, 3, 0.1).name('turning, rad/s');
  controls.add(settings, 'friction', 0, 1, 0.05).onFinishChange(restart);

  return {
    step: () => drum.step(DT, settings.rate),

    draw() {
      view.clear();
      paintWall(view, drum.angle);
      paintGrains(view, drum);
    },
  };
}
