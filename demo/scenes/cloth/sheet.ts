// The physics of the cloth scene: a sheet in the wind, a ball, two pinned corners and a hand.
import { clothMesh, SpringNetwork, type Pack } from 'carom';
import * as THREE from 'three';
import { DT } from '../../shell/scene';

export const BALL_RADIUS = 0.4;
/** In m/s. */
export const FASTEST_PULL = 6;
const SIZE = 1.6;
const TOP = 1.85;
const WEIGHT = 0.5;
/** Unseen walls keep what blows loose over the floor. */
const ROOM = [1.1, 1.2, 1.1];

export interface SheetSettings {
  resolution: number;
  /** m/s. */
  wind: number;
  pinned: boolean;
  selfCollision: boolean;
}

/** The particle that the hand holds, and where it wants it. */
export interface Grab {
  vertex: number;
  target: THREE.Vector3;
}

export class Sheet {
  readonly cloth: SpringNetwork;
  readonly mesh: ReturnType<typeof clothMesh>;
  readonly ball = new THREE.Sphere(new THREE.Vector3(0, 0.75, 0.1), BALL_RADIUS);
  private readonly corners: number[];
  /** Where the hand may go. */
  private readonly room: THREE.Box3;
  private pins: number[] = [];
  private time = 0;
  private grab: Grab | undefined;
  /** How far the hand may go from each corner. */
  private reaches: number[] = [];

  constructor(
    pack: Pack,
    private readonly settings: SheetSettings,
  ) {
    const side = settings.resolution;
    const radius = (0.4 * SIZE) / (side - 1);
    this.corners = [0, side - 1];
    const { uv, ...network } = clothMesh({
      shape: [side, side],
      origin: [-SIZE / 2, TOP, -0.6],
      across: [SIZE, 0, 0],
      down: [0, 0, SIZE],
      shear: 10,
      bend: 1,
    });
    this.mesh = { uv, ...network };
    this.cloth = new SpringNetwork(pack, {
      ...network,
      mass: WEIGHT / side ** 2,
      gravity: [0, -9.81, 0],
      airDensity: 1.2,
      selfCollision: settings.selfCollision,
      obstacles: [
        // The ball is drawn as much larger as the cloth is thick, so that the two seem to touch.
        { type: 'sphere', center: this.ball.center, radius: BALL_RADIUS - radius / 2 },
        { type: 'box', center: [0, ROOM[1] - radius / 2, 0], halfExtents: ROOM, inside: true },
      ],
      radius,
      friction: 0.4,
      substeps: Math.round(side / 3),
    });
    this.room = new THREE.Box3(
      new THREE.Vector3(-ROOM[0], 0, -ROOM[2]).addScalar(radius),
      new THREE.Vector3(ROOM[0], 2 * ROOM[1], ROOM[2]).subScalar(2 * radius),
    );
  }

  step(grab: Grab | undefined): void {
    const { cloth, corners, settings } = this;
    const time = (this.time += DT);
    const gust = settings.wind * (1 + 0.4 * Math.sin(2.1 * time) * Math.sin(0.9 * time));
    cloth.wind = [0.3 * gust * Math.sin(0.5 * time), 0, gust];
    this.ball.center.z = 0.1 + 0.45 * Math.sin(0.7 * time);
    if (grab && grab !== this.grab) this.reaches = this.reachesOf(grab.vertex);
    this.grab = grab;
    this.setPins([...(settings.pinned ? corners : []), ...(grab ? [grab.vertex] : [])]);
    if (grab) this.pull(grab.vertex, this.withinReach(grab));
    // Corners that are pinned again go back to where they began.
    else for (const corner of this.pins) this.pull(corner, this.homeOf(corner));
    cloth.step(DT);
  }

  /** The particles that springs still join to this one. */
  pieceOf(particle: number): Set<number> {
    const { springs } = this.mesh;
    const neighbours = Array.from({ length: this.mesh.position.length / 3 }, (): number[] => []);
    for (let end = 0; end < springs.length; end++) {
      if (!this.cloth.isCut(end >> 1)) neighbours[springs[end]].push(springs[end ^ 1]);
    }
    // The loop also meets those that it adds.
    const piece = new Set([particle]);
    for (const each of piece) for (const neighbour of neighbours[each]) piece.add(neighbour);
    return piece;
  }

  placeOf(particle: number): THREE.Vector3 {
    return new THREE.Vector3().fromArray(this.cloth.position, 3 * particle);
  }

  private homeOf(particle: number): THREE.Vector3 {
    return new THREE.Vector3().fromArray(this.mesh.position, 3 * particle);
  }

  /** Rods cannot stretch. A cut may let a particle go farther than it could in the whole sheet. */
  private reachesOf(particle: number): number[] {
    const piece = this.pieceOf(particle);
    return this.corners.map((corner) => {
      if (corner === particle || !piece.has(corner)) return Infinity;
      const inSheet = this.homeOf(particle).distanceTo(this.homeOf(corner));
      return Math.max(inSheet, this.placeOf(particle).distanceTo(this.placeOf(corner)));
    });
  }

  /** Where the hand can be after this step. */
  private withinReach({ vertex, target }: Grab): THREE.Vector3 {
    const goal = this.towards(vertex, this.room.clampPoint(target, new THREE.Vector3()));
    if (!this.settings.pinned) return goal;
    this.corners.forEach((corner, index) => {
      const pin = this.placeOf(corner);
      goal.sub(pin).clampLength(0, this.reaches[index]).add(pin);
    });
    return goal;
  }

  /** As far from a particle towards a goal as a step allows. */
  private towards(particle: number, goal: THREE.Vector3): THREE.Vector3 {
    const here = this.placeOf(particle);
    return here.add(goal.sub(here).clampLength(0, FASTEST_PULL * DT));
  }

  /** Moves a pin towards a goal. A pin does not collide, so it is led round the ball. */
  private pull(particle: number, goal: THREE.Vector3): void {
    const { center, radius } = this.ball;
    const here = this.towards(particle, goal);
    here.sub(center).clampLength(radius, Infinity).add(center);
    here.toArray(this.cloth.position, 3 * particle);
  }

  private setPins(wanted: number[]): void {
    for (const particle of this.pins) if (!wanted.includes(particle)) this.cloth.unpin(particle);
    for (const particle of wanted) if (!this.pins.includes(particle)) this.cloth.pin(particle);
    this.pins = wanted;
  }
}
