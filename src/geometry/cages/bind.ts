// Fills in the records of assembly/geometry/cages/follow.ts.
import {
  BoundElement,
  BoundVertex,
  CageCofactor,
  SurfaceBinding,
} from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import { isSolid, locate, type Place } from './locate.js';
import { cornersOf, minus, pointsOf, signedVolume, times, type Point } from './points.js';

/** Checked copies of the options. */
export interface RestState {
  cagePosition: Float32Array;
  elements: Uint32Array;
  position: Float32Array;
  normal: Float32Array | undefined;
}

/** The record, and the pack arrays that it points to. */
export interface Binding {
  record: number;
  cagePosition: Float32Array;
  position: Float32Array;
  normal: Float32Array | undefined;
}

interface Element {
  indices: Uint32Array;
  corners: Point[];
}

function solidElementsOf(call: string, { cagePosition, elements }: RestState): Element[] {
  const solid = cornersOf(pointsOf(cagePosition), elements, 4)
    .map((corners, element) => ({
      corners,
      indices: elements.subarray(4 * element, 4 * element + 4),
    }))
    .filter(({ corners }) => isSolid(corners));
  if (solid.length === 0)
    throw new RangeError(`${call}: cage.elements must have a tetrahedron with a volume, got none`);
  return solid;
}

function storeVertices(
  storage: Storage,
  places: Place[],
  elements: Element[],
  normal: Float32Array | undefined,
): number {
  const { floats, words } = storage.core;
  const list = storage.bytes(places.length * BoundVertex.byteLength);
  places.forEach(({ element, weights }, vertex) => {
    const record = list + vertex * BoundVertex.byteLength;
    floats.set(weights, (record + BoundVertex.weights) >> 2);
    words.set(elements[element].indices, (record + BoundVertex.corners) >> 2);
    if (normal)
      floats.set(
        normal.subarray(3 * vertex, 3 * vertex + 3),
        (record + BoundVertex.restNormal) >> 2,
      );
  });
  return list;
}

function storeElements(storage: Storage, elements: Element[]): number {
  const { floats, words } = storage.core;
  const volumes = elements.map(({ corners: [a, b, c, d] }) => signedVolume(a, b, c, d));
  // Dividing by it keeps the cofactors near 1 in any unit of length.
  const meanVolume = volumes.reduce((sum, volume) => sum + Math.abs(volume), 0) / volumes.length;
  const list = storage.bytes(elements.length * BoundElement.byteLength);
  elements.forEach(({ indices, corners: [a, b, c, d] }, index) => {
    const record = list + index * BoundElement.byteLength;
    const scale = Math.sign(volumes[index]) / meanVolume;
    floats.set(times(minus(b, a), scale), (record + BoundElement.firstEdge) >> 2);
    floats.set(times(minus(c, a), scale), (record + BoundElement.secondEdge) >> 2);
    floats.set(times(minus(d, a), scale), (record + BoundElement.thirdEdge) >> 2);
    words.set(indices, (record + BoundElement.corners) >> 2);
  });
  return list;
}

export function bind(call: string, storage: Storage, rest: RestState): Binding {
  const elements = solidElementsOf(call, rest);
  const places = locate(
    pointsOf(rest.position),
    elements.map(({ corners }) => corners),
  );
  const record = storage.bytes(SurfaceBinding.byteLength);
  const setField = (field: SurfaceBinding, value: number): void => {
    storage.core.words[(record + field) >> 2] = value;
  };

  const cagePosition = storage.f32(rest.cagePosition.length);
  const position = storage.f32(rest.position.length);
  setField(SurfaceBinding.cagePosition, cagePosition.byteOffset);
  setField(SurfaceBinding.position, position.byteOffset);
  setField(SurfaceBinding.vertices, storeVertices(storage, places, elements, rest.normal));
  setField(SurfaceBinding.vertexCount, places.length);
  if (!rest.normal) return { record, cagePosition, position, normal: undefined };

  const normal = storage.f32(rest.normal.length);
  const holders = [...new Set(places.map(({ element }) => elements[element]))];
  const cageCount = cagePosition.length / 3;
  setField(SurfaceBinding.normal, normal.byteOffset);
  setField(SurfaceBinding.elements, storeElements(storage, holders));
  setField(SurfaceBinding.elementCount, holders.length);
  setField(SurfaceBinding.cofactors, storage.bytes(cageCount * CageCofactor.byteLength));
  setField(SurfaceBinding.cageCount, cageCount);
  return { record, cagePosition, position, normal };
}
