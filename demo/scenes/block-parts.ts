// How to draw the block, and its two static probes.
import { contact, discMesh, lumpedMass, type Mesh, type Obstacle, type Pack } from 'carom';
import { AMBER, BLUE, FAINT, ramp, ROSE, TEAL } from '../shell/colours';
import type { FlatView, Point } from '../shell/flat-view';
import { createPlot } from '../shell/plots';
import type { Context } from '../shell/scene';
import { BALL_RADIUS, BLOCK } from './block-press';

/** Draws in a frame with its origin at `origin`. */
export function within(view: FlatView, origin: Point, scale: number, draw: () => void): void {
  view.pen.save();
  view.pen.transform(scale, 0, 0, scale, ...origin);
  draw();
  view.pen.restore();
}

/** Colours each triangle by the mean of `shareOf` over its corners. */
export function drawMesh(
  view: FlatView,
  position: Float32Array,
  elements: Uint32Array,
  shareOf: (vertex: number) => number,
): void {
  for (let entry = 0; entry < elements.length; entry += 3) {
    const corners = [...elements.subarray(entry, entry + 3)];
    view.paint(
      (pen) => {
        for (const vertex of corners) pen.lineTo(position[2 * vertex], position[2 * vertex + 1]);
        pen.closePath();
      },
      ramp(corners.reduce((sum, vertex) => sum + shareOf(vertex), 0) / 3),
      '#0d131b66',
      0.7,
    );
  }
}

/** Each vertex's signed distance to the obstacles. */
export function distancesOf(
  pack: Pack,
  position: Float32Array,
  obstacles: Obstacle[],
): Float32Array {
  const distance = new Float32Array(position.length / 2);
  contact(pack, { dim: 2, position, mass: 1, stiffness: 0, obstacles, distance });
  return distance;
}

/** Warm where a vertex is inside, and cool where it is far away. */
export const nearness = (distance: number): number => 0.62 - 2.4 * distance;

export function markInside(view: FlatView, position: Float32Array, distance: Float32Array): void {
  distance.forEach(
    (value, vertex) =>
      value < 0 && view.disc(position[2 * vertex], position[2 * vertex + 1], 0.011, ROSE),
  );
}

/**
 * A rigid mesh that an obstacle passes through: contact energy against height, with no dynamics.
 */
class Probe {
  private readonly plot: ReturnType<typeof createPlot>;
  private readonly heights: number[];
  private readonly energies: number[];

  constructor(
    private readonly context: Context,
    title: string,
    private readonly mesh: Mesh,
    stiffness: number,
    range: Point,
    private readonly obstacleAt: (height: number) => Obstacle,
  ) {
    const mass = lumpedMass(context.pack, { ...mesh, density: 1 });
    this.heights = Array.from(
      { length: 88 },
      (_, sample) => range[0] + ((range[1] - range[0]) * sample) / 87,
    );
    this.energies = this.heights.map(
      (height) =>
        contact(context.pack, {
          dim: 2,
          position: mesh.position,
          mass,
          stiffness,
          obstacles: [obstacleAt(height)],
        }).energy,
    );
    this.plot = createPlot(context, {
      title,
      height: 100,
      series: [
        { label: '', stroke: BLUE },
        { label: 'now', stroke: AMBER, points: { show: true, size: 8, fill: AMBER } },
      ],
    });
  }

  /**
   * Draws the mesh at a share of the sweep, marks that place on the plot, and returns the height
   * there.
   */
  draw(view: FlatView, share: number, lift: (height: number) => number): number {
    const sample = Math.round(share * (this.heights.length - 1));
    const height = this.heights[sample];
    const { position, elements } = this.mesh;
    const distance = distancesOf(this.context.pack, position, [this.obstacleAt(height)]);
    within(view, [0, lift(height)], 1, () => {
      drawMesh(view, position, elements, (vertex) => nearness(distance[vertex]));
      markInside(view, position, distance);
    });
    this.plot.setData([
      this.heights,
      this.energies,
      this.energies.map((energy, index) => (index === sample ? energy : null)),
    ]);
    return height;
  }
}

/** Returns what draws both probes, at a share of their sweep. */
export function createProbes(context: Context, view: FlatView): (share: number) => void {
  const ball = new Probe(
    context,
    'Ball probe: energy (J) by height (m)',
    BLOCK,
    5e4,
    [-0.5, 0.55],
    (y) => ({ type: 'sphere', center: [0, y], radius: BALL_RADIUS }),
  );
  const ground = new Probe(
    context,
    'Ground probe: energy (J) by height (m)',
    discMesh({ radius: 0.22, segments: 48 }),
    5e3,
    [-0.02, 0.42],
    (y) => ({ type: 'plane', point: [0, -y], normal: [0, 1] }),
  );
  return (share) => {
    within(view, [1.3, 0.5], 0.5, () =>
      view.disc(
        0,
        ball.draw(view, share, () => 0),
        BALL_RADIUS,
        `${AMBER}33`,
        AMBER,
      ),
    );
    within(view, [1.3, -0.45], 0.75, () => {
      ground.draw(view, 1 - share, (height) => height);
      view.line(
        [
          [-0.36, 0],
          [0.36, 0],
        ],
        TEAL,
        2,
      );
    });
    view.label('static probes', 1.3, 0.98, FAINT);
  };
}
