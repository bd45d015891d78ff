// Sets aside the room that contacts need in the implicit solver, and chooses their default
// stiffness.
import { Border, BorderTerm, Solid, Yielder } from '../../../../build/generated/bindings.js';
import type { Storage } from '../../../core/system/storage.js';
import type { Dissection } from './dissection.js';
import type { Settings } from '../options.js';
import { setFields } from '../../../core/system/fields.js';
import { storeList } from './records.js';

/**
 * The default contact stiffness, as a multiple of the mesh's own stiffness for each kilogram, and
 * its least value in 1/s².
 */
const CONTACT_RATIO = 20;
const LEAST_CONTACT = 1e5;
/**
 * A body rests at a depth of about g/k, and sticks fast if that is lost in the rounding of a step's
 * move.
 */
const MOST_CONTACT = 1e9;
/**
 * Elements within this share of each other's mass count as equal, whatever rounding made of them.
 */
const EQUAL_MASS = 0.05;
/** Without coupled contacts, a new factor is quicker than a longer border. */
const MOST_PLAIN_TERMS = 192;
const MOST_COUPLED_TERMS = 640;

const countOf = ({ position, dim }: Settings): number => position.length / dim;

/** How many obstacles with a mass can yield to the body in one step. */
export const mostYieldersOf = (settings: Settings): number =>
  settings.hasObstacles ? Math.min(128, 4 + (countOf(settings) >> 2)) : 0;

/** `squaredFrequency` is the mesh's own stiffness for each kilogram. */
export function chooseContactStiffness(settings: Settings, squaredFrequency: number): number {
  const chosen = Math.max(LEAST_CONTACT, CONTACT_RATIO * squaredFrequency);
  return Math.fround(Math.min(MOST_CONTACT, settings.contactStiffness ?? chosen));
}

/**
 * What each vertex's mass is multiplied by in contact. A real mesh stands on its finest parts,
 * whose vertices are far too light for what they carry. So by default a vertex among small elements
 * counts as if they were as heavy as those that hold the body's mass.
 */
export function contactScalesOf(settings: Settings, mass: Float32Array): Float32Array {
  const scales = new Float32Array(mass.length).fill(1);
  if (settings.contactStiffness !== undefined) return scales;
  const elementsAt = new Float32Array(mass.length);
  for (const vertex of settings.elements) elementsAt[vertex]++;
  let weighted = 0;
  let total = 0;
  mass.forEach((each, vertex) => {
    if (each > 0) weighted += (each * each) / elementsAt[vertex];
    total += each;
  });
  const typicalShare = weighted / total;
  return scales.map((_, vertex) => {
    const scale = (typicalShare * elementsAt[vertex]) / mass[vertex];
    return scale > 1 + EQUAL_MASS && scale < Infinity ? scale : 1;
  });
}

function storeBorder(
  storage: Storage,
  capacity: number,
  termBytes: number,
  frontOf: Int32Array | undefined,
): number {
  const poolBytes = 16 * Math.ceil((capacity * termBytes) / 16);
  const pool = storage.bytes(poolBytes);
  return setFields(storage, storage.bytes(Border.byteLength), {
    [Border.capacity]: capacity,
    [Border.terms]: storage.bytes(capacity * BorderTerm.byteLength),
    [Border.pool]: pool,
    [Border.poolEnd]: pool,
    [Border.poolLimit]: pool + poolBytes,
    [Border.triangle]: storage.bytes(2 * capacity * (capacity + 6)),
    [Border.shares]: storage.bytes(4 * (capacity + 3)),
    [Border.frontOf]: frontOf && capacity > 0 ? storeList(storage, frontOf) : 0,
  });
}

/** `frontOf` gives each vertex's front, unless the factor is that of a coarse grid. */
export function storeContacts(
  storage: Storage,
  body: number,
  settings: Settings,
  vertices: Dissection,
  frontOf: Int32Array | undefined,
): void {
  const { dim, hasObstacles, selfCollision, surfaceContact } = settings;
  const count = countOf(settings);
  const canTouch = hasObstacles || selfCollision;
  const isCoupled = selfCollision || surfaceContact;
  const mostTerms = Math.min(
    isCoupled ? MOST_COUPLED_TERMS : MOST_PLAIN_TERMS,
    2 * dim * count + 8,
  );
  // A term has a segment for each front on one path or two, and paths differ in length.
  const pathBytes = 4 * vertices.pathRows + 32 * (vertices.levels.length + 2);
  const termBytes = (selfCollision ? 2.5 : 1.5) * pathBytes;
  setFields(storage, body, {
    [Solid.yielders]: storage.bytes(mostYieldersOf(settings) * Yielder.byteLength),
    [Solid.mostYielders]: mostYieldersOf(settings),
    [Solid.border]: storeBorder(storage, canTouch && frontOf ? mostTerms : 0, termBytes, frontOf),
  });
}
