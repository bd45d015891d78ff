// Solves with the factor, in place in `nodeVector`: forward from the leaves, then backward from the
// root. The diagonal tiles hold their inverses, so there is no division and no scalar work.
import { Row, times, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { addTo } from '../../../core/pack/operand';
import { Front, Solid, VERTEX } from '../state/body';
import { stripOf, TILE } from './factor';

/**
 * Far from any load a solution decays into subnormal numbers, which are very slow. Adding this and
 * taking it away leaves 0 instead.
 */
const TINY: f32 = 1e-20;

@inline function withoutTiny(values: Row): Row {
  return values + f32x4.splat(TINY) - f32x4.splat(TINY);
}

/** A tile times four values. */
@inline function tileTimes(tile: usize, a: Row, b: Row, c: Row, d: Row): Row {
  const early = load<Row>(tile) * a + load<Row>(tile, 16) * b;
  return early + (load<Row>(tile, 32) * c + load<Row>(tile, 48) * d);
}

/** The sum of each row's four floats. */
@inline function sumsOf(a: Row, b: Row, c: Row, d: Row): Row {
  const early = transposed(a, b, c, d, 0) + transposed(a, b, c, d, 1);
  return early + (transposed(a, b, c, d, 2) + transposed(a, b, c, d, 3));
}

@inline function copyNode(target: usize, source: usize, dim: i32): void {
  store<f32>(target, load<f32>(source));
  store<f32>(target, load<f32>(source, 4), 4);
  if (dim == 3) store<f32>(target, load<f32>(source, 8), 8);
}

@inline function copyOwnRows(body: Solid, front: Front, isIn: bool): void {
  const dim = body.dim;
  const end = body.nodeVector + <usize>front.end * VERTEX;
  let values = front.values;
  for (let node = body.nodeVector + <usize>front.begin * VERTEX; node < end; node += VERTEX) {
    if (isIn) copyNode(values, node, dim);
    else copyNode(node, values, dim);
    values += 4 * <usize>dim;
  }
}

/** Adds a front's boundary rows to its parent's, or takes them from there. */
export function passBoundary(body: Solid, front: Front, isUpward: bool): void {
  if (!changetype<usize>(front)) return;
  const dim = body.dim;
  const width: usize = 4 * <usize>dim;
  const rows = front.parentRows;
  const values = front.values + ((<usize>front.ownTiles) << 4);
  const parent = front.parent.values;
  for (let row: usize = 0, end = <usize>front.boundaryNodes * width; row < end; row += width) {
    const own = values + row;
    const other = parent + load<usize>(rows + row);
    if (isUpward) {
      addTo(other, load<f32>(own));
      addTo(other + 4, load<f32>(own, 4));
      if (dim == 3) addTo(other + 8, load<f32>(own, 8));
    } else {
      copyNode(own, other, dim);
    }
  }
}

export function forwardFront(body: Solid, front: Front): void {
  memory.fill(front.values, 0, (<usize>front.tiles) << 4);
  copyOwnRows(body, front, true);
  passBoundary(body, front.firstChild, true);
  passBoundary(body, front.secondChild, true);
  eliminate(front);
}

/** Solves for a front's own rows, and takes their share from the rows of its boundary. */
export function eliminate(front: Front): void {
  const end = front.values + ((<usize>front.tiles) << 4);
  const ownEnd = front.values + ((<usize>front.ownTiles) << 4);
  let tile = front.panel;
  for (let own = front.values; own < ownEnd; own += 16) {
    const given = load<Row>(own);
    const early = times(load<Row>(tile), given.x) + times(load<Row>(tile, 16), given.y);
    const late = times(load<Row>(tile, 32), given.z) + times(load<Row>(tile, 48), given.w);
    const solved = withoutTiny(early + late);
    store<Row>(own, solved);
    const a = f32x4.splat(solved.x);
    const b = f32x4.splat(solved.y);
    const c = f32x4.splat(solved.z);
    const d = f32x4.splat(solved.w);
    tile += TILE;
    for (let rows = own + 16; rows < end; rows += 16, tile += TILE)
      store<Row>(rows, load<Row>(rows) - tileTimes(tile, a, b, c, d));
  }
}

export function backwardFront(body: Solid, front: Front): void {
  const values = front.values;
  const last = <usize>(front.tiles - 1);
  if (front.boundaryNodes > 0) passBoundary(body, front, false);
  for (let strip = front.ownTiles - 1; strip >= 0; strip--) {
    const columns = stripOf(front, strip);
    const own = values + ((<usize>strip) << 4);
    let a = zeroRow();
    let b = a;
    let c = a;
    let d = a;
    // From the bottom up, so that the whole panel is read in one direction and the newest values
    // are needed last.
    let tile = columns + last * TILE;
    for (let rows = values + (last << 4); rows > own; rows -= 16, tile -= TILE) {
      const known = load<Row>(rows);
      a += load<Row>(tile) * known;
      b += load<Row>(tile, 16) * known;
      c += load<Row>(tile, 32) * known;
      d += load<Row>(tile, 48) * known;
    }
    const left = load<Row>(own) - sumsOf(a, b, c, d);
    const solved = sumsOf(
      load<Row>(tile) * left,
      load<Row>(tile, 16) * left,
      load<Row>(tile, 32) * left,
      load<Row>(tile, 48) * left,
    );
    store<Row>(own, withoutTiny(solved));
  }
  copyOwnRows(body, front, false);
}
