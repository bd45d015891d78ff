// Finds the islands of balls that press on each other, by union and find. The first ball of an
// island stands for it.
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { WORLD } from '../state/world';

/** A column of each ball's parent. The colours' masks have served by now, and lend their memory. */
@inline function forest(): usize {
  return WORLD.colorMasks;
}

@inline function rootOf(index: i32): i32 {
  let parent = indexAt(forest(), index);
  while (parent != index) {
    const grandparent = indexAt(forest(), parent);
    setIndex(forest(), index, grandparent);
    index = parent;
    parent = grandparent;
  }
  return index;
}

/** Makes each ball an island. */
export function partIslands(): void {
  for (let index = 0; index < WORLD.awake; index++) setIndex(forest(), index, index);
}

/** A quick test that two are joined. Most balls of a heap already hang from its root. */
@inline export function hangTogether(first: i32, second: i32): bool {
  return indexAt(forest(), first) == indexAt(forest(), second);
}

@inline export function joinIslands(first: i32, second: i32): void {
  const rootA = rootOf(first);
  const rootB = rootOf(second);
  setIndex(forest(), max(rootA, rootB), min(rootA, rootB));
}

/** Points each ball at its root. Its parent comes before it, and so points there already. */
export function closeIslands(): void {
  for (let index = 0; index < WORLD.awake; index++)
    setIndex(forest(), index, indexAt(forest(), indexAt(forest(), index)));
}

/** After `closeIslands`. */
@inline export function islandOf(index: i32): i32 {
  return indexAt(forest(), index);
}
