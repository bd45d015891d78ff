// A turning drum, made of one mesh of segments, with rough grains of mixed sizes inside.
import { Balls, CollisionMesh, type MeshObstacle, type Pack } from 'carom';

/** m. */
export const DRUM_RADIUS = 2;
const CORNERS = 96;
const CORNERS_A_LIFTER = 16;
const LIFTER_HEIGHT = 0.35;
/** The grains start in a square lattice of this side, clear of the lifters. */
const LATTICE_SIDE = 2.3;
/** Radii differ from their mean by up to this share. */
const SPREAD = 0.25;
/** rad/s². Like a motor, the drum takes time to change its rate. */
const MOST_ACCELERATION = 3;

/** The wall runs clockwise, so that the solid, which is on a segment's left, is outside. */
export const WALL = Array.from({ length: CORNERS }, (_, corner): [number, number] => {
  const angle = (-2 * Math.PI * corner) / CORNERS;
  const radius = corner % CORNERS_A_LIFTER === 0 ? DRUM_RADIUS - LIFTER_HEIGHT : DRUM_RADIUS;
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
});

export class Drum {
  readonly balls: Balls;
  /** rad. */
  angle = 0;
  /** rad/s. */
  private rate = 0;
  private readonly wall: MeshObstacle;

  constructor(pack: Pack, count: number, friction: number) {
    const mesh = new CollisionMesh(pack, {
      dim: 2,
      position: WALL.flat(),
      segments: WALL.flatMap((_, corner) => [corner, (corner + 1) % CORNERS]),
    });
    this.wall = { type: 'mesh', mesh, rotation: 0, kinematic: true };

    const side = Math.ceil(Math.sqrt(count));
    const pitch = LATTICE_SIDE / side;
    const meanRadius = pitch / 2 / (1 + SPREAD);
    const cells = Array.from({ length: count }, (_, at) => [at % side, Math.floor(at / side)]);
    const radius = cells.map(() => meanRadius * (1 + SPREAD * (2 * Math.random() - 1)));
    this.balls = new Balls(pack, {
      dim: 2,
      position: cells.flat().map((index) => (index + 0.5) * pitch - LATTICE_SIDE / 2),
      radius,
      mass: radius.map((each) => 1000 * Math.PI * each ** 2),
      restitution: 0.2,
      friction,
      spin: true,
      rollingFriction: 0.05,
      gravity: [0, -9.81],
      obstacles: [this.wall],
    });
  }

  step(dt: number, wantedRate: number): void {
    const change = MOST_ACCELERATION * dt;
    this.rate = Math.min(Math.max(wantedRate, this.rate - change), this.rate + change);
    this.angle = (this.angle + this.rate * dt) % (2 * Math.PI);
    this.wall.rotation = this.angle;
    this.balls.step(dt);
  }
}
