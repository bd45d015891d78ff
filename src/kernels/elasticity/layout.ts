// Lays out the records of assembly/kernels/elasticity/prepared.ts.
import {
  Operand,
  PreparedMesh,
  Sizes,
  SlotCopy,
  VertexSlot,
  type ElasticityExports,
  type MaterialKind,
} from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import { spatialOrder } from './order.js';

/** Checked copies of the options. */
export interface Settings {
  dim: number;
  elements: Uint32Array;
  restPosition: Float32Array;
  youngsModulus: Float32Array;
  poissonRatio: Float32Array;
  material: MaterialKind;
}

/** Slots by number. */
interface Slots {
  count: number;
  /** For each corner of each element, in the sorted order. */
  ofCorners: Uint32Array;
  firstOfVertices: Int32Array;
  copies: { first: number; copy: number }[];
}

function numberSlots({ dim, elements, restPosition }: Settings, order: Uint32Array): Slots {
  const width = dim + 1;
  const firstOfVertices = new Int32Array(restPosition.length / dim).fill(-1);
  const latestOfVertices = firstOfVertices.slice();
  const ofCorners = new Uint32Array(elements.length);
  const copies: Slots['copies'] = [];
  let count = 0;
  let firstOfBlock = 0;
  order.forEach((element, place) => {
    if (place % Sizes.block === 0) firstOfBlock = count;
    for (let corner = 0; corner < width; corner++) {
      const vertex = elements[element * width + corner];
      if (latestOfVertices[vertex] < firstOfBlock) {
        const slot = count++;
        latestOfVertices[vertex] = slot;
        if (firstOfVertices[vertex] < 0) firstOfVertices[vertex] = slot;
        else copies.push({ first: firstOfVertices[vertex], copy: slot });
      }
      ofCorners[place * width + corner] = latestOfVertices[vertex];
    }
  });
  // The vertices of no element share one slot, whose gradient stays 0.
  const spare = count++;
  return {
    count,
    ofCorners,
    firstOfVertices: firstOfVertices.map((slot) => (slot < 0 ? spare : slot)),
    copies,
  };
}

function setField(storage: Storage, record: number, field: number, value: number): void {
  storage.core.words[(record + field) >> 2] = value;
}

/** Fills in every lane of the groups. `cornerSlots` holds addresses. */
function prepareElements(
  storage: Storage<ElasticityExports>,
  mesh: number,
  settings: Settings,
  order: Uint32Array,
  cornerSlots: Uint32Array,
): void {
  const { dim, youngsModulus, poissonRatio, material } = settings;
  const position = storage.f32(settings.restPosition);
  const corners = storage.u32(settings.elements);
  const slots = storage.u32(cornerSlots);
  const operand = storage.u32(Operand.byteLength / 4);
  setField(storage, operand.byteOffset, Operand.x, position.byteOffset);
  setField(storage, operand.byteOffset, Operand.y, position.byteOffset + 4);
  setField(storage, operand.byteOffset, Operand.z, position.byteOffset + 8);
  setField(storage, operand.byteOffset, Operand.stride, 4 * dim);
  setField(storage, operand.byteOffset, Operand.dim, dim);
  const listBytes = 4 * (dim + 1);
  for (let place = 0; place < 4 * Math.ceil(order.length / 4); place++) {
    // The last group is filled up with its last element, without any stiffness.
    const source = Math.min(place, order.length - 1);
    const element = order[source];
    storage.exports.prepareElement(
      mesh,
      place,
      operand.byteOffset,
      corners.byteOffset + element * listBytes,
      slots.byteOffset + source * listBytes,
      source === place ? youngsModulus[element] : 0,
      poissonRatio[element],
      material,
    );
  }
  for (const array of [operand, slots, corners, position]) storage.release(array);
}

/** Returns the address of a `PreparedMesh`. */
export function layOut(storage: Storage<ElasticityExports>, settings: Settings): number {
  const order = spatialOrder(settings.dim, settings.restPosition, settings.elements);
  const slots = numberSlots(settings, order);
  const slotList = storage.bytes(slots.count * VertexSlot.byteLength);
  const addressOf = (slot: number): number => slotList + slot * VertexSlot.byteLength;

  const copies = storage.bytes(slots.copies.length * SlotCopy.byteLength);
  slots.copies.forEach(({ first, copy }, index) => {
    const record = copies + index * SlotCopy.byteLength;
    setField(storage, record, SlotCopy.first, addressOf(first));
    setField(storage, record, SlotCopy.copy, addressOf(copy));
  });
  const places = storage.u32(order.length);
  order.forEach((element, place) => (places[element] = place));
  const firstSlots = storage.u32(slots.firstOfVertices.map(addressOf));
  const groupCount = Math.ceil(order.length / 4);
  const groups = storage.bytes(groupCount * storage.exports.preparedGroupBytes());

  const mesh = storage.bytes(PreparedMesh.byteLength);
  setField(storage, mesh, PreparedMesh.dim, settings.dim);
  setField(storage, mesh, PreparedMesh.groups, groups);
  setField(storage, mesh, PreparedMesh.groupCount, groupCount);
  setField(storage, mesh, PreparedMesh.places, places.byteOffset);
  setField(storage, mesh, PreparedMesh.firstSlots, firstSlots.byteOffset);
  setField(storage, mesh, PreparedMesh.copies, copies);
  setField(storage, mesh, PreparedMesh.copyCount, slots.copies.length);
  prepareElements(storage, mesh, settings, order, slots.ofCorners.map(addressOf));
  return mesh;
}
