// Finds the vertices and open triangles, and the edges, whose paths have boxes that meet. A tree
// gives the groups that meet, and each feature of one is held against all four of the other.
import { lanesAtMost } from '../../../../core/lanes/fours';
import { maximum, minimum } from '../../../../core/lanes/lanes';
import { indexAt, setIndex } from '../../../../core/lanes/lists';
import { Quad } from '../../../../core/lanes/quads';
import { Row, zeroRow } from '../../../../core/lanes/rows';
import { Triple, TRIPLE_BYTES } from '../../../../core/lanes/triples';
import { threadScratch } from '../../../../core/pack/memory';
import {
  buildItemTree,
  fitItemTree,
  listItems,
  openItemTree,
  setItemBox,
} from '../../../../geometry/proximity/items';
import { setItem } from '../../../../geometry/trees/build';
import { highOfNode, lowOfNode } from '../../../../geometry/trees/node';
import { rowAt, SelfCollision } from '../records';
import { closePairs, keepNear, openPairs, pairAfter } from './pairs';
import { beginPaths, renewAll, renewStrays } from './paths';
import { FeatureGroup, Features, flagAt, OpenFaces, SurfacePair } from './records';

/** So many pairs wait in the thread's scratch, before those that may touch are kept. */
const MOST_WAITING = 256;

/** A tree's shape serves for a step. */
function buildTree(faces: OpenFaces, features: Features): void {
  openItemTree(features.tree, features.groupCount);
  for (let index = 0; index < features.groupCount; index++) {
    const group = features.groupAt(index);
    // The lowest is a true vertex, unless all four are torn.
    const early = min(group.cornerOf(0, 0), group.cornerOf(1, 0));
    const corner = min(early, min(group.cornerOf(2, 0), group.cornerOf(3, 0)));
    setItem(features.tree, index, rowAt(faces.pathStarts, corner));
  }
  buildItemTree(features.tree);
}

@inline function renewedBitOf(renewed: usize, group: FeatureGroup, lane: i32): i32 {
  const early = flagAt(renewed, group.cornerOf(lane, 0));
  const middle = flagAt(renewed, group.cornerOf(lane, 1));
  return (early | middle | flagAt(renewed, group.cornerOf(lane, 2))) << lane;
}

@inline function lowOfLane(lows: usize, group: FeatureGroup, lane: i32): Row {
  const early = rowAt(lows, group.cornerOf(lane, 0));
  const middle = rowAt(lows, group.cornerOf(lane, 1));
  return minimum<Row>(minimum<Row>(early, middle), rowAt(lows, group.cornerOf(lane, 2)));
}

@inline function highOfLane(highs: usize, group: FeatureGroup, lane: i32): Row {
  const early = rowAt(highs, group.cornerOf(lane, 0));
  const middle = rowAt(highs, group.cornerOf(lane, 1));
  return maximum<Row>(maximum<Row>(early, middle), rowAt(highs, group.cornerOf(lane, 2)));
}

function fitGroup(faces: OpenFaces, group: FeatureGroup): void {
  const lows = faces.lows;
  const highs = faces.highs;
  changetype<Triple>(group).setRows(
    lowOfLane(lows, group, 0),
    lowOfLane(lows, group, 1),
    lowOfLane(lows, group, 2),
    lowOfLane(lows, group, 3),
  );
  changetype<Triple>(changetype<usize>(group) + TRIPLE_BYTES).setRows(
    highOfLane(highs, group, 0),
    highOfLane(highs, group, 1),
    highOfLane(highs, group, 2),
    highOfLane(highs, group, 3),
  );
}

/** Marks the features that have a corner with a new path, and fits their boxes. */
function fitRenewed(faces: OpenFaces, features: Features): void {
  const renewed = faces.renewed;
  for (let index = 0; index < features.groupCount; index++) {
    const group = features.groupAt(index);
    const early = renewedBitOf(renewed, group, 0) | renewedBitOf(renewed, group, 1);
    group.renewed = early | renewedBitOf(renewed, group, 2) | renewedBitOf(renewed, group, 3);
    if (!group.renewed) continue;
    fitGroup(faces, group);
    setItemBox(features.tree, index, lowOfNode(group.boxes), highOfNode(group.boxes));
  }
  fitItemTree(features.tree);
}

/** A bit for each of the four i32 at `corners` that is `vertex`. */
@inline function lanesWith(corners: usize, vertex: i32): i32 {
  if (IS_WIDE) return i32x4.bitmask(i32x4.eq(v128.load(corners), i32x4.splat(vertex)));
  let lanes = 0;
  for (let lane = 0; lane < 4; lane++) if (indexAt(corners, lane) == vertex) lanes |= 1 << lane;
  return lanes;
}

/** How far a `lane` of one group's boxes is from each of the other's, along one axis. */
@inline function gapsOn(axis: usize, own: FeatureGroup, lane: i32, other: FeatureGroup): Quad {
  const ownLow = changetype<usize>(own) + 4 * lane + axis * sizeof<Quad>();
  const otherLow = changetype<usize>(other) + axis * sizeof<Quad>();
  const ahead = v128.load(otherLow) - v128.load32_splat(ownLow + TRIPLE_BYTES);
  return maximum<Quad>(ahead, v128.load32_splat(ownLow) - v128.load(otherLow + TRIPLE_BYTES));
}

