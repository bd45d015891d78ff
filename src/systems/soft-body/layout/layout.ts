// Lays a mesh out for the solver: the order of its vertices, its groups of elements, the Hessian's
// pattern and the factor's.
import {
  Chunk,
  ElementGroup,
  Operand,
  Piece,
  Solid,
  Solver,
  Vector,
  type SoftBodyExports,
} from '../../../../build/generated/bindings.js';
import type { Storage } from '../../../core/system/storage.js';
import { storeContacts, mostYieldersOf } from './contacts.js';
import { planFactor } from './coarse.js';
import { dissect, type Dissection } from './dissection.js';
import {
  ascending,
  boundsOf,
  flatten,
  graphOf,
  listOf,
  piecesOf,
  transpose,
  type Graph,
  type Links,
} from './graph.js';
import type { Settings } from '../options.js';
import { setFields, startsOf, storeLinks, storeList, storeTree } from './records.js';

export interface Layout {
  /** The solver's index of each of the user's vertices. */
  rank: Int32Array;
  /** The user's index of each of the solver's. */
  order: Int32Array;
  /** By rank: the vertex's entry of the pins' targets, or −1. */
  pins: Int32Array;
  vectors: Float32Array;
  /**
   * The sum over the elements of V·μ·Σ‖g‖², where g are the gradients of the shape functions, in
   * N/m.
   */
  stiffness: number;
  /** The diagonal of the smallest piece's bounding box. */
  size: number;
  /** How many iterations are worth as much as a new factor. */
  factorCost: number;
  /** The same for a contact's term that the factor lacks. */
  termCost: number;
  /** Whether the factor is that of a coarse grid. */
  isCoarse: boolean;
  /** The largest √(E/ρ), in m/s. */
  waveSpeed: number;
}

/** The address of the lane of a group that holds the element at `place`. */
const laneOf = (groups: number, place: number): number =>
  groups + (place >> 2) * ElementGroup.byteLength + 4 * (place & 3);

/** Sets the rest shapes of the elements in `sequence`, and returns their stiffness. */
function storeRestShapes(
  storage: Storage<SoftBodyExports>,
  body: number,
  groups: number,
  sequence: number[],
  settings: Settings,
): number {
  const { dim, position, elements, youngsModulus, poissonRatio } = settings;
  const { floats } = storage.core;
  const { exports } = storage;
  const rest = storage.f32(position).byteOffset;
  const corners = storage.u32(elements);
  const operand = setFields(storage, storage.bytes(Operand.byteLength), {
    [Operand.x]: rest,
    [Operand.y]: rest + 4,
    [Operand.z]: rest + 8,
    [Operand.stride]: 4 * dim,
    [Operand.dim]: dim,
  });
  let stiffness = 0;
  let flat = Infinity;
  sequence.forEach((element, place) => {
    const lane = laneOf(groups, place);
    exports.neoHookeanRestShape(
      lane,
      operand,
      corners.byteOffset + 4 * (dim + 1) * element,
      youngsModulus[element],
      poissonRatio[element],
      settings.material,
    );
    let squared = 0;
    for (let axis = 0, at = lane >> 2; axis < 3; axis++, at += 4) {
      // The slopes of corners 1 to 3 lie a row apart, and corner 0 has minus their sum.
      const a = floats[at];
      const b = floats[at + 12];
      const c = floats[at + 24];
      squared += a * a + b * b + c * c + (a + b + c) * (a + b + c);
    }
    if (squared === 0) flat = Math.min(flat, element);
    stiffness += squared * floats[(lane + ElementGroup.mu) >> 2];
  });
  if (flat < Infinity) {
    const vertices = elements.subarray(flat * (dim + 1), (flat + 1) * (dim + 1)).join(', ');
    const size = dim === 2 ? 'an area' : 'a volume';
    throw new RangeError(
      `SoftBody: elements must have ${size} above 0 at rest, got a degenerate element ${flat} (vertices ${vertices})`,
    );
  }
  storage.release(corners);
  setFields(storage, body, { [Solid.restPosition]: rest });
  return stiffness;
}

