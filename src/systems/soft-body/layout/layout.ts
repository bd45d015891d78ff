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
  flatten,
  graphOf,
  listOf,
  piecesOf,
  transpose,
  type Graph,
  type Links,
} from './graph.js';
import type { Settings } from '../options.js';
import { setFields } from '../../../core/system/fields.js';
import type { ContactSearch } from '../../../collision/surfaces/search.js';
import { storePieces } from './pieces.js';
import { startsOf, storeLinks, storeList, storeTree } from './records.js';

export interface Layout {
  /** The solver's index of each of the user's vertices. */
  rank: Int32Array;
  /** The user's index of each of the solver's. */
  order: Int32Array;
  /** By rank: the vertex's entry of the pins' targets, or −1. */
  pins: Int32Array;
  vectors: Float32Array;
  /** The address of each piece's record, and by rank that of each vertex's piece. */
  pieces: number[];
  pieceOf: Uint32Array;
  search: ContactSearch;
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

/** Stands in a sequence of elements for a spare lane, which has no stiffness. */
const NO_ELEMENT = -1;

/** The Frobenius norm of Σ g·gᵀ over the gradients g of the shape functions, and its trace. */
function measureSlopes(floats: Float32Array, lane: number): { norm: number; trace: number } {
  // The slopes of corners 1 to 3 lie a row apart, and corner 0 has minus their sum.
  const slope = (corner: number, axis: number): number =>
    floats[(lane >> 2) + 12 * corner + 4 * axis];
  const sumOf = (axis: number): number => slope(0, axis) + slope(1, axis) + slope(2, axis);
  let squared = 0;
  let trace = 0;
  for (let row = 0; row < 3; row++) {
    for (let column = 0; column < 3; column++) {
      let entry = sumOf(row) * sumOf(column);
      for (let corner = 0; corner < 3; corner++)
        entry += slope(corner, row) * slope(corner, column);
      squared += entry * entry;
      if (row === column) trace += entry;
    }
  }
  return { norm: Math.sqrt(squared), trace };
}

/** Sets the rest shapes of the elements in `sequence`, and returns their stiffness. */
function storeRestShapes(
  storage: Storage<SoftBodyExports>,
  groups: number,
  sequence: number[],
  settings: Settings,
): number {
  const { dim, position, elements, youngsModulus, poissonRatio } = settings;
  const { floats } = storage.core;
  const { exports } = storage;
  const points = storage.f32(position);
  const rest = points.byteOffset;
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
    if (element === NO_ELEMENT) return;
    const lane = laneOf(groups, place);
    exports.neoHookeanRestShape(
      lane,
      operand,
      corners.byteOffset + 4 * (dim + 1) * element,
      youngsModulus[element],
      poissonRatio[element],
      settings.material,
    );
    const { norm, trace } = measureSlopes(floats, lane);
    floats[(lane + ElementGroup.slopes) >> 2] = norm;
    if (trace === 0) flat = Math.min(flat, element);
    stiffness += trace * floats[(lane + ElementGroup.mu) >> 2];
  });
  if (flat < Infinity) {
    const vertices = elements.subarray(flat * (dim + 1), (flat + 1) * (dim + 1)).join(', ');
    const size = dim === 2 ? 'an area' : 'a volume';
    throw new RangeError(
      `SoftBody: elements must have ${size} above 0 at rest, got a degenerate element ${flat} (vertices ${vertices})`,
    );
  }
  storage.release(corners);
  storage.release(points);
  return stiffness;
}

/**
 * Cuts each piece's groups into chunks, and gives each chunk a slot for each of its vertices.
 * `corners` holds ranks, for whole groups.
 */
