import { AMBER, TEXT } from '../../shell/colours';
import { FlatView } from '../../shell/flat-view';
import { onKeys } from '../../shell/keyboard';
import { show } from '../../shell/page';
import { clamp } from '../../shell/pointer';
import { DT, type Context, type Scene } from '../../shell/scene';
import { Game, SOFTEST, type Tip } from './game';
import { paintBall, paintTable } from './paint';
import { HALF, RACK, RADIUS, type Place } from './table';

export const title = 'Pool';
export const about =
  'Press anywhere, pull back and let go to shoot the white. The balls are spheres that slide, spin and roll on the cloth: strike high to follow through, low to draw back, or to one side to bend a rebound. By keyboard, ← and → aim (finely with Shift), ↑ and ↓ set the strength, and Enter shoots.';

/** m/s for each metre of pull, and at most. */
const SPEED_A_METRE = 12;
const FASTEST = 8;
/** Further out than half a radius, a cue slips off the ball. */
const WIDEST_TIP = 0.5;
/** What a key turns the cue by, in radians, and adds to the speed, in m/s. */
const TURN_A_KEY = Math.PI / 60;
const SPEED_A_KEY = 0.5;
const tip: Tip = { right: 0, up: 0 };

/** The white's velocity, for a pull from one place to another. */
function shotOf(from: Place, to: Place): Place {
  const [x, y] = [from[0] - to[0], from[1] - to[1]];
  const scale = Math.min(SPEED_A_METRE, FASTEST / Math.hypot(x, y));
  return [scale * x, scale * y];
}

/** The cue, the white's path up to what it meets, and where a struck ball sets off. */
function paintAim(view: FlatView, game: Game, shot: Place): void {
  const speed = Math.hypot(...shot);
  if (!game.canShoot || speed < SOFTEST) return;
  const [x, y] = game.placeOf(game.white);
  const along = (length: number): Place => [
    x + (length * shot[0]) / speed,
    y + (length * shot[1]) / speed,
  ];
  const drawnBack = 1.5 * RADIUS + speed / 40;
  view.line([along(-drawnBack), along(-drawnBack - 0.7)], AMBER, 5);

  const met = game.aim(shot);
  const end = along(met?.distance ?? 3 * HALF[0]);
  view.line([along(RADIUS), end], `${TEXT}88`);
  view.disc(...end, RADIUS, undefined, `${TEXT}88`);
  if (!met || met.hit < 0) return;
  const struck = game.placeOf(met.hit);
  view.line([struck, [struck[0] - 0.3 * met.normal[0], struck[1] - 0.3 * met.normal[1]]], TEXT);
}

function scoreOf({ potted, shots }: Game): string {
  if (shots === 0) return 'Pull back to break';
  return `${potted.length} of ${RACK.length} down in ${shots} shot${shots === 1 ? '' : 's'}`;
}

function paintPotted(view: FlatView, { potted }: Game): void {
  potted.forEach((number, place) =>
    paintBall(view, [2.4 * RADIUS * (place - 7), -HALF[1] - 0.19], number),
  );
}

export function create(context: Context): Scene {
  const view = new FlatView(context, [0, 0], [2.6, 1.7]);
  const game = new Game(context.pack);
  context.controls.add(tip, 'up', -WIDEST_TIP, WIDEST_TIP, 0.05).name('draw or follow');
  context.controls.add(tip, 'right', -WIDEST_TIP, WIDEST_TIP, 0.05).name('left or right spin');
  context.plots.append(Object.assign(document.createElement('p'), { id: 'score', role: 'status' }));

  function shoot(velocity: Place): void {
    if (!context.isPaused()) game.shoot(velocity, tip);
  }

  let pressedAt: Place | undefined;
  let shot: Place = [0, 0];
  view.onDrag({
    down: (point) => void (pressedAt = point),
    move: (point) => void (shot = shotOf(pressedAt as Place, point)),
    up(isCancelled) {
      if (!isCancelled) shoot(shot);
      pressedAt = undefined;
      shot = [0, 0];
    },
  });

  let heading = 0;
  let speed = FASTEST / 2;
  const keyedShot = (): Place => [speed * Math.cos(heading), speed * Math.sin(heading)];
  const turnOf = ({ shiftKey }: KeyboardEvent): number => TURN_A_KEY / (shiftKey ? 10 : 1);
  onKeys(view.canvas, 'The table. The arrows aim and set the strength, and Enter shoots.', {
    ArrowLeft: (event) => (heading += turnOf(event)),
    ArrowRight: (event) => (heading -= turnOf(event)),
    ArrowUp: () => (speed = clamp(speed + SPEED_A_KEY, SPEED_A_KEY, FASTEST)),
    ArrowDown: () => (speed = clamp(speed - SPEED_A_KEY, SPEED_A_KEY, FASTEST)),
    Enter: () => shoot(keyedShot()),
  });

  return {
    step: () => game.step(DT),

    draw() {
      view.clear();
      paintTable(view);
      for (const ball of game.indices()) {
        const rotation = game.balls.rotation.subarray(4 * ball, 4 * ball + 4);
        paintBall(view, game.placeOf(ball), game.numberOf(ball), rotation);
      }
      const isKeyed = !pressedAt && view.canvas.matches(':focus-visible');
      if (!context.isPaused()) paintAim(view, game, isKeyed ? keyedShot() : shot);
      paintPotted(view, game);
      view.label(scoreOf(game), 0, HALF[1] + 0.17);
      show('#score', scoreOf(game));
    },
  };
}
