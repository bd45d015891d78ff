// Multifrontal Cholesky factorisation. A front is a dense lower triangle of 4×4 tiles, stored in
// strips of columns.
import { absolute, drop, less, loadSplat, splat } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { Row, times } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { addTo } from '../../../core/pack/operand';
import { addressAt, Front, Link, Solid, Solver, Vector, vectorOf, VERTEX } from '../state/body';

export const TILE: usize = Solver.tileBytes;
const TILE_COLUMN: usize = 16;
/**
 * Entries below this share of their pivot are dropped: they would decay into subnormal numbers,
 * which are very slow.
 */
const NEGLIGIBLE: f32 = 1e-10;

/** The bytes in the first `strips` strips of a triangle that is `tiles` high. */
@inline function stripBytes(tiles: i32, strips: i32): usize {
  return <usize>(strips * (2 * tiles - strips + 1)) * (TILE / 2);
}

/** Where a strip's tile of row 0 would be. The strip begins at its diagonal tile. */
export function stripOf(front: Front, strip: i32): usize {
  const own = front.ownTiles;
  const begin =
    strip < own
      ? front.panel + stripBytes(front.tiles, strip)
      : front.update + stripBytes(front.tiles - own, strip - own);
  return begin - <usize>strip * TILE;
}

/** Rows and columns are given as byte offsets, 4 to each. An entry lies at `columnOf` + `rowOf`. */
function columnOf(front: Front, column: usize): usize {
  return stripOf(front, <i32>(column >> 4)) + ((column & 12) << 2);
}

@inline function rowOf(row: usize): usize {
  return ((row & ~15) << 2) + (row & 12);
}

/**
 * Adds one vertex's row of the Hessian to the columns of a node that it is linked to. Held vertices
 * are left out.
 */
function addVertexRow(body: Solid, front: Front, node: i32, link: Link): void {
  const weights = vectorOf(body, Vector.keptWeight);
  const vertex = <i32>(link.offset / VERTEX);
  const width = (<usize>body.dim) << 2;
  if (load<f32>(weights + link.offset) == 0) return;
  const first = <usize>(node - front.begin) * width;
  const x = columnOf(front, first);
  const y = columnOf(front, first + 4);
  const z = columnOf(front, first + 8);
  for (
    let entry = indexAt(body.rowStarts, vertex);
    entry < indexAt(body.rowStarts, vertex + 1);
    entry++
  ) {
    const offset = addressAt(body.columns, entry);
    const other = <i32>(offset / VERTEX);
    if (load<f32>(weights + offset) == 0) continue;
    for (
      let at = addressAt(body.vertexLinks, other);
      at < addressAt(body.vertexLinks, other + 1);
      at += offsetof<Link>()
    ) {
      const otherNode = <i32>(changetype<Link>(at).offset / VERTEX);
      const weight = link.weight * changetype<Link>(at).weight;
      if (otherNode < node) continue;
      for (
        let axis: usize = 0, from = body.blocks + <usize>entry * Solver.blockBytes;
        axis < width;
        axis += 4, from += VERTEX
      ) {
        const row = addressAt(threadScratch, otherNode) + axis;
        const place = rowOf(row);
        addTo(x + place, weight * load<f32>(from));
        if (row > first) addTo(y + place, weight * load<f32>(from, 4));
        if (row > first + 4 && width > 8) addTo(z + place, weight * load<f32>(from, 8));
      }
    }
  }
}

function addHessian(body: Solid, front: Front): void {
  const width = body.dim << 2;
  const rows = threadScratch;
  for (let node = front.begin; node < front.end; node++)
    store<i32>(rows + 4 * node, (node - front.begin) * width);
  for (let entry = 0; entry < front.boundaryNodes; entry++) {
    store<i32>(rows + 4 * indexAt(front.boundary, entry), 16 * front.ownTiles + entry * width);
  }
  for (let node = front.begin; node < front.end; node++) {
    for (
      let link = addressAt(body.nodeLinks, node);
      link < addressAt(body.nodeLinks, node + 1);
      link += offsetof<Link>()
    ) {
      addVertexRow(body, front, node, changetype<Link>(link));
    }
  }
  for (let row: usize = 0; row < <usize>(16 * front.ownTiles); row += 4) {
    const diagonal = columnOf(front, row) + rowOf(row);
    addTo(diagonal, body.boost * load<f32>(diagonal));
  }
}

function addUpdate(body: Solid, front: Front, child: Front): void {
  const end = (<usize>(child.boundaryNodes * body.dim)) << 2;
  const own = (<usize>child.ownTiles) << 4;
  const parentRows = child.parentRows;
  for (let column: usize = 0; column < end; column += 4) {
    const from = columnOf(child, own + column) + 4 * own;
    const to = columnOf(front, load<usize>(parentRows + column));
    for (let row = column; row < end; row += 4)
      addTo(to + rowOf(load<usize>(parentRows + row)), load<f32>(from + rowOf(row)));
  }
}

@inline function takeFrom(address: usize, value: Wide): void {
  store<Wide>(address, load<Wide>(address) - value);
}