function storeChunks(
  storage: Storage,
  body: number,
  groups: number,
  pieces: { record: number; groupCount: number }[],
  corners: Int32Array,
  width: number,
  count: number,
  shape: number,
): void {
  const { words } = storage.core;
  const chunksOf = (groupCount: number): number => Math.ceil(groupCount / ElementGroup.inChunk);
  const chunkCount = pieces.reduce((sum, { groupCount }) => sum + chunksOf(groupCount), 0);
  const chunks = storage.bytes(chunkCount * Chunk.byteLength);
  const links: Links = listOf(count, () => []);
  function storeChunk(chunk: number, piece: number, firstGroup: number, endGroup: number): void {
    const own = corners.subarray(4 * firstGroup * width, 4 * endGroup * width);
    const vertices = [...new Set(own)];
    const slotBytes = vertices.length * Solver.vertexBytes;
    const slots = storage.bytes(slotBytes);
    setFields(storage, chunks + chunk * Chunk.byteLength, {
      [Chunk.piece]: piece,
      [Chunk.firstGroup]: firstGroup,
      [Chunk.endGroup]: endGroup,
      [Chunk.slots]: slots,
      [Chunk.slotBytes]: slotBytes,
    });
    vertices.forEach((vertex, slot) => links[vertex].push(slots / Solver.vertexBytes + slot, 1));
    own.forEach((vertex, entry) => {
      const at = laneOf(groups, 4 * firstGroup + Math.floor(entry / width)) + 16 * (entry % width);
      words[(at + ElementGroup.corners) >> 2] = shape + vertex * Solver.vertexBytes;
      words[(at + ElementGroup.slots) >> 2] =
        links[vertex][links[vertex].length - 2] * Solver.vertexBytes;
    });
  }
  let chunk = 0;
  let first = 0;
  for (const { record, groupCount } of pieces) {
    const parts = chunksOf(groupCount);
    const groupAt = (part: number): number => first + Math.floor((part * groupCount) / parts);
    setFields(storage, record, { [Piece.firstChunk]: chunk, [Piece.endChunk]: chunk + parts });
    for (let part = 0; part < parts; part++)
      storeChunk(chunk++, record, groupAt(part), groupAt(part + 1));
    first += groupCount;
  }
  setFields(storage, body, {
    [Solid.chunks]: chunks,
    [Solid.chunkCount]: chunkCount,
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
  const vectorStride = (count + 2 * mostYieldersOf(settings)) * Solver.vertexBytes;
  // A large area comes first, so that a mesh which cannot fit is refused at once.
  const vectors = storage.f32((Vector.count * vectorStride) / 4);
  const addressOf = (vector: Vector): number => vectors.byteOffset + vector * vectorStride;
  storage.core.words.set(listOf(Vector.count, addressOf), (body + Solid.byteLength) >> 2);

  const elementsAt: number[][] = listOf(count, () => []);
  elements.forEach((vertex, entry) => elementsAt[vertex].push(Math.floor(entry / width)));
  const graph = graphOf(count, (vertex, join) => {
    for (const element of elementsAt[vertex])
      for (let corner = 0; corner < width; corner++) join(elements[element * width + corner]);
  });
  const pieces = piecesOf(graph);
  const pieceIndex = new Int32Array(count);
  pieces.forEach((piece, index) => piece.forEach((vertex) => (pieceIndex[vertex] = index)));
  const vertices = dissect(graph, position, dim, pieceIndex);
  const { order, rank } = vertices;
  order.forEach((vertex, place) =>
    vectors.set(
      position.subarray(dim * vertex, dim * (vertex + 1)),
      (Vector.rest * vectorStride + place * Solver.vertexBytes) / 4,
    ),
  );

  // Each piece has whole groups of its own, so that it can sleep.
  const sequences = pieces.map((): number[] => []);
  for (const element of new Set(flatten(order.map((vertex) => elementsAt[vertex]))))
    sequences[pieceIndex[elements[element * width]]].push(element);
  for (const own of sequences) while (own.length % 4 > 0) own.push(NO_ELEMENT);
  const sequence = flatten(sequences);
  const groupCount = sequence.length / 4;
  const groups = storage.bytes(groupCount * ElementGroup.byteLength);
  const stiffness = storeRestShapes(storage, groups, sequence, settings);
  const corners = new Int32Array(sequence.length * width).map((_, entry) => {
    const place = Math.floor(entry / width);
    // A spare lane repeats the corners of its group's first.
    const element = sequence[sequence[place] === NO_ELEMENT ? place & ~3 : place];
    return rank[elements[element * width + (entry % width)]];
  });
  const ordering = { pieces, rank, pieceOf: pieceIndex, elementsAt };
  const { records, pieceOf, search, size } = storePieces(
    storage,
    body,
    settings,
    ordering,
    addressOf,
  );
  const owners = records.map((record, index) => ({
    record,
    groupCount: sequences[index].length / 4,
  }));
  storeChunks(storage, body, groups, owners, corners, width, count, addressOf(Vector.shape));
  storeHessian(
    storage,
    body,
    order.map((vertex) => graph[vertex].map((other) => rank[other]).sort(ascending)),
    corners,
    width,
  );

  const pins = storage.i32(count).fill(-1);
  pinned.forEach((vertex, pin) => (pins[rank[vertex]] = pin));
  const storedOrder = storage.i32(order);

  const { nodes, links } = planFactor(graph, vertices, pieces, position, dim);
  const isCoarse = nodes !== vertices;
  const nodeCount = nodes.order.length;
  const { tree, frontOfNode } = storeTree(storage, nodes, dim);
  storeContacts(storage, body, settings, vertices, isCoarse ? undefined : frontOfNode);
  setFields(storage, body, {
    [Solid.dim]: dim,
    [Solid.count]: count,
    [Solid.groupCount]: groupCount,
    [Solid.order]: storedOrder.byteOffset,
    [Solid.pins]: pins.byteOffset,
    [Solid.vectorBytes]: count * Solver.vertexBytes,
    [Solid.vectorStride]: vectorStride,
    [Solid.groups]: groups,
    [Solid.strains]: storage.bytes(groupCount * ElementGroup.strainBytes),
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
    pieces: records,
    pieceOf,
    search,
    stiffness,
    size,
    waveSpeed,
    isCoarse,
    ...costs,
  };
}
