// The rules: who may shoot, what a pocket takes, and where the white comes back.
import { Balls, type BallRayHit, type Pack } from 'carom';
import { HEAD_SPOT, OBSTACLES, RACK, RADIUS, type Place } from './table';

export const WHITE = 0;
/** m/s. A softer shot is a slip of the finger. */
export const SOFTEST = 0.1;
/** m/s. */
const STILL = 0.002;
/** `impacts.b` counts obstacles down from here. */
const FIRST_OBSTACLE = -7;

/** Where the cue meets the white, in radii from its centre. */
export interface Tip {
  right: number;
  up: number;
}

export class Game {
  readonly balls: Balls;
  /** The numbers of the balls that are down, in the order in which they fell. */
  readonly potted: number[] = [];
  shots = 0;
  /** By `id`, since indices change as balls leave. */
  private readonly numbers = new Map<number, number>();

  constructor(pack: Pack) {
    this.balls = new Balls(pack, {
      dim: 3,
      position: [],
      capacity: RACK.length + 1,
      radius: RADIUS,
      mass: 0.17,
      restitution: 0.95,
      friction: 0.06,
      spin: true,
      rollingFriction: 0.015,
      spinFriction: 0.0006,
      gravity: [0, 0, -9.81],
      obstacles: OBSTACLES,
    });
    this.put(WHITE, HEAD_SPOT);
    for (const { number, place } of RACK) this.put(number, place);
  }

  numberOf(ball: number): number {
    return this.numbers.get(this.balls.id[ball]) as number;
  }

  /** The white's index, or −1 while it is in a pocket. */
  get white(): number {
    return this.indices().find((ball) => this.numberOf(ball) === WHITE) ?? -1;
  }

  get isStill(): boolean {
    const { velocity, count } = this.balls;
    return velocity.subarray(0, 3 * count).every((part) => Math.abs(part) < STILL);
  }

  get canShoot(): boolean {
    return this.isStill && this.white >= 0;
  }

  indices(): number[] {
    return Array.from({ length: this.balls.count }, (_, ball) => ball);
  }

  placeOf(ball: number): Place {
    return [this.balls.position[3 * ball], this.balls.position[3 * ball + 1]];
  }

  /** What the white would first meet on a straight path. */
  aim([x, y]: Place): BallRayHit | null {
    // A hair above the cloth, which would otherwise be the first thing met.
    const origin = [...this.placeOf(this.white), 1.01 * RADIUS];
    return this.balls.castRay({ origin, direction: [x, y, 0], radius: RADIUS, ignore: this.white });
  }

  shoot([x, y]: Place, { right, up }: Tip): void {
    const speed = Math.hypot(x, y);
    if (!this.canShoot || speed < SOFTEST) return;
    // The cue's impulse, off the centre of a solid sphere, whose inertia is 2/5 m r².
    const turn = 2.5 / RADIUS;
    const spin = [-turn * up * y, turn * up * x, turn * right * speed];
    this.balls.velocity.set([x, y, 0], 3 * this.white);
    this.balls.angularVelocity.set(spin, 3 * this.white);
    this.shots++;
  }

  step(dt: number): void {
    const { balls } = this;
    balls.step(dt);
    for (const id of this.fallen()) {
      const number = this.numbers.get(id) as number;
      if (number !== WHITE) this.potted.push(number);
      balls.remove(balls.indexOf(id));
    }
    if (this.white < 0 && this.isStill) this.put(WHITE, this.freePlace());
  }

  /** The ids of the balls that entered a pocket in this step. */
  private fallen(): Set<number> {
    const { impacts, id } = this.balls;
    const ids = new Set<number>();
    for (let impact = 0; impact < impacts.count; impact++) {
      if (OBSTACLES[FIRST_OBSTACLE - impacts.b[impact]]?.sensor) ids.add(id[impacts.a[impact]]);
    }
    return ids;
  }

  /** The head spot, or the first free place from there towards the rack. */
  private freePlace(): Place {
    const taken = this.indices().map((ball) => this.placeOf(ball));
    const place: Place = [...HEAD_SPOT];
    const isInTheWay = ([x, y]: Place): boolean =>
      Math.hypot(x - place[0], y - place[1]) < 2.01 * RADIUS;
    // Fifteen balls cannot block the whole of this line.
    while (taken.some(isInTheWay)) place[0] += RADIUS / 8;
    return place;
  }

  private put(number: number, place: Place): void {
    const ball = this.balls.add({ position: [...place, RADIUS] });
    this.numbers.set(this.balls.id[ball], number);
  }
}
