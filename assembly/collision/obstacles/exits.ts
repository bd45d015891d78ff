// The way out for a point that is inside boxes and planes which lie against each other. The nearest
// face of one of them may lead only into the next, so the way is searched for through up to three.
import { absolute } from '../../core/lanes/lanes';
import { greatestAxis } from '../../core/lanes/quads';
import { inner, Row, square, times } from '../../core/lanes/rows';
import { poseAt, toLocal } from './motion';
import { closeAnswer, faceNormal, faceOffset, nearestFace, openAnswer } from './point';
import { Scratch, scratchAt } from './scratch';
import { canCover } from './seams';
import { Shape } from './shape';
import { roundingAt, SurfacePoint } from './surface';
import { isSolidBox, Obstacle, obstacleAt, Pose, TABLE } from './table';
import { findNeighbours, neighbourAt } from './tree';

const MOST_LEGS = 3;
/**
 * Each further leg makes a way seem this much longer, so that of two equal ways the plainer wins.
 */
const DETOUR: f32 = 1.01;
const FACE_BITS = 3;

/** A leg is an obstacle's index and one of its faces, in one i32. */
@unmanaged class Search {
  /** The legs of the way that is being tried, and of the best so far. */
  tried: Row;
  best: Row;
  start: Row;
  time: f32;
  /** The best way's length squared, and its number of legs. */
  cost: f32;
  legs: i32;
}

@inline function searchRecord(): Search {
  return scratchAt<Search>(Scratch.exits);
}

@inline export function isJoinable(obstacle: Obstacle): bool {
  return TABLE.hasJoins && (obstacle.shape == Shape.plane || isSolidBox(obstacle));
}

@inline function normalOf(piece: Obstacle, pose: Pose, face: i32): Row {
  return piece.shape == Shape.plane ? times(pose.direction, piece.side) : faceNormal(pose, face);
}

@inline function heightOver(piece: Obstacle, pose: Pose, face: i32, point: Row): f32 {
  const height = inner(point - pose.position, normalOf(piece, pose, face));
  return piece.shape == Shape.plane ? height : height - faceOffset(piece, face);
}

/** Another piece that holds a point just beyond a face of this one, or −1. */
function coverAt(point: Row, covered: i32, step: f32, time: f32): i32 {
  for (let place = 0, count = findNeighbours(point, step); place < count; place++) {
    const index = neighbourAt(place);
    const piece = obstacleAt(index);
    if (index == covered || !isJoinable(piece) || !canCover(piece, obstacleAt(covered))) continue;
    const pose = poseAt(piece, time, Scratch.otherPose);
    const height =
      piece.shape == Shape.plane
        ? heightOver(piece, pose, 0, point)
        : greatestAxis(
            absolute<Row>(toLocal(pose, point - pose.position)) - piece.size - TABLE.lacking,
          );
    if (height <= step * 0.5) return index;
  }
  return -1;
}

function explore(index: i32, from: Row, leg: i32, weight: f32): void {
  const search = searchRecord();
  const piece = obstacleAt(index);
  const faces = piece.shape == Shape.plane ? 1 : 2 * TABLE.dim;
  let pose = poseAt(piece, search.time, Scratch.otherPose);
  const nearest = faces == 1 ? 0 : nearestFace(piece, toLocal(pose, from - pose.position));
  const step = <f32>4 * roundingAt(from, pose.position);
  for (let turn = 0; turn < faces; turn++) {
    const face = nearest + turn < faces ? nearest + turn : nearest + turn - faces;
    const normal = normalOf(piece, pose, face);
    const exit = from - times(normal, heightOver(piece, pose, face, from));
    const cost = weight * square(exit - search.start);
    if (cost >= search.cost) continue;
    store<i32>(
      changetype<usize>(search) + 4 * leg,
      (index << FACE_BITS) | face,
      offsetof<Search>('tried'),
    );
    const beyond = exit + times(normal, step);
    const cover = coverAt(beyond, index, step, search.time);
    if (cover < 0) {
      search.cost = cost;
      search.legs = leg + 1;
      const record = changetype<usize>(search);
      memory.copy(
        record + offsetof<Search>('best'),
        record + offsetof<Search>('tried'),
        4 * MOST_LEGS,
      );
    } else if (leg + 1 < MOST_LEGS) {
      explore(cover, beyond, leg + 1, weight * DETOUR);
    }
    pose = poseAt(piece, search.time, Scratch.otherPose);
  }
}

/** Finds the shortest way out from inside a piece, and counts its legs; 0 if there is none. */
export function findExit(index: i32, point: Row, time: f32): i32 {
  const search = searchRecord();
  search.start = point;
  search.time = time;
  search.cost = Infinity;
  search.legs = 0;
  explore(index, point, 0, 1);
  return search.legs;
}

/** The face that one leg of that way leaves by. */
export function measureLeg(leg: i32, out: SurfacePoint): void {
  const search = searchRecord();
  const code = load<i32>(changetype<usize>(search) + 4 * leg, offsetof<Search>('best'));
  const face = code & ((1 << FACE_BITS) - 1);
  const piece = obstacleAt(code >> FACE_BITS);
  const pose = poseAt(piece, search.time, Scratch.otherPose);
  openAnswer(code >> FACE_BITS, pose, 0, search.start, out);
  out.normal = normalOf(piece, pose, face);
  out.distance = heightOver(piece, pose, face, search.start);
  closeAnswer(pose, search.start, out);
}
