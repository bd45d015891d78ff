// Splits a network into parts, and numbers its particles so that neighbours are near in memory.
// Only options decide this, never positions or pins, so a snapshot goes on alike wherever it is
// opened.
import { countUp, groupBy, listOf, Unions, type Lists } from './graph.js';
import type { Model } from './options.js';

/** Pieces that take their substeps together. */
export interface PartOrder {
  /** The user's indices, in the order of their slots. */
  readonly particles: Uint32Array;
  readonly firstSlot: number;
  /** Whether its rods form no loop. */
  readonly isForest: boolean;
  /** The work of one substep: for its largest piece, and for all. */
  readonly pieceWork: number;
  readonly work: number;
}

export interface Order {
  readonly parts: PartOrder[];
  readonly slotCount: number;
  /** Each particle's slot. Each part begins at a whole group of four. */
  readonly slots: Uint32Array;
}

interface Piece {
  readonly particles: Uint32Array;
  readonly isForest: boolean;
  readonly work: number;
  /** Pieces of one kind need much the same substeps. */
  readonly kind: string;
}

/** More pieces of a kind than this share one part, which fills the lanes and the threads. */
const MOST_ALONE = 8;
/** The work of self-collision for each particle, in projected springs. */
const SELF_COLLISION_WORK = 12;

/** 0 below 4, 1 below 16, 2 below 64, and so on. */
function magnitudeOf(value: number): number {
  let magnitude = 0;
  for (; value >= 4 && magnitude < 64; value /= 4) magnitude++;
  return magnitude;
}

function findPieces(model: Model, ends: Lists): Piece[] {
  const { count, mass, springs, stiffness, triangles } = model;
  const joined = new Unions(count);
  const rodded = new Unions(count);
  const isInLoop = new Uint8Array(count);
  for (let end = 0; end < springs.length; end += 2) {
    joined.join(springs[end], springs[end + 1]);
    if (stiffness[end >> 1] === Infinity && !rodded.join(springs[end], springs[end + 1]))
      isInLoop[springs[end]] = 1;
  }
  triangles.forEach((corner, at) => joined.join(corner, triangles[at - (at % 3)]));
  const members = groupBy(countUp(count), count, (particle) => joined.find(particle));
  const pieces: Piece[] = [];
  for (let first = 0; first < count; first++) {
    if (joined.find(first) !== first) continue;
    const particles = listOf(members, first);
    let rodEnds = 0;
    let allEnds = 0;
    let squaredRate = 0;
    for (const particle of particles) {
      for (let at = ends.starts[particle]; at < ends.starts[particle + 1]; at++, allEnds++) {
        const own = stiffness[ends.items[at] >> 1];
        if (own === Infinity) rodEnds++;
        else squaredRate = Math.max(squaredRate, own / mass[particle]);
      }
    }
    const isForest = !particles.some((particle) => isInLoop[particle]);
    // A spring that acts as a force is met once a substep, and a rod twice.
    const work = Math.max(rodEnds / 2, allEnds / 4, 1);
    const rodKind = rodEnds === 0 ? 'none' : isForest;
    const kind = `${rodKind} ${magnitudeOf(work)} ${magnitudeOf(squaredRate / 1e4)}`;
    pieces.push({ particles, isForest, work, kind });
  }
  return pieces;
}

function groupPieces(pieces: Piece[], { selfCollision }: Model): Piece[][] {
  if (selfCollision) return pieces.length > 0 ? [pieces] : [];
  const kinds = new Map<string, Piece[]>();
  for (const piece of pieces) {
    if (!kinds.has(piece.kind)) kinds.set(piece.kind, []);
    kinds.get(piece.kind)?.push(piece);
  }
  return [...kinds.values()].flatMap((alike) =>
    alike.length > MOST_ALONE ? [alike] : alike.map((piece) => [piece]),
  );
}

export function orderOf(model: Model, ends: Lists): Order {
  const { count, springs } = model;
  const visits = new Uint8Array(count);

  /** Fills `queue` breadth first from `root`, from `begin` on, and returns where it ends. */
  function spread(root: number, visit: number, queue: Uint32Array, begin: number): number {
    let size = begin;
    queue[size++] = root;
    visits[root] = visit;
    for (let next = begin; next < size; next++) {
      for (let at = ends.starts[queue[next]]; at < ends.starts[queue[next] + 1]; at++) {
        const other = springs[ends.items[at] ^ 1];
        if (visits[other] === visit) continue;
        visits[other] = visit;
        queue[size++] = other;
      }
    }
    return size;
  }

  const slots = new Uint32Array(count);
  let slotCount = 0;
  const parts = groupPieces(findPieces(model, ends), model).map((pieces): PartOrder => {
    const particles = new Uint32Array(
      pieces.reduce((sum, piece) => sum + piece.particles.length, 0),
    );
    let size = 0;
    for (const piece of pieces) {
      for (const particle of piece.particles) {
        if (visits[particle]) continue;
        // From the far end of the piece, the fronts are narrow, and so are the seams between tiles.
        const farthest = particles[spread(particle, 1, particles, size) - 1];
        size = spread(farthest, 2, particles, size);
      }
    }
    const firstSlot = slotCount;
    particles.forEach((particle, place) => (slots[particle] = firstSlot + place));
    slotCount += 4 * Math.ceil(size / 4);
    const touching = model.selfCollision ? SELF_COLLISION_WORK * size : 0;
    const work = pieces.reduce((sum, piece) => sum + piece.work, touching);
    const largest = pieces.reduce((most, piece) => Math.max(most, piece.work), 0);
    return {
      particles,
      firstSlot,
      isForest: pieces.every((piece) => piece.isForest),
      pieceWork: model.selfCollision ? work : largest,
      work,
    };
  });
  return { parts, slotCount, slots };
}