/**
 * Takes the products of the finished strips from one strip, two tiles at a time. Most of the
 * factor's time goes here.
 */
function updateStrip(front: Front, strip: i32): void {
  const tiles = front.tiles;
  const finished = min(strip, front.ownTiles);
  const target = stripOf(front, strip);
  const panel = front.panel;
  for (let tile = strip; tile < tiles; tile += 2) {
    for (let lane: usize = 0; lane < TILE_COLUMN; lane += sizeof<Wide>()) {
      let a0 = splat<Wide>(0);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = a0;
      let b1 = a0;
      let b2 = a0;
      let b3 = a0;
      const apart = <usize>(tile - strip) * TILE + lane;
      for (
        let done = 0, at = panel + <usize>strip * TILE;
        done < finished;
        done++, at += <usize>(tiles - done - 1) * TILE
      ) {
        for (const end = at + TILE; at < end; at += TILE_COLUMN) {
          const a = load<Wide>(at + apart);
          const b = load<Wide>(at + apart, TILE);
          let factor = loadSplat<Wide>(at);
          a0 = a0 + a * factor;
          b0 = b0 + b * factor;
          factor = loadSplat<Wide>(at + 4);
          a1 = a1 + a * factor;
          b1 = b1 + b * factor;
          factor = loadSplat<Wide>(at + 8);
          a2 = a2 + a * factor;
          b2 = b2 + b * factor;
          factor = loadSplat<Wide>(at + 12);
          a3 = a3 + a * factor;
          b3 = b3 + b * factor;
        }
      }
      const to = target + <usize>tile * TILE + lane;
      takeFrom(to, a0);
      takeFrom(to + 16, a1);
      takeFrom(to + 32, a2);
      takeFrom(to + 48, a3);
      if (tile + 1 == tiles) continue;
      takeFrom(to + 64, b0);
      takeFrom(to + 80, b1);
      takeFrom(to + 96, b2);
      takeFrom(to + 112, b3);
    }
  }
}

/** Inverts a lower triangle that has reciprocals on its diagonal, and zeroes the rest. */
function invertTile(tile: usize): void {
  const x = load<Row>(tile);
  const y = load<Row>(tile, 16);
  const z = load<Row>(tile, 32);
  const w = load<Row>(tile, 48);
  const fourth = f32x4(0, 0, 0, w.w);
  const third = times(f32x4(0, 0, 1, 0) - times(fourth, z.w), z.z);
  const second = times(f32x4(0, 1, 0, 0) - times(third, y.z) - times(fourth, y.w), y.y);
  const below = times(second, x.y) + times(third, x.z) + times(fourth, x.w);
  store<Row>(tile, times(f32x4(1, 0, 0, 0) - below, x.x));
  store<Row>(tile, second, 16);
  store<Row>(tile, third, 32);
  store<Row>(tile, fourth, 48);
}

/**
 * Turns an updated strip into columns of the factor, with its diagonal tile inverted. Empty columns
 * get 0 there.
 */
function finishStrip(body: Solid, front: Front, strip: i32): void {
  const begin = stripOf(front, strip) + <usize>strip * TILE;
  const end = begin + <usize>(front.tiles - strip) * TILE;
  for (let column: usize = 0; column < TILE; column += TILE_COLUMN) {
    const diagonal = begin + column + (column >> 2);
    const pivot = load<f32>(diagonal);
    if (!(pivot >= 0)) body.isIndefinite = 1;
    const reciprocal: f32 = pivot > 0 ? 1 / sqrt<f32>(pivot) : 0;
    const scale = splat<Wide>(reciprocal);
    const least = splat<Wide>(NEGLIGIBLE * pivot);
    for (let lane = begin + column; lane < begin + column + TILE_COLUMN; lane += sizeof<Wide>()) {
      for (let at = lane; at < end; at += TILE)
        store<Wide>(at, scale * drop(less(absolute(load<Wide>(at)), least), load<Wide>(at)));
    }
    for (let later = TILE_COLUMN; column + later < TILE; later += TILE_COLUMN) {
      const factor = loadSplat<Wide>(diagonal + (later >> 2));
      for (let lane = begin + column; lane < begin + column + TILE_COLUMN; lane += sizeof<Wide>()) {
        for (let at = lane; at < end; at += TILE) takeFrom(at + later, factor * load<Wide>(at));
      }
    }
    store<f32>(diagonal, reciprocal);
  }
  invertTile(begin);
}

/** Sets `isIndefinite` if it meets a negative pivot. */
export function factorFront(body: Solid, front: Front): void {
  if (body.isIndefinite) return;
  const own = front.ownTiles;
  const rest = front.tiles - own;
  memory.fill(front.panel, 0, stripBytes(front.tiles, own));
  memory.fill(front.update, 0, stripBytes(rest, rest));
  addHessian(body, front);
  if (changetype<usize>(front.firstChild)) addUpdate(body, front, front.firstChild);
  if (changetype<usize>(front.secondChild)) addUpdate(body, front, front.secondChild);
  for (let strip = 0; strip < front.tiles; strip++) {
    updateStrip(front, strip);
    if (strip < own) finishStrip(body, front, strip);
  }
}
