// What a search among deforming surfaces keeps: the pairs that may meet, their contacts, and the
// grips that contacts leave behind.
import { lesser, maximum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { inner, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { ItemTree } from '../../geometry/proximity/items';
import { Contact, openContact } from '../contacts/contact';
import { staysFlat } from '../obstacles/point';
import { SurfacePoint } from '../obstacles/surface';
import { obstacleAt, TABLE } from '../obstacles/table';
import { placeOf, rowIn, Surface } from './surface';

/** Two surfaces, a surface and itself, or a surface and the obstacles. */
@unmanaged export class NearPair {
  /**
   * Between two surfaces, `travel` and `leeway` along each axis: boxes of the moves of the first's
   * points on the second's. A blow goes mostly one way, so they hold far less than the spheres.
   */
  leastTravel: Row;
  mostTravel: Row;
  leastLeeway: Row;
  mostLeeway: Row;
  first: Surface;
  /** 0 for the obstacles. */
  second: Surface;
  /** Its contacts stand for all that can touch, until one side has gone this far on the other. */
  leeway: f32;
  /** How far the moves that they face take one side on the other. */
  travel: f32;
  /** Its contacts are to be found again. */
  isStale: i32;
  /** It has been searched since its contacts were last dropped. */
  hasContacts: i32;
  /** Its contacts lie together in the list, and take so many bytes. */
  runBytes: usize;
  padding: i32;
}

/**
 * A plane that a weighted sum of up to four vertices is to stay in front of. The weights of the
 * second surface are negative, so between two surfaces the sum is an offset.
 */
@unmanaged export class SurfaceContact extends Contact {
  /** The gap is this, plus the weighted `move` along the normal, less the plane's since time 0. */
  level: f32;
  weights: Row;
  /** Each weight over its vertex's mass. */
  shares: Row;
  /** `point` less the weighted `move`. */
  anchor: Row;
  /** On the first side, when it was last solved. */
  force: Row;
  /** The impulses that an obstacle has yet to be told of, and their moment about `anchor`. */
  total: Row;
  moment: Row;
  /** Four words each: the vertices, and the addresses of their rows of `move` and `velocity`. */
  vertices: Row;
  moves: Row;
  velocities: Row;
  /** The first `ownCount` of the vertices are the first surface's. */
  vertexCount: i32;
  ownCount: i32;
  pair: i32;
  first: Surface;
  /** See `Grip`. */
  partner: i32;
  /** When it was last measured or solved. */
  gap: f32;
  /** How fast an overlap is undone, and the overlap that rounding may account for. */
  partingSpeed: f32;
  slop: f32;
  /** N/m, or 0 for a rigid contact. */
  stiffness: f32;
  /** The plane is the true surface for some way round. */
  isFlat: bool;
  /** It has taken over a grip. */
  hasGrip: bool;
  padding: i64;

  @inline vertexAt(corner: i32): usize {
    return load<usize>(
      changetype<usize>(this) + 4 * <usize>corner,
      offsetof<SurfaceContact>('vertices'),
    );
  }
  @inline moveAddress(corner: i32): usize {
    return load<usize>(
      changetype<usize>(this) + 4 * <usize>corner,
      offsetof<SurfaceContact>('moves'),
    );
  }
  @inline velocityAddress(corner: i32): usize {
    return load<usize>(
      changetype<usize>(this) + 4 * <usize>corner,
      offsetof<SurfaceContact>('velocities'),
    );
  }
  @inline weightAt(corner: i32): f32 {
    return load<f32>(
      changetype<usize>(this) + 4 * <usize>corner,
      offsetof<SurfaceContact>('weights'),
    );
  }
  /** With its first vertex, this tells which point of the first surface it holds. */
  @inline get mark(): usize {
    return this.vertexAt(<i32>(this.ownCount > 1));
  }
  /** The weighted `move`. Spare corners have no weight. */
  @inline get moved(): Row {
    const weights = this.weights;
    const early =
      times(load<Row>(this.moveAddress(0)), weights.x) +
      times(load<Row>(this.moveAddress(1)), weights.y);
    const late =
      times(load<Row>(this.moveAddress(2)), weights.z) +
      times(load<Row>(this.moveAddress(3)), weights.w);
    return early + late;
  }
  @inline gapAt(moved: Row, time: f32): f32 {
    return this.level + inner(this.normal, moved - times(this.surfaceVelocity, time));
  }
}

/** What a contact leaves to the next one of the same features, which starts from its force. */
@unmanaged export class Grip {
  normal: Row;
  force: Row;
  point: Row;
  surface: Surface;
  vertex: usize;
  mark: usize;
  /** 1 + an obstacle's index, or ~ the `id` of a surface, or 0 if a snapshot did not tell. */
  partner: i32;
  feature: i32;
  /** The overlap, and the energy that it stored. */
  depth: f32;
  energy: f32;
  /** The next in its bucket. */
  next: Grip;
}

/** Flags of `SurfaceSearch.meets`. */
export const enum Meets {
  obstacles = 1,
  /** With faces and edges too, and not with vertices alone. */
  obstaclesWithFaces = 2,
  itself = 4,
  others = 8,
}

/** Flags of `SurfaceSearch.lacks`. The owner gives more room, and searches again. */
export const enum Lacks {
  pairs = 1,
  contacts = 2,
}

@unmanaged export class SurfaceSearch {
  /** Between two surfaces: `reach` along each axis, from a point of the one that asks. */
  leastReach: Row;
  mostReach: Row;

  /** The address of each surface, and a tree with room for them all. */
  surfaces: usize;
  surfaceCount: i32;
  tree: ItemTree;
  /** Room for `listItems` of that tree, and a word for each surface. */
  listed: usize;
  meets: i32;
  /** Of the surfaces' edges, only ridges meet each other: for an owner whose contacts are dear. */
  skipsFlatEdges: i32;
  lacks: i32;

  pairs: usize;
  pairCount: i32;
  pairCapacity: i32;
  /** The pairs are those of the surfaces' rooms. Clear it to have all found anew. */
  hasPairs: i32;

  /** An owner may keep more after each `SurfaceContact`. That part starts as zeros. */
  contacts: usize;
  contactsEnd: usize;
  contactBytes: usize;
  grips: usize;
  gripsEnd: usize;
  /** How many contacts there is room for, and grips, and words of `buckets`. */
  capacity: i32;
  buckets: usize;

  /**
   * Within the obstacles' step: when the surfaces are at `position`, and how long their moves take.
   */
  time: f32;
  seconds: f32;
  /** Each pair's `travel` is this much more, for what the surfaces' moves do not tell. */
  margin: f32;
  /** While a pair is searched: its index, how far it reaches, and where contacts must end. */
  pair: i32;
  reach: f32;
  contactsLimit: usize;
}

export const GRIP_BYTES: usize = offsetof<Grip>();
export const NO_OBSTACLE = -1;
/** If its free vertices have less weight than this, a contact could hold only by flinging them. */
const LEAST_FREE_WEIGHT: f32 = 0.1;
/** In slacks: the overlap that is left alone, so that a body at rest is not moved to and fro. */
const SLOP: f32 = 2e-3;

@inline export function surfaceAt(search: SurfaceSearch, index: i32): Surface {
  return changetype<Surface>(<usize>indexAt(search.surfaces, index));
}

@inline export function pairAt(search: SurfaceSearch, index: i32): NearPair {
  assert(<u32>index < <u32>search.pairCount, 'a pair is in the list');
  return changetype<NearPair>(search.pairs + <usize>index * offsetof<NearPair>());
}

/** The pair whose contact is at this address. */
@inline export function pairOfContact(search: SurfaceSearch, at: usize): NearPair {
  return pairAt(search, changetype<SurfaceContact>(at).pair);
}

/** From a pair's first contact to the next pair's. */
@inline export function endOfRun(search: SurfaceSearch, run: usize): usize {
  const bytes = pairOfContact(search, run).runBytes;
  assert(bytes > 0 && run + bytes <= search.contactsEnd, 'the contacts of a pair lie together');
  return run + bytes;
}

/** How far the search reaches against a unit normal of the surface that is asked. */
@inline export function reachAgainst(search: SurfaceSearch, normal: Row): f32 {
  const most = maximum<Row>(-normal * search.leastReach, -normal * search.mostReach);
  return lesser(search.reach, most.x + most.y + most.z);
}

@inline export function surfaceOfCorner(
  search: SurfaceSearch,
  contact: SurfaceContact,
  corner: i32,
): Surface {
  if (corner < contact.ownCount) return contact.first;
  const pair = pairAt(search, contact.pair);
  return pair.first == contact.first ? pair.second : pair.first;
}

/**
 * Adds a contact of the pair that is being searched, with a gap at the surfaces' `position`. The
 * first `ownCount` vertices are of `first`. Returns 0 if there is no room, or nothing could move.
 */
export function addContact(
  search: SurfaceSearch,
  first: Surface,
  ownCount: i32,
  vertexCount: i32,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  weights: Row,
  normal: Row,
  gap: f32,
): SurfaceContact {
  if (search.contactsEnd >= search.contactsLimit) {
    search.lacks |= Lacks.contacts;
    return changetype<SurfaceContact>(0);
  }
  const record = search.contactsEnd;
  const contact = changetype<SurfaceContact>(record);
  for (let at: usize = 0; at < search.contactBytes; at += sizeof<Row>())
    store<Row>(record + at, zeroRow());
  contact.first = first;
  contact.pair = search.pair;
  contact.ownCount = ownCount;
  contact.vertexCount = vertexCount;
  contact.weights = weights;
  let moved = zeroRow();
  let inverseMass: f32 = 0;
  let freeWeight: f32 = 0;
  for (let corner = 0; corner < 4; corner++) {
    const isSpare = corner >= vertexCount;
    const vertex = corner == 0 || isSpare ? a : corner == 1 ? b : corner == 2 ? c : d;
    const surface = surfaceOfCorner(search, contact, isSpare ? 0 : corner);
    const weight = contact.weightAt(corner);
    const share = weight * load<f32>(surface.inverseMass + vertex);
    const word = record + 4 * <usize>corner;
    store<usize>(word, vertex, offsetof<SurfaceContact>('vertices'));
    store<usize>(word, surface.move + vertex, offsetof<SurfaceContact>('moves'));
    store<usize>(word, surface.velocity + vertex, offsetof<SurfaceContact>('velocities'));
    store<f32>(word, share, offsetof<SurfaceContact>('shares'));
    moved += times(rowIn(surface.moved, vertex), weight);
    inverseMass += weight * share;
    if (share != 0) freeWeight += abs(weight);
    if (corner < ownCount) contact.point += times(placeOf(surface, vertex), weight);
  }
  if (!(freeWeight > LEAST_FREE_WEIGHT && isFinite(gap + <f32>1 / inverseMass)))
    return changetype<SurfaceContact>(0);
  assert(abs(square(normal) - 1) < 1e-3, 'a contact has a unit normal');
  search.contactsEnd += search.contactBytes;
  contact.normal = normal;
  contact.gap = gap;
  contact.level = gap - inner(normal, moved);
  contact.anchor = contact.point - moved;
  contact.time = search.time;
  contact.obstacle = NO_OBSTACLE;
  contact.normalMass = contact.slipMass = <f32>1 / inverseMass;
  contact.friction = first.friction;
  contact.partingSpeed = first.partingSpeed;
  contact.slop = SLOP * first.slack;
  return contact;
}

/** The contact that the list has just had added, for one with an obstacle that was measured. */
export function setObstacle(
  search: SurfaceSearch,
  contact: SurfaceContact,
  found: SurfacePoint,
): void {
  openContact(contact, found, contact.first.friction);
  contact.partner = found.obstacle + 1;
  contact.level += inner(found.normal, found.velocity) * search.time;
  contact.slop += found.rounding;
  contact.isFlat = staysFlat(found);
  // One that jumps is out of the way by the end of the step, or it could not push.
  if (obstacleAt(found.obstacle).jumps && TABLE.dt > 0)
    contact.partingSpeed = max(contact.partingSpeed, -contact.gap / TABLE.dt);
}
