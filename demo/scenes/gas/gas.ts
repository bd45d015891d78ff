// Elastic discs of 1 kg in a square box, and the spread of their speeds.
import { Balls, type Pack } from 'carom';

export const RADIUS = 0.5;
export const SPEED = 6;
const AREA_SHARE = 0.25;
/** The speed that gravity gives a disc over half the box's height, whatever the box's size. */
const FALL_SPEED = 2 * SPEED;
const BINS = 30;

export interface Histogram {
  /** The middle of each bin, in m/s. */
  speeds: number[];
  shares: number[];
  /** The shares that Maxwell's law gives for this much kinetic energy. */
  expected: number[];
}

export class Gas {
  readonly balls: Balls;
  /** From the middle of the box to its walls, in m. */
  readonly half: number;

  constructor(pack: Pack, count: number) {
    const side = Math.ceil(Math.sqrt(count));
    const pitch = RADIUS * Math.sqrt(Math.PI / AREA_SHARE);
    const half = (side * pitch) / 2;
    const position = new Float32Array(2 * count);
    const velocity = new Float32Array(2 * count);
    for (let ball = 0; ball < count; ball++) {
      const cell = [ball % side, Math.floor(ball / side)];
      const place = cell.map((index) => (index + 0.5) * pitch - half);
      const heading = 2 * Math.PI * Math.random();
      position.set(place, 2 * ball);
      velocity.set([SPEED * Math.cos(heading), SPEED * Math.sin(heading)], 2 * ball);
    }
    this.half = half;
    this.balls = new Balls(pack, {
      dim: 2,
      position,
      velocity,
      radius: RADIUS,
      mass: 1,
      restitution: 1,
      bounds: { min: [-half, -half], max: [half, half] },
    });
  }

  /** Returns the potential energy that this gives the discs where they are, in J a disc. */
  setGravity(isOn: boolean): number {
    const before = this.energy().total;
    this.balls.gravity = [0, isOn ? -(FALL_SPEED ** 2) / (2 * this.half) : 0];
    return this.energy().total - before;
  }

  /** J a disc. Heights count from the middle of the box. */
  energy(): { kinetic: number; total: number } {
    const { kinetic, potential } = this.balls.energy();
    const { count } = this.balls;
    return { kinetic: kinetic / count, total: (kinetic + potential) / count };
  }

  /** The bins reach past the fastest disc, so that every one is counted. */
  histogram(): Histogram {
    const { velocity, count } = this.balls;
    const all = Float32Array.from({ length: count }, (_, ball) =>
      Math.sqrt(velocity[2 * ball] ** 2 + velocity[2 * ball + 1] ** 2),
    );
    const fastest = all.reduce((most, speed) => Math.max(most, speed));
    // The range doubles when it must, so that the axis seldom jumps.
    let width = (4 * SPEED) / BINS;
    while (fastest >= width * BINS) width *= 2;

    const shares = new Array<number>(BINS).fill(0);
    for (const speed of all) shares[Math.floor(speed / width)] += 1 / count;
    const { kinetic } = this.energy();
    const shareOver = (speed: number): number => Math.exp(-(speed ** 2) / (2 * kinetic));
    return {
      speeds: shares.map((_, bin) => (bin + 0.5) * width),
      shares,
      expected: shares.map((_, bin) => shareOver(bin * width) - shareOver((bin + 1) * width)),
    };
  }
}