/** Four bits, from 4·`lane` on: the features of `other` that meet this one and share no corner. */
@inline function meetingBits(
  own: FeatureGroup,
  lane: i32,
  other: FeatureGroup,
  areEdges: bool,
): i32 {
  const flat = maximum<Quad>(gapsOn(0, own, lane, other), gapsOn(1, own, lane, other));
  const meeting = lanesAtMost(maximum<Quad>(flat, gapsOn(2, own, lane, other)), zeroRow());
  const firsts = changetype<usize>(other) + offsetof<FeatureGroup>('first');
  const seconds = changetype<usize>(other) + offsetof<FeatureGroup>('second');
  const thirds = changetype<usize>(other) + offsetof<FeatureGroup>('third');
  const a = own.cornerOf(lane, 0);
  const b = own.cornerOf(lane, 1);
  let sharing = lanesWith(firsts, a) | lanesWith(seconds, a);
  sharing |= areEdges ? lanesWith(firsts, b) | lanesWith(seconds, b) : lanesWith(thirds, a);
  // A pair of which neither has a new path is listed already, or need not be.
  const isNew = other.renewed | (-((own.renewed >> lane) & 1) & 15);
  return (meeting & isNew & ~sharing) << (4 * lane);
}

/** Each lane with those after it, as `meetingBits` has them. */
const LATER_LANES = 0x08ce;

/** Adds two groups' pairs to the `count` that wait, and returns how many then do. */
@inline function pairGroups(
  own: FeatureGroup,
  other: FeatureGroup,
  areEdges: bool,
  count: i32,
): i32 {
  let bits = meetingBits(own, 0, other, areEdges) | meetingBits(own, 1, other, areEdges);
  bits |= meetingBits(own, 2, other, areEdges) | meetingBits(own, 3, other, areEdges);
  if (own == other) bits &= LATER_LANES;
  for (; bits; bits &= bits - 1) {
    const ownLane = ctz(bits) >> 2;
    const otherLane = ctz(bits) & 3;
    const pair = pairAfter(changetype<SurfacePair>(threadScratch), count++);
    pair.a = own.cornerOf(ownLane, 0);
    pair.b = areEdges ? own.cornerOf(ownLane, 1) : other.cornerOf(otherLane, 0);
    pair.c = other.cornerOf(otherLane, areEdges ? 0 : 1);
    pair.d = other.cornerOf(otherLane, 2);
  }
  return count;
}

/**
 * Lists the groups that meet a seeker, and counts them. Those before `firstUnmet` are left out if
 * they are renewed, since they have sought it themselves.
 */
function listUnmet(sought: Features, seeker: FeatureGroup, firstUnmet: i32, list: usize): i32 {
  const listed = listItems(sought.tree, lowOfNode(seeker.boxes), highOfNode(seeker.boxes), list);
  let count = 0;
  for (let entry = 0; entry < listed; entry++) {
    const index = indexAt(list, entry);
    // Written either way and then counted or not, since a branch would be wrong half the time.
    setIndex(list, count, index);
    count += (<i32>(index >= firstUnmet)) | (<i32>(sought.groupAt(index).renewed == 0));
  }
  return count;
}

/** Which kinds of features are paired, and which of the two seeks the other. */
const enum Seeking {
  edges,
  triangles,
  vertices,
}

/** Pairs each renewed group with those that it meets. `seeking` is a constant. */
@inline function seek(self: SelfCollision, faces: OpenFaces, seeking: Seeking): void {
  const areEdges = seeking == Seeking.edges;
  const isTurned = seeking == Seeking.vertices;
  const seekers = areEdges ? faces.edges : isTurned ? faces.triangles : faces.vertices;
  const sought = areEdges ? faces.edges : isTurned ? faces.vertices : faces.triangles;
  const list = areEdges ? faces.edgePairs : faces.trianglePairs;
  const waiting = changetype<SurfacePair>(threadScratch);
  let count = 0;
  for (let index = 0; index < seekers.groupCount; index++) {
    const seeker = seekers.groupAt(index);
    if (!seeker.renewed) continue;
    const firstUnmet = areEdges ? index : isTurned ? sought.groupCount : 0;
    const listed = listUnmet(sought, seeker, firstUnmet, faces.listed);
    for (let entry = 0; entry < listed; entry++) {
      const found = sought.groupAt(indexAt(faces.listed, entry));
      count = pairGroups(isTurned ? found : seeker, isTurned ? seeker : found, areEdges, count);
      if (count < MOST_WAITING) continue;
      keepNear(self, list, waiting, count);
      count = 0;
    }
  }
  keepNear(self, list, waiting, count);
}

export function beginFaces(faces: OpenFaces): void {
  beginPaths(faces);
  faces.trianglePairs.needed = faces.edgePairs.needed = 0;
}

/**
 * Makes sure that the pairs cover the substep as it now stands, and returns whether any are new.
 * `most` substeps are left of the step, with this one.
 */
export function updateFaces(self: SelfCollision, faces: OpenFaces, most: i32): bool {
  const isFirst = faces.horizon == 0;
  const isWhole = faces.age > faces.horizon;
  if (isWhole) {
    renewAll(self, faces, most);
    faces.trianglePairs.count = faces.edgePairs.count = 0;
  } else if (!renewStrays(self, faces)) {
    return false;
  }
  if (isFirst) {
    buildTree(faces, faces.vertices);
    buildTree(faces, faces.edges);
    buildTree(faces, faces.triangles);
  }
  fitRenewed(faces, faces.vertices);
  fitRenewed(faces, faces.edges);
  fitRenewed(faces, faces.triangles);
  openPairs(faces, faces.trianglePairs);
  seek(self, faces, Seeking.triangles);
  if (!isWhole) seek(self, faces, Seeking.vertices);
  closePairs(faces.trianglePairs);
  openPairs(faces, faces.edgePairs);
  seek(self, faces, Seeking.edges);
  closePairs(faces.edgePairs);
  return true;
}
