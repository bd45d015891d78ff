import type { SoftBody, SoftBodyStep } from 'carom';
import { AMBER, BLUE, FAINT, TEAL } from '../shell/colours';
import { FlatView, type Point } from '../shell/flat-view';
import { Trace } from '../shell/plots';
import { clamp } from '../shell/pointer';
import type { Context, Scene } from '../shell/scene';
import { createProbes, distancesOf, drawMesh, markInside, nearness, within } from './block-parts';
import { BALL_RADIUS, BAR_HEIGHT, BLOCK, BlockPress, RISE, STEP } from './block-press';

export const title = 'Ball and block';
export const about =
  'A ball presses into a hanging Neo-Hookean block, with soft and with stiff penalty contact. Drag the ball in either one. Dots mark the vertices inside it.';

const PERIOD = 3;
const SIDES = [
  { name: 'soft', stiffness: 5e4, x: -0.55, stroke: TEAL },
  { name: 'stiff', stiffness: 5e5, x: 0.45, stroke: AMBER },
];
const MEASURES: [string, (result: SoftBodyStep) => number][] = [
  ['Penetration (mm)', ({ contact }) => 1000 * contact.maxDepth],
  ['Contact energy (J)', ({ contact }) => contact.energy],
  ['Newton iterations', ({ iterations }) => iterations],
];
const settings = { colour: 'displacement', depth: RISE.most };

export function create(context: Context): Scene {
  const { pack } = context;
  const view = new FlatView(context, [0.3, 0.22], [2.75, 1.9]);
  const press = new BlockPress(
    pack,
    SIDES.map(({ stiffness }) => stiffness),
  );
  const { ball, bodies, center } = press;
  context.controls.add(settings, 'colour', ['displacement', 'signed distance']).name('colour by');
  context.controls
    .add(settings, 'depth', RISE.least, RISE.most, RISE.step)
    .name('ball rises to, m');
  const traces = MEASURES.map(
    ([name]) =>
      new Trace(
        context,
        {
          title: name,
          height: 90,
          series: SIDES.map(({ name: label, stroke }) => ({ label, stroke })),
        },
        300,
      ),
  );
  const drawProbes = createProbes(context, view);

  let time = 0.4;
  let held: { side: number; target: Point } | undefined;
  const targetOf = (side: number, [x, y]: Point): Point => [
    clamp(x - SIDES[side].x, -0.5, 0.5),
    clamp(y, -0.5, 0.55),
  ];
  view.onDrag({
    down(point) {
      const side = +(point[0] > (SIDES[0].x + SIDES[1].x) / 2);
      held = { side, target: targetOf(side, point) };
    },
    move: (point) => held && (held.target = targetOf(held.side, point)),
    up: () => (held = undefined),
  });
  const swing = (): number => (1 - Math.cos((2 * Math.PI * time) / PERIOD)) / 2;

  function drawSide({ position }: SoftBody, side: number): void {
    const distance = distancesOf(pack, position, [ball]);
    const displacement = (vertex: number): number =>
      Math.hypot(
        position[2 * vertex] - BLOCK.position[2 * vertex],
        position[2 * vertex + 1] - BLOCK.position[2 * vertex + 1],
      );
    // Contours of the ball's signed distance, every 5 cm.
    for (let ring = 4; ring > 0; ring--)
      view.disc(...center, BALL_RADIUS + 0.05 * ring, `${BLUE}0d`);
    drawMesh(
      view,
      position,
      BLOCK.elements,
      settings.colour === 'displacement'
        ? (vertex) => displacement(vertex) / 0.3
        : (vertex) => nearness(distance[vertex]),
    );
    view.disc(...center, BALL_RADIUS, '#e6edf533', '#e6edf5');
    markInside(view, position, distance);
    view.line(
      [
        [-0.48, BAR_HEIGHT + 0.01],
        [0.48, BAR_HEIGHT + 0.01],
      ],
      FAINT,
      5,
    );
    view.label(
      `${SIDES[side].name} contact, k = ${SIDES[side].stiffness.toExponential().replace('+', '')}`,
      0,
      0.98,
      SIDES[side].stroke,
    );
  }

  return {
    dt: STEP,

    step() {
      time += STEP;
      const target: Point = held?.target ?? [0, -0.3 + (settings.depth + 0.3) * swing()];
      const results = press.step(target);
      MEASURES.forEach(([, measure], index) => traces[index].add(time, ...results.map(measure)));
    },

    draw() {
      view.clear();
      bodies.forEach((body, side) =>
        within(view, [SIDES[side].x, 0], 1, () => drawSide(body, side)),
      );
      drawProbes(swing());
      for (const trace of traces) trace.draw();
    },
  };
}
