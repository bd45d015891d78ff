// Once a step, lists the faces of other jellies that each surface point may meet, from swept boxes.
// A point is the middle of two vertices, which may be the same one.
import { offsetsOf } from './support.js';

/** @import { JelliesScene } from '../types.js' */
/** @import { Vertices } from './plain-jellies.js' */
/**
 * @typedef {object} Search
 * @property {Int32Array} ends Two vertex offsets for each point.
 * @property {Int32Array} corners Three for each face.
 * @property {Int32Array} candidates Runs of a point, a count, and that many faces.
 * @property {() => number} listCandidates Fills them, and gives the number of entries used.
 */

/** m. A point's box is this much larger, since velocities change during the step. */
const MARGIN = 0.008;
const MOST_ENTRIES = 1 << 20;

/**
 * A box is six floats: its low corner, then its high one. `a` and `b` are offsets.
 * @type {(boxesA: Float64Array, a: number, boxesB: Float64Array, b: number) => boolean}
 */
const boxesMeet = (boxesA, a, boxesB, b) =>
  boxesA[a] <= boxesB[b + 3] &&
  boxesB[b] <= boxesA[a + 3] &&
  boxesA[a + 1] <= boxesB[b + 4] &&
  boxesB[b + 1] <= boxesA[a + 4] &&
  boxesA[a + 2] <= boxesB[b + 5] &&
  boxesB[b + 2] <= boxesA[a + 5];

/**
 * Where each list starts once they are joined, and then where the last one ends.
 * @type {(lists: unknown[][]) => Int32Array}
 */
function startsOf(lists) {
  const starts = new Int32Array(lists.length + 1);
  lists.forEach((list, index) => (starts[index + 1] = starts[index] + list.length));
  return starts;
}

/** @type {(scene: JelliesScene, vertices: Vertices, middles: boolean) => Search} */
export function contactSearch({ jellies, dt }, { x, v }, middles) {
  const pointsByJelly = jellies.map(({ surfaceVertices, surfaceEdges }) => [
    ...surfaceVertices.map((vertex) => [vertex, vertex]),
    ...(middles ? surfaceEdges : []),
  ]);
  const facesByJelly = jellies.map(({ surface }) => surface);
  const ends = offsetsOf(pointsByJelly.flat());
  const corners = offsetsOf(facesByJelly.flat());
  const firstPoint = startsOf(pointsByJelly);
  const firstFace = startsOf(facesByJelly);
  const jellyCount = jellies.length;
  const faceCount = firstFace[jellyCount];
  const pointBoxes = new Float64Array(6 * firstPoint[jellyCount]);
  const faceBoxes = new Float64Array(6 * faceCount);
  const jellyBoxes = new Float64Array(6 * jellyCount);
  const nearFaces = new Int32Array(faceCount);
  const candidates = new Int32Array(MOST_ENTRIES);

  /** @param {number} jelly */
  function boundPoints(jelly) {
    for (let axis = 0; axis < 3; axis++) {
      let lowest = Infinity;
      let highest = -Infinity;
      for (let point = firstPoint[jelly]; point < firstPoint[jelly + 1]; point++) {
        const a = ends[2 * point] + axis;
        const b = ends[2 * point + 1] + axis;
        const middle = (x[a] + x[b]) / 2;
        const move = ((v[a] + v[b]) * dt) / 2;
        const low = middle + Math.min(move, 0) - MARGIN;
        const high = middle + Math.max(move, 0) + MARGIN;
        pointBoxes[6 * point + axis] = low;
        pointBoxes[6 * point + axis + 3] = high;
        lowest = Math.min(lowest, low);
        highest = Math.max(highest, high);
      }
      jellyBoxes[6 * jelly + axis] = lowest;
      jellyBoxes[6 * jelly + axis + 3] = highest;
    }
  }

  function boundFaces() {
    for (let face = 0; face < faceCount; face++) {
      for (let axis = 0; axis < 3; axis++) {
        const a = corners[3 * face] + axis;
        const b = corners[3 * face + 1] + axis;
        const c = corners[3 * face + 2] + axis;
        const move = ((v[a] + v[b] + v[c]) * dt) / 3;
        faceBoxes[6 * face + axis] = Math.min(x[a], x[b], x[c]) + Math.min(move, 0);
        faceBoxes[6 * face + axis + 3] = Math.max(x[a], x[b], x[c]) + Math.max(move, 0);
      }
    }
  }

  /**
   * Adds the runs of one jelly's points on another's faces, from entry `used`. Gives their end.
   * @type {(jelly: number, other: number, used: number) => number}
   */
  function listPair(jelly, other, used) {
    let nearCount = 0;
    for (let face = firstFace[other]; face < firstFace[other + 1]; face++) {
      if (boxesMeet(faceBoxes, 6 * face, jellyBoxes, 6 * jelly)) nearFaces[nearCount++] = face;
    }
    for (let point = firstPoint[jelly]; point < firstPoint[jelly + 1]; point++) {
      if (!boxesMeet(pointBoxes, 6 * point, jellyBoxes, 6 * other)) continue;
      const start = used + 2;
      let end = start;
      for (let near = 0; near < nearCount; near++) {
        const face = nearFaces[near];
        if (boxesMeet(pointBoxes, 6 * point, faceBoxes, 6 * face)) candidates[end++] = face;
      }
      if (end === start) continue;
      candidates[used] = point;
      candidates[used + 1] = end - start;
      used = end;
    }
    return used;
  }

  /** @returns {number} */
  function listCandidates() {
    for (let jelly = 0; jelly < jellyCount; jelly++) boundPoints(jelly);
    boundFaces();
    let used = 0;
    for (let jelly = 0; jelly < jellyCount; jelly++) {
      for (let other = 0; other < jellyCount; other++) {
        if (jelly !== other && boxesMeet(jellyBoxes, 6 * jelly, jellyBoxes, 6 * other))
          used = listPair(jelly, other, used);
      }
    }
    return used;
  }

  return { ends, corners, candidates, listCandidates };
}
