// The records of an `ElasticMesh`, which src/kernels/elasticity/layout.ts fills in.
//
// Its elements are sorted along a curve through space, and cut into blocks that threads can take.
// Each block has a slot of its own for every vertex that it uses, so no two threads write to one
// place.
import { indexAt } from '../../core/lanes/lists';
import { Row } from '../../core/lanes/rows';
import { Operand } from '../../core/pack/operand';
import { edgeOf } from '../../geometry/meshes/simplex';
import { atLane, FIELD_BYTES, Matrix, REST_BYTES, RestShape, TRIPLE_BYTES } from './group';
import { MaterialKind, neoHookeanRestShape } from './rest';

@unmanaged export class PreparedMesh {
  dim: i32;
  /** A `PreparedGroup` for every four elements. */
  groups: usize;
  groupCount: i32;
  /** The place in the sorted order of each of the user's elements. */
  places: usize;
  /** For each of the user's vertices, the address of its first slot. */
  firstSlots: usize;
  /** A `SlotCopy` for each slot that is not its vertex's first. */
  copies: usize;
  copyCount: i32;
}

@unmanaged export class VertexSlot {
  position: Row;
  gradient: Row;
}

@unmanaged export class SlotCopy {
  first: VertexSlot;
  copy: VertexSlot;
}

const REST_EDGES: usize = REST_BYTES;
const SLOTS: usize = REST_EDGES + 3 * TRIPLE_BYTES;
const GROUP_BYTES: usize = SLOTS + 4 * FIELD_BYTES;

@unmanaged export class PreparedGroup {
  @inline get rest(): RestShape {
    return changetype<RestShape>(this);
  }
  /** Row a runs from corner 0 to corner a + 1. */
  @inline get restEdges(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + REST_EDGES);
  }
  @inline slot(lane: i32, corner: i32): VertexSlot {
    return load<VertexSlot>(
      changetype<usize>(atLane(this, lane)) + <usize>corner * FIELD_BYTES,
      SLOTS,
    );
  }
  /** From corner 0 to corner `edge` + 1, now. */
  @inline edge(lane: i32, edge: i32): Row {
    return this.slot(lane, edge + 1).position - this.slot(lane, 0).position;
  }
  @inline setSlot(lane: i32, corner: i32, slot: VertexSlot): void {
    store<VertexSlot>(
      changetype<usize>(atLane(this, lane)) + <usize>corner * FIELD_BYTES,
      slot,
      SLOTS,
    );
  }
}

export function preparedGroupBytes(): usize {
  return GROUP_BYTES;
}

@inline export function groupAt(mesh: PreparedMesh, index: i32): PreparedGroup {
  return changetype<PreparedGroup>(mesh.groups + <usize>index * GROUP_BYTES);
}

/** The group that holds the element at `place`, moved on to its lane. */
@inline export function laneAt(mesh: PreparedMesh, place: i32): PreparedGroup {
  return atLane(groupAt(mesh, place >> 2), place & 3);
}

/** `corners` lists the element's vertex indices, and `slots` the addresses of their slots. */
export function prepareElement(
  mesh: PreparedMesh,
  place: i32,
  restPosition: Operand,
  corners: usize,
  slots: usize,
  youngsModulus: f32,
  poissonRatio: f32,
  material: MaterialKind,
): void {
  const element = laneAt(mesh, place);
  neoHookeanRestShape(element.rest, restPosition, corners, youngsModulus, poissonRatio, material);
  for (let corner = 0; corner <= mesh.dim; corner++)
    element.setSlot(0, corner, changetype<VertexSlot>(indexAt(slots, corner)));
  for (let edge = 0; edge < mesh.dim; edge++) {
    for (let axis = 0; axis < mesh.dim; axis++)
      element.restEdges
        .row(edge)
        .setOfLane(0, axis, <f32>edgeOf(restPosition, corners, edge + 1, axis));
  }
}
