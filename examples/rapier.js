// node examples/rapier.js Rapier's crates and carom's balls push on each other. Rapier moves the
// crates, carom sees them as obstacles, and its reactions go back to Rapier as impulses.
import RAPIER from '@dimforge/rapier2d-compat';
import { Balls, createPack } from 'carom';

/** @import { BoxObstacle } from 'carom' */

const DT = 1 / 60;
const G = 9.81;
const BALL_MASS = 0.1;
const RADIUS = 0.05;
const COLUMNS = 30;
const ROWS = 6;
const HALF_WIDTH = 1.6;

await RAPIER.init();
const pack = createPack();

/** One of Rapier's bodies, and the obstacle that stands for it in carom. */
class Crate {
  /**
   * @param {RAPIER.World} world
   * @param {number} mass
   */
  constructor(world, mass) {
    this.body = world.createRigidBody(
      RAPIER.RigidBodyDesc.dynamic().setTranslation(0, 0.9).setRotation(0.1).setCanSleep(false),
    );
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 0.15).setMass(mass), this.body);
    /** @type {BoxObstacle} */
    this.obstacle = {
      type: 'box',
      center: [0, 0],
      halfExtents: [0.5, 0.15],
      mass,
    };
    this.copyPose();
  }

  copyPose() {
    const { x, y } = this.body.translation();
    this.obstacle.center = [x, y];
    this.obstacle.rotation = this.body.rotation();
  }

  /** @param {Balls} balls */
  takeReaction(balls) {
    const { force, torque } = balls.reactionOn(this.obstacle);
    this.body.applyImpulse({ x: force[0] * DT, y: force[1] * DT }, true);
    this.body.applyTorqueImpulse(torque[0] * DT, true);
  }
}

/**
 * Drops a crate on a bed of balls, and returns the force that they bear it with, over its weight.
 * @param {number} mass
 * @returns {number}
 */
function dropCrate(mass) {
  const world = new RAPIER.World({ x: 0, y: -G });
  world.timestep = DT;
  const crate = new Crate(world, mass);
  const position = Array.from({ length: COLUMNS * ROWS }, (_, ball) => {
    const row = Math.floor(ball / COLUMNS);
    const column = (ball % COLUMNS) + (row % 2) / 2;
    return [2.1 * RADIUS * column + RADIUS - HALF_WIDTH, RADIUS + 1.8 * RADIUS * row];
  });
  const balls = new Balls(pack, {
    dim: 2,
    position: position.flat(),
    radius: RADIUS,
    mass: BALL_MASS,
    restitution: 0.1,
    friction: 0.5,
    rollingFriction: 0.2,
    gravity: [0, -G],
    bounds: { min: [-HALF_WIDTH, 0], max: [HALF_WIDTH, Infinity] },
    obstacles: [crate.obstacle],
  });

  for (let step = 0; step < 300; step++) {
    world.step();
    crate.copyPose();
    balls.step(DT);
    crate.takeReaction(balls);
  }

  const lift = balls.reactionOn(crate.obstacle).force[1];
  balls.dispose();
  world.free();
  return lift / (mass * G);
}

for (const ratio of [0.01, 1, 100, 1000]) {
  const share = Math.round(100 * dropCrate(ratio * BALL_MASS));
  console.log(`A crate of ${ratio} balls' mass is borne with ${share}% of its weight`);
}
