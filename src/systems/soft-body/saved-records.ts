// The grips and the pieces' own state, as a snapshot holds them.
import { Grip, Piece, Solver, Surface, SurfaceSearch } from '../../../build/generated/bindings.js';
import type { SnapshotReader } from '../../core/system/snapshot-reader.js';
import type { Workspace } from './workspace.js';

/** A section has these words of each record, in turn. */
type Layouts = Record<string, { fields: number[]; isFloat: boolean; isOptional?: boolean }>;
export type Sections = Record<string, Uint32Array | undefined>;

const axesOf = (field: number): number[] => [field, field + 4, field + 8];

const GRIPS: Layouts = {
  gripVertices: { fields: [Grip.vertex, Grip.mark], isFloat: false },
  gripForces: { fields: [...axesOf(Grip.normal), ...axesOf(Grip.force)], isFloat: true },
  gripFeatures: { fields: [Grip.partner, Grip.feature], isFloat: false, isOptional: true },
  gripPlaces: {
    fields: [...axesOf(Grip.point), Grip.depth, Grip.energy],
    isFloat: true,
    isOptional: true,
  },
};

const PIECES: Layouts = {
  pieceMarks: {
    fields: [Surface.isAsleep, Piece.placement, Piece.surroundings],
    isFloat: false,
    isOptional: true,
  },
  pieceStates: { fields: [Piece.lastSunk, Piece.calm], isFloat: true, isOptional: true },
};

function gripsOf({ layout: { search } }: Workspace, count: number): number[] {
  const first = search.word(SurfaceSearch.grips);
  return Array.from({ length: count }, (_, index) => first + index * Grip.byteLength);
}

/** An optional section is left out if it is all zeros. */
function gather({ words }: Workspace, layouts: Layouts, records: number[]): Sections {
  const sections: Sections = {};
  for (const [name, { fields, isOptional }] of Object.entries(layouts)) {
    const section = new Uint32Array(records.length * fields.length);
    let entry = 0;
    for (const record of records)
      for (const field of fields) section[entry++] = words[(record + field) >> 2];
    sections[name] = isOptional && section.every((word) => word === 0) ? undefined : section;
  }
  return sections;
}

function scatter(
  { words }: Workspace,
  layouts: Layouts,
  records: number[],
  sections: Sections,
): void {
  for (const [name, { fields }] of Object.entries(layouts)) {
    let entry = 0;
    for (const record of records)
      for (const field of fields) words[(record + field) >> 2] = sections[name]?.[entry++] ?? 0;
  }
}

function take(reader: SnapshotReader, layouts: Layouts, count: number): Sections {
  const sections: Sections = {};
  for (const [name, { fields, isFloat, isOptional }] of Object.entries(layouts)) {
    if (isOptional && !reader.has(name)) continue;
    sections[name] = reader.u32(name, count * fields.length);
    if (isFloat && !reader.f32(name).every(Number.isFinite))
      reader.refuse(`is damaged: a value of its ${name} section is not finite`);
  }
  return sections;
}

export function saveRecords(work: Workspace): Sections {
  const { search, order, pieces } = work.layout;
  const bytes = search.word(SurfaceSearch.gripsEnd) - search.word(SurfaceSearch.grips);
  const sections = gather(work, GRIPS, gripsOf(work, bytes / Grip.byteLength));
  sections.gripVertices = sections.gripVertices?.map(
    (vertex) => order[vertex / Solver.vertexBytes],
  );
  return { ...sections, ...gather(work, PIECES, pieces) };
}

/** Takes and checks the sections, and makes room for them. Version 1 has none. */
export function readRecords(work: Workspace, reader: SnapshotReader): Sections {
  if (reader.version === 1) return {};
  const { search, order, pieces } = work.layout;
  const vertices = reader.u32('gripVertices');
  if (vertices.some((vertex) => vertex >= order.length))
    reader.refuse('is damaged: its gripVertices section names a vertex that the mesh lacks');
  const sections = {
    ...take(reader, GRIPS, vertices.length >> 1),
    ...take(reader, PIECES, pieces.length),
  };
  if (sections.pieceMarks?.some((word, entry) => entry % 3 === 0 && word > 1))
    reader.refuse('is damaged: a value is out of range');
  if (sections.pieceStates?.some((word) => word >= 2 ** 31))
    reader.refuse('is damaged: a value is out of range');
  search.reserveContacts(vertices.length >> 1);
  return sections;
}

export function restoreRecords(work: Workspace, sections: Sections): void {
  const { search, rank, pieces, pieceOf } = work.layout;
  const gripVertices = sections.gripVertices?.map((vertex) => rank[vertex] * Solver.vertexBytes);
  const grips = gripsOf(work, (gripVertices?.length ?? 0) >> 1);
  const first = search.word(SurfaceSearch.grips);
  const end = first + grips.length * Grip.byteLength;
  work.words.fill(0, first >> 2, end >> 2);
  search.setWord(SurfaceSearch.gripsEnd, end);
  scatter(work, GRIPS, grips, { ...sections, gripVertices });
  scatter(work, PIECES, pieces, sections);
  for (const grip of grips)
    work.words[(grip + Grip.surface) >> 2] =
      pieceOf[work.words[(grip + Grip.vertex) >> 2] / Solver.vertexBytes];
}
