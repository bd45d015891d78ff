// Solves with the factor, in place in `nodeVector`: forward from the leaves, then backward from the
// root.
import { loadSplat, splat } from '../lanes/lanes';
import { threadScratch } from '../pack/memory';
import { addTo } from '../pack/operand';
import { Front, Solid, VERTEX } from './body';
import { stripOf, TILE, TILE_COLUMN } from './factor';

/**
 * Far from any load a solution decays into subnormal numbers, which are very slow. Adding this and
 * taking it away leaves 0 instead.
 */
const TINY: f32 = 1e-20;

@inline function sumOfFour(address: usize): f32 {
  const early = load<f32>(address) + load<f32>(address, 4);
  return early + (load<f32>(address, 8) + load<f32>(address, 12));
}

/** Divides one row's value by its pivot, whose reciprocal lies at `diagonal`. */
@inline function finish(row: usize, diagonal: usize): f32 {
  const value = load<f32>(row) * load<f32>(diagonal) + TINY - TINY;
  store<f32>(row, value);
  return value;
}

function copyOwnRows(body: Solid, front: Front, isIn: bool): void {
  const width = (<usize>body.dim) << 2;
  const end = body.nodeVector + <usize>front.end * VERTEX;
  for (
    let node = body.nodeVector + <usize>front.begin * VERTEX, value = front.values;
    node < end;
    node += VERTEX
  ) {
    for (let at = node; at < node + width; at += 4, value += 4)
      store<f32>(isIn ? value : at, load<f32>(isIn ? at : value));
  }
}

/** Adds a front's boundary rows to its parent's, or takes them from there. */
export function passBoundary(body: Solid, front: Front, isUpward: bool): void {
  if (!changetype<usize>(front)) return;
  const rows = front.parentRows;
  const values = front.values + ((<usize>front.ownTiles) << 4);
  const parent = front.parent.values;
  for (
    let row: usize = 0, end = (<usize>(front.boundaryNodes * body.dim)) << 2;
    row < end;
    row += 4
  ) {
    if (isUpward) addTo(parent + load<usize>(rows + row), load<f32>(values + row));
    else store<f32>(values + row, load<f32>(parent + load<usize>(rows + row)));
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
  for (
    let own = front.values, last = own + ((<usize>front.ownTiles) << 4), tile = front.panel;
    own < last;
    own += 16
  ) {
    for (let at = own, diagonal = tile; at < own + 16; at += 4, diagonal += TILE_COLUMN + 4) {
      const value = finish(at, diagonal);
      for (let below: usize = 4; at + below < own + 16; below += 4)
        addTo(at + below, -value * load<f32>(diagonal + below));
    }
    const a = loadSplat<Wide>(own);
    const b = loadSplat<Wide>(own + 4);
    const c = loadSplat<Wide>(own + 8);
    const d = loadSplat<Wide>(own + 12);
    tile += TILE;
    for (let rows = own + 16; rows < end; rows += 16, tile += TILE) {
      for (let lane: usize = 0; lane < TILE_COLUMN; lane += sizeof<Wide>()) {
        const early = load<Wide>(tile + lane) * a + load<Wide>(tile + lane, 16) * b;
        const late = load<Wide>(tile + lane, 32) * c + load<Wide>(tile + lane, 48) * d;
        store<Wide>(rows + lane, load<Wide>(rows + lane) - (early + late));
        // Engines do not see that this loop runs once.
        if (IS_WIDE) break;
      }
    }
  }
}

export function backwardFront(body: Solid, front: Front): void {
  const sums = threadScratch;
  const values = front.values;
  const tiles = front.tiles;
  if (front.boundaryNodes > 0) passBoundary(body, front, false);
  for (let strip = front.ownTiles - 1; strip >= 0; strip--) {
    const columns = stripOf(front, strip);
    const own = values + ((<usize>strip) << 4);
    const tile = columns + <usize>strip * TILE;
    // From the bottom up, so that the whole panel is read in one direction and the newest values
    // are needed last.
    for (let lane: usize = 0; lane < TILE_COLUMN; lane += sizeof<Wide>()) {
      let a = splat<Wide>(0);
      let b = a;
      let c = a;
      let d = a;
      const last = <usize>(tiles - 1);
      for (
        let at = columns + last * TILE + lane, rows = values + (last << 4) + lane;
        at >= tile + TILE;
        at -= TILE, rows -= 16
      ) {
        const known = load<Wide>(rows);
        a = a + load<Wide>(at) * known;
        b = b + load<Wide>(at, 16) * known;
        c = c + load<Wide>(at, 32) * known;
        d = d + load<Wide>(at, 48) * known;
      }
      store<Wide>(sums + lane, a);
      store<Wide>(sums + lane, b, 16);
      store<Wide>(sums + lane, c, 32);
      store<Wide>(sums + lane, d, 48);
    }
    for (
      let at = own + 12, diagonal = tile + TILE - 4;
      at >= own;
      at -= 4, diagonal -= TILE_COLUMN + 4
    ) {
      addTo(at, -sumOfFour(sums + 4 * (at - own)));
      for (let below: usize = 4; at + below < own + 16; below += 4)
        addTo(at, -load<f32>(at + below) * load<f32>(diagonal + below));
      finish(at, diagonal);
    }
  }
  copyOwnRows(body, front, false);
}
