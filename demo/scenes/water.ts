import { Balls, Liquid, World } from 'carom';
import { AMBER, BLUE, FAINT, ROSE, TEAL, TEXT } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { onKeys } from '../shell/keyboard';
import { clamp } from '../shell/pointer';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'Water';
export const about =
  'Drag the spoon to stir, or move it with the arrow keys. Two balls are lighter than the liquid, and one is heavier.';

const [WIDTH, HEIGHT] = [2.4, 1.5];
const SPACING = 0.02;
const SPOON_RADIUS = 0.09;
/** m/s. */
const SPOON_SPEED = 4;
const BALLS = [
  { x: 1.1, radius: 0.13, density: 250, colour: AMBER },
  { x: 1.6, radius: 0.1, density: 650, colour: TEAL },
  { x: 2.05, radius: 0.08, density: 2500, colour: ROSE },
];
const settings = { viscosity: 0 };

/** A pool, with a wall of water at one end. */
function firstPlaces(): number[] {
  const places: number[] = [];
  for (let x = SPACING / 2; x < WIDTH; x += SPACING)
    for (let y = SPACING / 2; y < (x < 0.6 ? 1 : 0.36); y += SPACING) places.push(x, y);
  return places;
}

/** The segments come in no order, so each fills the triangle between itself and a corner. */
function paintWater(view: FlatView, water: Liquid): void {
  const { position, segments } = water.surface();
  function trace(pen: CanvasRenderingContext2D, isFan: boolean): void {
    for (let at = 0; at < segments.length; at += 2) {
      const [from, to] = [2 * segments[at], 2 * segments[at + 1]];
      pen.moveTo(position[from], position[from + 1]);
      pen.lineTo(position[to], position[to + 1]);
      if (isFan) pen.lineTo(0, 0);
    }
  }
  view.paint((pen) => trace(pen, true), `${BLUE}88`);
  view.paint((pen) => trace(pen, false), undefined, BLUE);
}

export function create(context: Context): Scene {
  const { pack, controls, restart } = context;
  const view = new FlatView(context, [WIDTH / 2, HEIGHT / 2], [1.06 * WIDTH, 1.1 * HEIGHT]);
  const spoon = { type: 'sphere' as const, center: [1.35, 1.25], radius: SPOON_RADIUS };
  const shared = {
    dim: 2,
    gravity: [0, -9.81],
    bounds: { min: [0, 0], max: [WIDTH, HEIGHT] },
    obstacles: [spoon],
  };
  const water = new Liquid(pack, {
    ...shared,
    ...settings,
    position: firstPlaces(),
    spacing: SPACING,
  });
  const balls = new Balls(pack, {
    ...shared,
    position: BALLS.flatMap(({ x }) => [x, 0.6]),
    radius: BALLS.map(({ radius }) => radius),
    mass: BALLS.map(({ radius, density }) => density * Math.PI * radius * radius),
    restitution: 0.3,
    friction: 0.4,
  });
  const world = new World(pack, { systems: [water, balls] });
  controls
    .add(settings, 'viscosity', { water: 0, syrup: 10, tar: 300 })
    .name('liquid')
    .onChange(restart);

  let aim = [...spoon.center];
  function aimAt([x, y]: Point): void {
    aim = [
      clamp(x, SPOON_RADIUS, WIDTH - SPOON_RADIUS),
      clamp(y, SPOON_RADIUS, HEIGHT - SPOON_RADIUS),
    ];
  }
  view.onDrag({ down: aimAt, move: aimAt, up() {} });
  onKeys(view.canvas, 'A tank of water. The arrow keys move the spoon.', {
    ArrowLeft: () => aimAt([aim[0] - 0.1, aim[1]]),
    ArrowRight: () => aimAt([aim[0] + 0.1, aim[1]]),
    ArrowUp: () => aimAt([aim[0], aim[1] + 0.1]),
    ArrowDown: () => aimAt([aim[0], aim[1] - 0.1]),
  });

  return {
    step() {
      const way = aim.map((part, axis) => part - spoon.center[axis]);
      const share = Math.min(0.3, (SPOON_SPEED * DT) / Math.hypot(...way));
      spoon.center = spoon.center.map((part, axis) => part + share * way[axis]);
      world.step(DT);
    },

    draw() {
      view.clear();
      paintWater(view, water);
      view.paint((pen) => pen.rect(0, 0, WIDTH, HEIGHT), undefined, FAINT);
      BALLS.forEach(({ radius, colour }, ball) =>
        view.ball(balls.position[2 * ball], balls.position[2 * ball + 1], radius, colour),
      );
      view.disc(spoon.center[0], spoon.center[1], SPOON_RADIUS, FAINT, TEXT);
    },
  };
}
