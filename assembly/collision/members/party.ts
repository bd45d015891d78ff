// A system as the world sees it: vertices with a radius, and the elements between them.
import { floatAt } from '../../core/lanes/lists';
import { makeRow, Row, zeroRow } from '../../core/lanes/rows';
import { closestOnSegment, closestOnTriangle } from '../../geometry/primitives/closest';
import { ItemTree } from '../../geometry/proximity/items';

export const enum PartyKind {
  /** Each vertex is an element of its own, and may spin. */
  balls,
  /** Triangles, links and lone particles, which can be touched from any side. */
  sheet,
  /** The faces of a solid, which look outward. */
  solid,
  /** It has no elements. It finds the others' itself, and pushes on their nodes. */
  liquid,
}

/** A triangle. A segment has its end twice, and a point is all three. */
@unmanaged export class Element {
  a: i32;
  b: i32;
  c: i32;

  /** The weights of its point that is nearest to one at `fromA`. A segment's second is 0. */
  @inline closestTo(fromA: Row, toB: Row, toC: Row): Row {
    if (this.c != this.b) return closestOnTriangle(fromA, zeroRow(), toB, toC);
    const share = closestOnSegment(fromA, toB);
    return makeRow(<f32>1 - share, 0, share);
  }

  /** Whether those weights are of a point on none of its borders. */
  @inline isWithin(weights: Row): bool {
    return weights.x > 0 && weights.z > 0 && (weights.y > 0 || this.c == this.b);
  }
}

/** In 3D: a link, or a side of triangles. Its wings are their third corners, or −1. */
@unmanaged export class Edge {
  a: i32;
  b: i32;
  leftWing: i32;
  rightWing: i32;
}

@unmanaged export class Party {
  /** The box of its vertices when the round began. */
  low: Row;
  high: Row;
  /** All their velocities were then within the w of this one. The same at the last search. */
  velocities: Row;
  searchedVelocities: Row;
  meanVelocity: Row;

  kind: PartyKind;
  /** Its place in the world's list. */
  id: i32;
  count: i32;
  /** The system's live arrays. `spin` is 0 but for balls that spin. */
  position: usize;
  velocity: usize;
  force: usize;
  spin: usize;
  /** For balls that spin, a row each: the angular acceleration that the world gives them. */
  twists: usize;
  /** A float a vertex. */
  inverseMass: usize;
  radius: usize;
  friction: usize;
  restitution: usize;

  /** The vertices that can touch, and what can be touched. Balls need no lists. */
  points: usize;
  pointCount: i32;
  elements: usize;
  elementCount: i32;
  edges: usize;
  edgeCount: i32;

  /** A word a vertex: whether a sheet ends there. */
  isOnRim: usize;
  /** Whether it has walls or obstacles, which may stop any vertex at once. */
  hasSurfaces: i32;

  /** The size of its gravity. */
  weight: f32;
  /** Mass × radius² / moment of inertia, and the balls' option. */
  spinEase: f32;
  rollingFriction: f32;
  /** The length of its smallest features, and the overlap that nobody would notice. */
  size: f32;
  depth: f32;
  mostRadius: f32;
  /** How fast its obstacles and pins could make it go in this step. */
  drivenSpeed: f32;
  /** The root of the mean of its vertices' squared speeds. */
  usualSpeed: f32;
  /** How much farther it may have gone than the last search expected. */
  overrun: f32;
  /** Its own substep, or Infinity if it is stepped once a round. */
  longestBeat: f32;

  /** Whether it may meet another in this step, and whether it has a contact in this round. */
  isEngaged: i32;
  isTouched: i32;
  /** Whether a liquid may meet it in this round. */
  isWet: i32;
  /** Whether its trees have their shape, and this round's boxes. */
  isBuilt: i32;
  hasFittedElements: i32;
  hasFittedEdges: i32;

  // Working memory.
  /** A row a vertex: where it is, and for a solid its outward normal. */
  places: usize;
  normals: usize;
  /** A word a vertex: its `Node` in this round, or 0. */
  nodes: usize;
  elementTree: ItemTree;
  edgeTree: ItemTree;
  /** Room for `listItems` of either tree, and for a `Trial` of each element. */
  listed: usize;
  trials: usize;

  @inline placeOf(vertex: i32): Row {
    return load<Row>(this.places + <usize>vertex * sizeof<Row>());
  }

  @inline normalOf(vertex: i32): Row {
    return load<Row>(this.normals + <usize>vertex * sizeof<Row>());
  }

  @inline radiusOf(vertex: i32): f32 {
    return floatAt(this.radius, vertex);
  }

  @inline elementAt(index: i32): Element {
    return changetype<Element>(this.elements + <usize>index * offsetof<Element>());
  }

  @inline edgeAt(index: i32): Edge {
    return changetype<Edge>(this.edges + <usize>index * offsetof<Edge>());
  }

  /** Whether it is stepped in every beat. The others are stepped once, at the end of the round. */
  @inline get keepsBeat(): bool {
    return this.isTouched != 0 && this.kind != PartyKind.balls;
  }
}
