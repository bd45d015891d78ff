// One V-cycle, with a sweep of red-black Gauss-Seidel on the way down and its mirror image on the
// way up. It is symmetric, as conjugate gradients need (McAdams and others, "A parallel multigrid
// Poisson solver for fluids simulation on large grids", 2010).
import { Row, zeroRow } from '../../../core/lanes/rows';
import { LIQUID } from '../state/record';
import { Level, levelAt, ROW, Stencil, stencilOf } from './levels';

@inline function pullOf(stencil: Stencil, side: i32, rows: usize): Row {
  return (
    load<Row>(rows + stencil.neighbourAt(side)) * v128.load32_splat(stencil.weightAddress(side))
  );
}

/** The weighted sum of an unknown's neighbours. */
@inline export function sumAround(stencil: Stencil, rows: usize, dim: i32): Row {
  const alongX = pullOf(stencil, 0, rows) + pullOf(stencil, 1, rows);
  const flat = alongX + (pullOf(stencil, 2, rows) + pullOf(stencil, 3, rows));
  return dim == 2 ? flat : flat + (pullOf(stencil, 4, rows) + pullOf(stencil, 5, rows));
}

@inline function inverseDiagonalOf(stencil: Stencil): Row {
  return v128.load32_splat(changetype<usize>(stencil), offsetof<Stencil>('inverseDiagonal'));
}

/** Solves the equations of one colour, with the other held. */
function relax(begin: usize, end: usize): void {
  const dim = LIQUID.dim;
  const guesses = LIQUID.guesses;
  const residuals = LIQUID.residuals;
  let at = changetype<usize>(stencilOf(begin));
  for (let unknown = begin; unknown < end; unknown += ROW, at += offsetof<Stencil>()) {
    const stencil = changetype<Stencil>(at);
    const sum = load<Row>(residuals + unknown) + sumAround(stencil, guesses, dim);
    store<Row>(guesses + unknown, sum * inverseDiagonalOf(stencil));
  }
}

/** The same for the red ones, while the black are still zero. */
function relaxFromZero(level: Level): void {
  const guesses = LIQUID.guesses;
  const residuals = LIQUID.residuals;
  let at = changetype<usize>(stencilOf(level.begin));
  for (
    let unknown = level.begin, end = level.middle;
    unknown < end;
    unknown += ROW, at += offsetof<Stencil>()
  )
    store<Row>(
      guesses + unknown,
      load<Row>(residuals + unknown) * inverseDiagonalOf(changetype<Stencil>(at)),
    );
}

/** After the sweep, only the red equations are off, by what the black unknowns have become. */
function restrict(fine: Level, coarse: Level): void {
  const dim = LIQUID.dim;
  const guesses = LIQUID.guesses;
  const residuals = LIQUID.residuals;
  for (let unknown = coarse.begin, end = coarse.end; unknown < end; unknown += ROW)
    store<Row>(residuals + unknown, zeroRow());
  let at = changetype<usize>(stencilOf(fine.begin));
  for (const end = changetype<usize>(stencilOf(fine.middle)); at < end; at += offsetof<Stencil>()) {
    const stencil = changetype<Stencil>(at);
    const parent = residuals + stencil.parent;
    store<Row>(parent, load<Row>(parent) + sumAround(stencil, guesses, dim));
  }
}

/** The black unknowns are about to be solved for, so only the red need their parents' guess. */
function prolong(fine: Level): void {
  const guesses = LIQUID.guesses;
  let at = changetype<usize>(stencilOf(fine.begin));
  for (
    let own = guesses + fine.begin, end = guesses + fine.middle;
    own < end;
    own += ROW, at += offsetof<Stencil>()
  )
    store<Row>(own, load<Row>(own) + load<Row>(guesses + changetype<Stencil>(at).parent));
}

/** Guesses the solution for the finest level's residuals. */
export function runCycle(levels: i32): void {
  for (let depth = 0; depth < levels; depth++) {
    const level = levelAt(depth);
    relaxFromZero(level);
    relax(level.middle, level.end);
    if (depth + 1 < levels) restrict(level, levelAt(depth + 1));
  }
  for (let depth = levels - 1; depth >= 0; depth--) {
    const level = levelAt(depth);
    prolong(level);
    relax(level.middle, level.end);
    relax(level.begin, level.middle);
  }
}
