import { Balls, type Pack } from 'carom';
import { FAINT, LINE } from '../shell/colours';
import type { FlatView, Point } from '../shell/flat-view';
import { DT } from '../shell/scene';

const COUNT = 5;
const RADIUS = 0.06;
const LENGTH = 0.5;
const SUBSTEPS = 4;

/**
 * Newton's cradle, hung from `top`. Each ball moves along its arc, laid out straight; the
 * pendulum's pull is added here.
 */
export class Cradle {
  private readonly rests = Array.from(
    { length: COUNT },
    (_, ball) => (ball - (COUNT - 1) / 2) * 2 * RADIUS,
  );
  private readonly balls: Balls;

  constructor(
    pack: Pack,
    private readonly top: Point,
  ) {
    this.balls = new Balls(pack, {
      dim: 2,
      position: this.rests.flatMap((x) => [x, 0]),
      radius: RADIUS,
      mass: 0.1,
      restitution: 1,
    });
    this.lift(1);
  }

  lift(count: number): void {
    this.rests.forEach(
      (rest, ball) => (this.balls.position[2 * ball] = rest - (ball < count ? 0.35 : 0)),
    );
    this.balls.velocity.fill(0);
  }

  step(): void {
    for (let substep = 0; substep < SUBSTEPS; substep++) {
      this.pull();
      this.balls.step(DT / SUBSTEPS);
      this.pull();
    }
  }

  draw(view: FlatView): void {
    const [x, y] = this.top;
    this.rests.forEach((rest, ball) => {
      const end: Point = [
        x + rest + LENGTH * Math.sin(this.angleOf(ball)),
        y - LENGTH * Math.cos(this.angleOf(ball)),
      ];
      view.line([[x + rest, y], end], FAINT, 1);
      view.ball(...end, RADIUS, '#aebccd');
    });
    view.line(
      [
        [x - 0.38, y],
        [x + 0.38, y],
      ],
      LINE,
      8,
    );
  }

  private angleOf(ball: number): number {
    return (this.balls.position[2 * ball] - this.rests[ball]) / LENGTH;
  }

  /** Half a substep of gravity along the arcs. */
  private pull(): void {
    for (let ball = 0; ball < COUNT; ball++)
      this.balls.velocity[2 * ball] -= (9.81 * Math.sin(this.angleOf(ball)) * DT) / SUBSTEPS / 2;
  }
}
