// A first look at the listed pairs. It leaves to choose.ts only those that the solver may take.
import { greater, lesser } from '../../../core/lanes/lanes';
import { floatAt } from '../../../core/lanes/lists';
import { inner, square } from '../../../core/lanes/rows';
import { ballAt, groupsMeet, isSolversPair, Mode, TOUCHING_SHARE } from '../state/ball';
import { WORLD } from '../state/world';
import { Color } from './colors';
import { LOADED_DEPTH } from './overlaps';

/** It multiplies, since no test of a distance could be predicted. */
@inline function flag(isSet: bool, color: Color): i32 {
  return <i32>isSet * color;
}

/** Returns the pair's colour word, as far as its places and velocities tell. */
@inline function screen(first: i32, second: i32): i32 {
  const a = ballAt(first);
  const b = ballAt(second);
  if (WORLD.hasGroups && !groupsMeet(a, b)) return 0;
  const offset = b.position - a.position;
  const squared = square(offset);
  const both = a.radius + b.radius;
  const approach = inner(offset, a.velocity - b.velocity) * WORLD.span;
  if ((a.mode | b.mode | (<u8>a.holds) | (<u8>b.holds)) == 0) {
    // Most pairs of a gas are two balls in free flight, well apart.
    const apart = squared - both * both;
    if (apart <= both * both * TOUCHING_SHARE) return Color.linked | Color.doubtful;
    return Color.linked | flag(apart > approach * 2.001, Color.apart);
  }
  const reach = both + floatAt(WORLD.leeways, first) + floatAt(WORLD.leeways, second);
  if (!isSolversPair(a, b)) return Color.linked | flag(squared <= reach * reach, Color.doubtful);
  if ((a.mode | b.mode) == Mode.driven) return 0;

  // Their courses close the gap by at most `approach` over the distance.
  const beyond = squared - greater(approach, 0);
  const radius = lesser(a.radius, b.radius);
  const touching = both - TOUCHING_SHARE * radius;
  const loaded = both - LOADED_DEPTH * radius;
  return (
    flag(beyond * abs(beyond) <= reach * reach * squared, Color.chosen) +
    flag(squared < touching * touching, Color.overlapping) +
    flag(squared < loaded * loaded, Color.doubtful)
  );
}

/** Screens the pairs [begin, end), and lists those that pass. Returns the list's end. */
@inline export function screenPairs(begin: usize, end: usize, list: usize): usize {
  const column = WORLD.pairColumn;
  for (let pair = begin; pair < end; pair += 4) {
    const color = screen(load<i32>(pair - column), load<i32>(pair));
    store<i32>(pair + column, color);
    store<usize>(list, pair);
    list += 4 * <usize>((color & (Color.chosen | Color.doubtful)) != 0);
  }
  return list;
}
