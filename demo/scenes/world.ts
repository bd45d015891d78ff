import { Balls, gridMesh, meshSurface, SoftBody, SpringNetwork, World, type Pack } from 'carom';
import { AMBER, BLUE, ROSE, TEAL, TEXT } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { clamp } from '../shell/pointer';
import { DT, type Context, type Scene } from '../shell/scene';

export const title = 'World';
export const about = 'Balls, jellies and a net push on each other. Press anywhere to drop a jelly.';

const GRAVITY = [0, -9.81];
/** From the middle to a wall, and the height from which things fall, in m. */
const HALF = 1.5;
const TOP = 1.6;
const KNOTS = 41;
const SIDE = 0.3;
const MOST_JELLIES = 6;
const COLOURS = [ROSE, TEAL, BLUE];
const JELLY = gridMesh({ shape: [4, 4], min: [-SIDE / 2, -SIDE / 2], max: [SIDE / 2, SIDE / 2] });
const OUTLINE = meshSurface(JELLY);
const WALLS = [-1, 1].map((side) => ({
  type: 'plane' as const,
  point: [side * HALF, 0],
  normal: [-side, 0],
  friction: 0,
}));
const settings = { balls: 120, stiffness: 40 };

function makeNet(pack: Pack): SpringNetwork {
  const across = (knot: number): number => (2 * knot) / (KNOTS - 1) - 1;
  return new SpringNetwork(pack, {
    dim: 2,
    position: Array.from({ length: KNOTS }, (_, knot) => [
      HALF * across(knot),
      0.3 * (across(knot) ** 2 - 1),
    ]),
    springs: Array.from({ length: KNOTS - 1 }, (_, link) => [link, link + 1]).flat(),
    stiffness: 1000 * settings.stiffness,
    mass: 0.05,
    radius: 0.012,
    friction: 0.6,
    drag: 0.4,
    pinned: [0, KNOTS - 1],
    gravity: GRAVITY,
  });
}

function makeBalls(pack: Pack): Balls {
  return new Balls(pack, {
    dim: 2,
    position: Array.from({ length: settings.balls }, (_, ball) => [
      0.13 * ((ball % 20) - 9.5) + 0.01 * Math.sin(ball),
      0.1 + 0.11 * Math.floor(ball / 20),
    ]),
    radius: 0.045,
    mass: 0.1,
    restitution: 0.3,
    friction: 0.4,
    gravity: GRAVITY,
    obstacles: WALLS,
  });
}

function makeJelly(pack: Pack, x: number): SoftBody {
  return new SoftBody(pack, {
    ...JELLY,
    position: JELLY.position.map((part, entry) => part + (entry % 2 === 0 ? x : TOP)),
    youngsModulus: 5e3,
    poissonRatio: 0.4,
    density: 30,
    damping: 0.002,
    friction: 0.6,
    gravity: GRAVITY,
    obstacles: WALLS,
  });
}

const pointOf = (position: Float32Array, vertex: number): Point => [
  position[2 * vertex],
  position[2 * vertex + 1],
];

function paintJelly(view: FlatView, position: Float32Array, colour: string): void {
  const next = new Map(
    Array.from({ length: OUTLINE.length / 2 }, (_, side) => [
      OUTLINE[2 * side],
      OUTLINE[2 * side + 1],
    ]),
  );
  view.paint((pen) => {
    for (
      let side = 0, vertex = OUTLINE[0];
      side < next.size;
      side++, vertex = next.get(vertex) as number
    )
      pen.lineTo(...pointOf(position, vertex));
  }, colour);
}

export function create(context: Context): Scene {
  const { pack, controls, restart } = context;
  const view = new FlatView(context, [0, 0.35], [2.1 * HALF, 3]);
  const net = makeNet(pack);
  const balls = makeBalls(pack);
  const world = new World(pack, { systems: [net, balls] });
  const jellies: { body: SoftBody; colour: string }[] = [];
  let dropped = 0;

  function drop(x: number): void {
    const body = makeJelly(pack, clamp(x, SIDE - HALF, HALF - SIDE));
    world.add(body);
    jellies.push({ body, colour: COLOURS[dropped++ % COLOURS.length] });
    for (const oldest of jellies.splice(0, jellies.length - MOST_JELLIES)) {
      world.remove(oldest.body);
      oldest.body.dispose();
    }
  }

  [-0.6, 0.05, 0.7].forEach((x) => drop(x));
  view.onDrag({ down: ([x]) => drop(x), move() {}, up() {} });
  controls.add(settings, 'balls', [20, 120, 240]).onChange(restart);
  controls.add(settings, 'stiffness', 20, 200, 10).name('net, kN/m').onFinishChange(restart);
  controls.add({ drop: () => drop(Math.sin(dropped)) }, 'drop').name('drop a jelly');

  const position = new Float32Array(2 * Math.max(KNOTS, balls.count, JELLY.position.length));
  return {
    step: () => void world.step(DT),

    draw(alpha) {
      view.clear();
      net.interpolate(alpha, { position });
      view.line(
        Array.from({ length: KNOTS }, (_, knot) => pointOf(position, knot)),
        TEXT,
        0.024 / view.pixel,
      );
      balls.interpolate(alpha, { position });
      for (let ball = 0; ball < balls.count; ball++)
        view.disc(...pointOf(position, ball), balls.radius[ball], AMBER);
      for (const { body, colour } of jellies) {
        body.interpolate(alpha, { position });
        paintJelly(view, position, colour);
      }
    },
  };
}
