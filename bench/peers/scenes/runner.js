// The animation of the wardrobe's characters. In a character's own frame, z is forward.

/** @import { Capsule, Pose } from '../types.js' */

const TOP_SPEED = 5;
/** Seconds from rest to top speed. */
const RUN_UP = 0.5;
/** In seconds. The turn is half a circle, and takes one. */
const TURN_START = 2;
const TURN_END = 3;
const TURN_RADIUS = TOP_SPEED / Math.PI;
/** rad/s. */
const STRIDE_RATE = 9;
const LEG_LENGTH = 0.8;
/** The characters start in rows, too far apart to meet. */
const PER_ROW = 5;
const PITCH = 6;

/**
 * Where a runner is on the ground, from its start, and which way it faces. It runs along z, turns
 * towards +x and runs back.
 * @type {(time: number) => { x: number, z: number, yaw: number }}
 */
function trackAt(time) {
  const yaw = Math.PI * Math.min(1, Math.max(0, time - TURN_START));
  const out =
    time < RUN_UP
      ? (TOP_SPEED / RUN_UP / 2) * time * time
      : TOP_SPEED * (Math.min(time, TURN_START) - RUN_UP / 2);
  const back = TOP_SPEED * Math.max(0, time - TURN_END);
  return { x: TURN_RADIUS * (1 - Math.cos(yaw)), z: out + TURN_RADIUS * Math.sin(yaw) - back, yaw };
}

/** @type {(character: number, time: number) => Pose} */
export function poseAt(character, time) {
  const track = trackAt(time);
  // The gait grows over the first second, and no two characters are in step.
  const effort = Math.min(1, time);
  const phase = STRIDE_RATE * time + character;
  const originX = PITCH * (character % PER_ROW) + track.x;
  const originY = 0.04 * effort * Math.sin(2 * phase);
  const originZ = PITCH * Math.floor(character / PER_ROW) + track.z;
  const cos = Math.cos(track.yaw);
  const sin = Math.sin(track.yaw);

  /** @type {(x: number, y: number, z: number) => number[]} */
  const toWorld = (x, y, z) => [
    originX + x * cos + z * sin,
    originY + y,
    originZ - x * sin + z * cos,
  ];

  /** @type {(side: number) => Capsule} */
  function leg(side) {
    const swing = 0.7 * side * effort * Math.sin(phase);
    const hipX = 0.08 * side;
    const hipY = 0.9;
    return {
      start: toWorld(hipX, hipY, 0),
      end: toWorld(hipX, hipY - LEG_LENGTH * Math.cos(swing), LEG_LENGTH * Math.sin(swing)),
      radius: 0.07,
    };
  }

  const torso = { start: toWorld(0, 1.4, 0), end: toWorld(0, 1, 0), radius: 0.13 };
  const head = { start: toWorld(0, 1.7, 0), end: toWorld(0, 1.66, 0), radius: 0.11 };
  return {
    capsules: [torso, head, leg(-1), leg(1)],
    // This is `toWorld` without its arrays, since posing the pins is part of a timed step.
    place(points, out) {
      for (let point = 0; point < points.length; point++) {
        const local = points[point];
        out[3 * point] = originX + local[0] * cos + local[2] * sin;
        out[3 * point + 1] = originY + local[1];
        out[3 * point + 2] = originZ - local[0] * sin + local[2] * cos;
      }
    },
  };
}
