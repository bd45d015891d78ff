// 1,000 closed trays, each with five 16 mm cubes thrown into it.
import { Quaternion, Vector3 } from 'three';
import { seeded } from '../../../test/support/random.js';

/** @import { Cube, TrayScene } from '../types.js' */
/** @typedef {{ center: Vector3, axes: Vector3[] }} Pose */

const TRAYS = 1000;
const DICE_A_TRAY = 5;
const EDGE = 0.016;
const HALF = [0.12, 0.08, 0.09];
const STRIDE = 7;
const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
/** A face within a degree of level. A die may also rightly lean on another. */
const LEVEL = Math.cos(Math.PI / 180);

/** @type {(state: Float32Array, die: number) => Pose} */
function poseOf(state, die) {
  const rotation = new Quaternion().fromArray(state, STRIDE * die + 3).normalize();
  return {
    center: new Vector3().fromArray(state, STRIDE * die),
    axes: AXES.map((axis) => axis.clone().applyQuaternion(rotation)),
  };
}

/** @type {(die: Pose, direction: Vector3) => number} */
const reachOf = ({ axes }, direction) =>
  (EDGE / 2) * axes.reduce((sum, axis) => sum + Math.abs(axis.dot(direction)), 0);

/** @type {(die: Pose) => number} */
const depthInWalls = (die) =>
  Math.max(
    ...AXES.map((axis, index) => Math.abs(die.center.dot(axis)) + reachOf(die, axis) - HALF[index]),
  );

/**
 * The least overlap along the 15 axes that can separate two boxes.
 * @type {(a: Pose, b: Pose) => number}
 */
function depthInDie(a, b) {
  const offset = a.center.clone().sub(b.center);
  if (offset.lengthSq() > 3 * EDGE * EDGE) return 0;
  const crossed = a.axes.flatMap((axis) => b.axes.map((other) => axis.clone().cross(other)));
  const directions = [
    ...a.axes,
    ...b.axes,
    ...crossed.filter((axis) => axis.lengthSq() > 1e-12).map((axis) => axis.normalize()),
  ];
  return Math.min(
    ...directions.map(
      (direction) =>
        reachOf(a, direction) + reachOf(b, direction) - Math.abs(offset.dot(direction)),
    ),
  );
}

/** @type {(random: (low: number, high: number) => number, place: number) => Cube} */
function thrownDie(random, place) {
  /** @type {(most: number) => number} */
  const upTo = (most) => most * random(-1, 1);
  const position = [-0.08 + upTo(0.01), upTo(0.02), 0.03 * (place - (DICE_A_TRAY - 1) / 2)];
  const turn = [upTo(1), upTo(1), upTo(1), upTo(1)];
  return {
    edge: EDGE,
    position,
    rotation: turn.map((value) => value / Math.hypot(...turn)),
    velocity: [0.8 + upTo(0.4), upTo(0.3), upTo(0.3)],
    angularVelocity: [upTo(20), upTo(20), upTo(20)],
  };
}

/** @returns {TrayScene} */
export function build() {
  const random = seeded(13);
  const trays = Array.from({ length: TRAYS }, () =>
    Array.from({ length: DICE_A_TRAY }, (_, place) => thrownDie(random, place)),
  );
  const count = TRAYS * DICE_A_TRAY;
  /** @type {(state: Float32Array) => Pose[]} */
  const posesOf = (state) => Array.from({ length: count }, (_, die) => poseOf(state, die));
  /** @type {(dice: unknown[]) => number} */
  const percentOfAll = (dice) => (100 * dice.length) / count;
  const lost = new Set();
  let deepest = 0;
  let deepestNow = 0;
  return {
    kind: 'trays',
    dim: 3,
    stride: STRIDE,
    count,
    dt: 1 / 60,
    steps: 180,
    gravity: -9.81,
    restitution: 0.3,
    friction: 0.5,
    trays,
    half: HALF,
    mass: 1000 * EDGE ** 3,
    mostContacts: 20_000,
    sample(state) {
      deepestNow = 0;
      posesOf(state).forEach((pose, die, poses) => {
        if (!HALF.every((half, axis) => Math.abs(pose.center.getComponent(axis)) <= half))
          lost.add(die);
        if (lost.has(die)) return;
        const earlierInTray = poses.slice(die - (die % DICE_A_TRAY), die);
        deepestNow = Math.max(
          deepestNow,
          depthInWalls(pose),
          ...earlierInTray.map((other) => depthInDie(pose, other)),
        );
      });
      deepest = Math.max(deepest, deepestNow);
    },
    score: (state, world) => ({
      'at rest %': percentOfAll(
        world
          .velocities()
          .filter(({ velocity, spin = Infinity }) => Math.hypot(...velocity) < 1e-3 && spin < 0.1),
      ),
      'flat %': percentOfAll(
        posesOf(state).filter(({ axes }) => axes.some(({ y }) => Math.abs(y) >= LEVEL)),
      ),
      escaped: lost.size,
      'deepest mm': 1000 * deepest,
      'at end mm': 1000 * deepestNow,
    }),
  };
}
