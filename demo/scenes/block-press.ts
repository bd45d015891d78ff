// The physics of the block scene: SimKit's block hangs from a bar, with soft and stiff contact,
// and one ball presses into both.
import { gridMesh, SoftBody, type Obstacle, type Pack, type SoftBodyStep } from 'carom';

export const BLOCK = gridMesh({ shape: [10, 12], min: [-0.3, 0], max: [0.3, 0.8] });
export const BALL_RADIUS = 0.16;
export const BAR_HEIGHT = 0.8;
export const STEP = 0.02;
/** In m/s. */
const FASTEST = 2.5;
/** In N. The ball slows as it meets a force, and stops at this one, short of crushing the block. */
const STRONGEST = 35;

/** In m: the heights to which the ball may be sent. Higher up, the blocks would stop it. */
export const RISE = { least: -0.15, most: 0.07, step: 0.01 };

export class BlockPress {
  readonly center: [number, number] = [0, -0.3];
  readonly ball: Obstacle = {
    type: 'sphere',
    center: this.center,
    radius: BALL_RADIUS,
    kinematic: true,
  };
  readonly bodies: SoftBody[];

  constructor(pack: Pack, stiffnesses: number[]) {
    const bar: Obstacle = { type: 'plane', point: [0, BAR_HEIGHT], normal: [0, -1] };
    this.bodies = stiffnesses.map(
      (contactStiffness) =>
        new SoftBody(pack, {
          ...BLOCK,
          youngsModulus: 200,
          poissonRatio: 0.4,
          density: 1,
          gravity: [0, -4],
          pinned: Array.from({ length: 10 }, (_, column) => 110 + column),
          pinStiffness: 1e6,
          obstacles: [this.ball, bar],
          contactStiffness,
          material: 'simkit',
          order: 1,
          selfCollision: true,
        }),
    );
  }

  /** Moves the ball towards a point, and steps the blocks. */
  step([x, y]: [number, number]): SoftBodyStep[] {
    const { ball, bodies, center } = this;
    const gap = Math.hypot(x - center[0], y - center[1]);
    if (gap > 0) {
      const way = [(x - center[0]) / gap, (y - center[1]) / gap];
      const forces = bodies.map((body) => body.reactionOn(ball).force);
      const opposing = forces.filter(([fx, fy]) => fx * way[0] + fy * way[1] < 0);
      const resistance = Math.max(0, ...opposing.map((force) => Math.hypot(...force)));
      const travel = Math.min(gap, FASTEST * STEP * Math.max(0, 1 - resistance / STRONGEST));
      center[0] += way[0] * travel;
      center[1] += way[1] * travel;
    }
    return bodies.map((body) => body.step(STEP));
  }
}