/** Gives each chunk a slot for each of its vertices. `corners` holds ranks, for whole groups. */
function storeChunks(
  storage: Storage,
  body: number,
  groups: number,
  corners: Int32Array,
  width: number,
  count: number,
  shape: number,
): void {
  const { words } = storage.core;
  const chunkElements = 4 * ElementGroup.inChunk;
  const places = corners.length / width;
  const chunks = storage.bytes(Math.ceil(places / chunkElements) * Chunk.byteLength);
  const links: Links = listOf(count, () => []);
  for (
    let first = 0, chunk = chunks;
    first < places;
    first += chunkElements, chunk += Chunk.byteLength
  ) {
    const own = corners.subarray(first * width, (first + chunkElements) * width);
    const vertices = [...new Set(own)];
    const slotBytes = vertices.length * Solver.vertexBytes;
    const slots = storage.bytes(slotBytes);
    setFields(storage, chunk, { [Chunk.slots]: slots, [Chunk.slotBytes]: slotBytes });
    vertices.forEach((vertex, slot) => links[vertex].push(slots / Solver.vertexBytes + slot, 1));
    own.forEach((vertex, entry) => {
      const at = laneOf(groups, first + Math.floor(entry / width)) + 16 * (entry % width);
      words[(at + ElementGroup.corners) >> 2] = shape + vertex * Solver.vertexBytes;
      words[(at + ElementGroup.slots) >> 2] =
        links[vertex][links[vertex].length - 2] * Solver.vertexBytes;
    });
  }
  setFields(storage, body, {
    [Solid.chunks]: chunks,
    [Solid.slotLinks]: storeLinks(storage, links),
  });
}

/** `rows` holds each rank's neighbours by rank, in order. */
function storeHessian(
  storage: Storage,
  body: number,
  rows: Graph,
  corners: Int32Array,
  width: number,
): void {
  const starts = startsOf(rows.map((row) => row.length));
  const blocks = storage.bytes(starts[rows.length] * Solver.blockBytes);
  function entryOf(row: number, column: number): number {
    let low = 0;
    for (let high = rows[row].length; high - low > 1;) {
      const middle = (low + high) >> 1;
      if (rows[row][middle] > column) high = middle;
      else low = middle;
    }
    return starts[row] + low;
  }
  const pairBlocks = storage.u32(corners.length * width);
  for (let first = 0, at = 0; first < corners.length; first += 4 * width) {
    for (let pair = 0; pair < width * width; pair++) {
      for (let lane = first; lane < first + 4 * width; lane += width) {
        pairBlocks[at++] =
          blocks +
          entryOf(corners[lane + Math.floor(pair / width)], corners[lane + (pair % width)]) *
            Solver.blockBytes;
      }
    }
  }
  setFields(storage, body, {
    [Solid.rowStarts]: storeList(storage, starts),
    [Solid.diagonals]: storeList(
      storage,
      rows.map((_, row) => entryOf(row, row)),
    ),
    [Solid.columns]: storeList(
      storage,
      flatten(rows).map((column) => column * Solver.vertexBytes),
    ),
    [Solid.blocks]: blocks,
    [Solid.pairBlocks]: pairBlocks.byteOffset,
  });
}

/** Returns the diagonal of the smallest piece's bounding box. */
function storePieces(
  storage: Storage,
  body: number,
  pieces: number[][],
  rank: Int32Array,
  { position, dim }: Settings,
): number {
  const records = storage.bytes(pieces.length * Piece.byteLength);
  const offsets = storage.i32(rank.length);
  const anchors = storage.i32(rank.length);
  const pieceOf = storage.i32(rank.length);
  let size = Infinity;
  let listed = 0;
  pieces.forEach((piece, index) => {
    const record = setFields(storage, records + index * Piece.byteLength, {
      [Piece.firstVertex]: offsets.byteOffset + 4 * listed,
      [Piece.endVertex]: offsets.byteOffset + 4 * (listed + piece.length),
    });
    for (const vertex of piece.map((each) => rank[each]).sort(ascending)) {
      offsets[listed++] = vertex * Solver.vertexBytes;
      anchors[vertex] = piece[0];
      pieceOf[vertex] = record;
    }
    if (piece.length > 1) size = Math.min(size, boundsOf(piece, position, dim).diagonal);
  });
  setFields(storage, body, {
    [Solid.pieces]: records,
    [Solid.pieceCount]: pieces.length,
    [Solid.anchors]: anchors.byteOffset,
    [Solid.pieceOf]: pieceOf.byteOffset,
  });
  return size < Infinity ? size : 0;
}

