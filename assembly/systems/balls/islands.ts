// Finds the islands of balls that press on each other, by union and find. Even regions join their
// balls in one forest and odd ones in another, so no two threads ever follow the same link. The
// first ball of an island stands for it, whatever the order in which it was joined.
import { indexAt, setIndex } from '../../core/lanes/lists';
import { WORLD } from './world';

/** A column of each ball's parent. The colours' masks have served by now, and lend their memory. */
@inline function evenForest(): usize {
  return WORLD.colorMasks;
}

@inline function oddForest(): usize {
  return evenForest() + WORLD.column;
}

/** The last region works alone, so it can use the even one. */
@inline export function forestOf(region: i32): usize {
  const isOdd = (region & 1) == 1 && region < WORLD.regionCount;
  return isOdd ? oddForest() : evenForest();
}

/** Makes each of the balls [begin, end) an island. */
export function partIslands(begin: i32, end: i32): void {
  const even = evenForest();
  const odd = oddForest();
  for (let index = begin; index < end; index++) {
    setIndex(even, index, index);
    setIndex(odd, index, index);
  }
}

@inline function rootOf(forest: usize, index: i32): i32 {
  let parent = indexAt(forest, index);
  while (parent != index) {
    const grandparent = indexAt(forest, parent);
    setIndex(forest, index, grandparent);
    index = parent;
    parent = grandparent;
  }
  return index;
}

@inline export function joinIslands(forest: usize, first: i32, second: i32): void {
  // Most balls of a heap already hang from its root.
  if (indexAt(forest, first) == indexAt(forest, second)) return;
  const rootA = rootOf(forest, first);
  const rootB = rootOf(forest, second);
  setIndex(forest, max(rootA, rootB), min(rootA, rootB));
}

/** Once all regions are done, merges the forests and points each ball at its root. */
export function mergeIslands(): void {
  const even = evenForest();
  const odd = oddForest();
  const count = WORLD.count;
  for (let index = 0; index < count; index++) joinIslands(even, index, indexAt(odd, index));
  // A ball's parent comes before it, and so points at the root by now.
  for (let index = 0; index < count; index++)
    setIndex(even, index, indexAt(even, indexAt(even, index)));
}

/** The first ball of this one's island, after `mergeIslands`. */
@inline export function islandOf(index: i32): i32 {
  return indexAt(evenForest(), index);
}
