import { AMBER, TEXT } from '../../shell/colours';
import { FlatView } from '../../shell/flat-view';
import { DT, type Context, type Scene } from '../../shell/scene';
import { Game, SOFTEST, type Tip } from './game';
import { paintBall, paintTable } from './paint';
import { HALF, RACK, RADIUS, type Place } from './table';

export const title = 'Pool';
export const about =
  'Press anywhere, pull back and let go to shoot the white. The balls are spheres that slide, spin and roll on the cloth: strike high to follow through, low to draw back, or to one side to bend a rebound.';

/** m/s for each metre of pull, and at most. */
const SPEED_A_METRE = 12;
const FASTEST = 8;
/** Further out than half a radius, a cue slips off the ball. */
const WIDEST_TIP = 0.5;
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

function paintScore(view: FlatView, { potted, shots }: Game): void {
  const tally = `${potted.length} of ${RACK.length} down in ${shots} shot${shots === 1 ? '' : 's'}`;
  view.label(shots === 0 ? 'Pull back to break' : tally, 0, HALF[1] + 0.17);
  potted.forEach((number, place) =>
    paintBall(view, [2.4 * RADIUS * (place - 7), -HALF[1] - 0.19], number),
  );
}

export function create(context: Context): Scene {
  const view = new FlatView(context, [0, 0], [2.6, 1.7]);
  const game = new Game(context.pack);
  context.controls.add(tip, 'up', -WIDEST_TIP, WIDEST_TIP, 0.05).name('draw or follow');
  context.controls.add(tip, 'right', -WIDEST_TIP, WIDEST_TIP, 0.05).name('left or right spin');

  let pressedAt: Place = [0, 0];
  let shot: Place = [0, 0];
  view.onDrag({
    down: (point) => void (pressedAt = point),
    move: (point) => void (shot = shotOf(pressedAt, point)),
    up() {
      game.shoot(shot, tip);
      shot = [0, 0];
    },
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
      paintAim(view, game, shot);
      paintScore(view, game);
    },
  };
}