/** In iterations. The weights are measured times. */
function costsOf(
  nodes: Dissection,
  isCoarse: boolean,
  elementCount: number,
): Pick<Layout, 'factorCost' | 'termCost'> {
  // A coarse grid's factor leaves most of the error to the sweeps, so a new one helps less. It has
  // no border, and each term that it lacks costs iterations.
  if (isCoarse) return { factorCost: 30, termCost: 2 };
  const iteration = 5 * nodes.entries + 400 * elementCount + 1;
  return {
    factorCost: Math.ceil((1.6 * nodes.work + 1300 * elementCount + 1) / iteration),
    termCost: (2 * nodes.pathEntries + 40 * nodes.pathRows) / iteration,
  };
}

export function layOut(
  storage: Storage<SoftBodyExports>,
  body: number,
  settings: Settings,
): Layout {
  const { dim, position, elements, pinned } = settings;
  const width = dim + 1;
  const count = position.length / dim;
  const elementCount = elements.length / width;
  const groupCount = Math.ceil(elementCount / 4);
  const vectorStride = (count + 2 * mostYieldersOf(settings)) * Solver.vertexBytes;
  // The large areas come first, so that a mesh which cannot fit is refused at once.
  const groups = storage.bytes(groupCount * ElementGroup.byteLength);
  const vectors = storage.f32((Vector.count * vectorStride) / 4);
  const addressOf = (vector: Vector): number => vectors.byteOffset + vector * vectorStride;
  storage.core.words.set(listOf(Vector.count, addressOf), (body + Solid.byteLength) >> 2);

  const elementsAt: number[][] = listOf(count, () => []);
  elements.forEach((vertex, entry) => elementsAt[vertex].push(Math.floor(entry / width)));
  const graph = graphOf(count, (vertex, join) => {
    for (const element of elementsAt[vertex])
      for (let corner = 0; corner < width; corner++) join(elements[element * width + corner]);
  });
  const vertices = dissect(graph, position, dim);
  const { order, rank } = vertices;
  const sequence = [...new Set(flatten(order.map((vertex) => elementsAt[vertex])))];
  const stiffness = storeRestShapes(storage, body, groups, sequence, settings);
  // Spare lanes repeat the last element's corners, with no stiffness.
  const corners = new Int32Array(4 * groupCount * width).map((_, entry) => {
    const element = sequence[Math.min(Math.floor(entry / width), elementCount - 1)];
    return rank[elements[element * width + (entry % width)]];
  });
  storeChunks(storage, body, groups, corners, width, count, addressOf(Vector.shape));
  storeHessian(
    storage,
    body,
    order.map((vertex) => graph[vertex].map((other) => rank[other]).sort(ascending)),
    corners,
    width,
  );

  const pieces = piecesOf(graph);
  const size = storePieces(storage, body, pieces, rank, settings);
  const pins = storage.i32(count).fill(-1);
  pinned.forEach((vertex, pin) => (pins[rank[vertex]] = pin));
  const storedOrder = storage.i32(order);

  const { nodes, links } = planFactor(graph, vertices, pieces, position, dim);
  const isCoarse = nodes !== vertices;
  const nodeCount = nodes.order.length;
  const { tree, frontOfNode } = storeTree(storage, nodes, dim);
  storeContacts(storage, body, settings, vertices, pieces, isCoarse ? undefined : frontOfNode);
  setFields(storage, body, {
    [Solid.dim]: dim,
    [Solid.count]: count,
    [Solid.groupCount]: groupCount,
    [Solid.order]: storedOrder.byteOffset,
    [Solid.pins]: pins.byteOffset,
    [Solid.vectorBytes]: count * Solver.vertexBytes,
    [Solid.vectorStride]: vectorStride,
    [Solid.groups]: groups,
    [Solid.strains]:
      settings.damping > 0 ? storage.bytes(groupCount * ElementGroup.strainBytes) : 0,
    [Solid.nodeCount]: nodeCount,
    [Solid.vertexLinks]: storeLinks(storage, links),
    [Solid.nodeLinks]: storeLinks(storage, transpose(links, nodeCount)),
    [Solid.factorTree]: tree,
    [Solid.vertexTree]: isCoarse ? storeTree(storage, vertices, 0).tree : 0,
    [Solid.nodeVector]: isCoarse
      ? storage.bytes(nodeCount * Solver.vertexBytes)
      : addressOf(Vector.direction),
  });
  const waveSpeed = Math.sqrt(
    settings.youngsModulus.reduce(
      (most, modulus, element) => Math.max(most, modulus / settings.density[element]),
      0,
    ),
  );
  const costs = costsOf(nodes, isCoarse, elementCount);
  return {
    rank,
    order: storedOrder,
    pins,
    vectors,
    stiffness,
    size,
    waveSpeed,
    isCoarse,
    ...costs,
  };
}
