// Small model files, read by three.js's own loaders.
import { BoxGeometry } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

const [BYTE, SHORT, UNSIGNED_SHORT, FLOAT] = [5120, 5122, 5123, 5126];
/** A cube from −1 to 1, with four vertices a face. */
const CUBE = new BoxGeometry(2, 2, 2);
const VERTICES = CUBE.attributes.position.count;

/** The chunks of a GLB file are padded to four bytes. */
function glbOf(json, binary) {
  const text = JSON.stringify(json);
  const padded = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const file = Buffer.concat([
    Buffer.from('glTF'),
    words(2, 28 + padded.length + binary.length, padded.length),
    Buffer.from('JSON'),
    padded,
    words(binary.length),
    Buffer.from('BIN\0'),
    binary,
  ]);
  return new Uint8Array(file).buffer;
}

/** How a vertex is stored: a position, and a normal straight after it. */
export const LAYOUTS = {
  'interleaved floats': { Type: Float32Array, componentType: FLOAT, one: 1 },
  'normalised shorts': { Type: Int16Array, componentType: SHORT, one: 32767, normalized: true },
  'normalised bytes': { Type: Int8Array, componentType: BYTE, one: 127, normalized: true },
};

/** The cube as a mesh under a node, which is under another that is turned and moved. */
export async function loadGltf({ Type, componentType, one, normalized }, scale) {
  const vertices = new Type(8 * VERTICES);
  for (let vertex = 0; vertex < VERTICES; vertex++) {
    ['position', 'normal'].forEach((name, place) => {
      const values = CUBE.attributes[name].array.subarray(3 * vertex, 3 * vertex + 3);
      vertices.set(
        values.map((value) => one * value),
        8 * vertex + 4 * place,
      );
    });
  }
  const indices = Uint16Array.from(CUBE.index.array);
  const binary = Buffer.concat([vertices, indices].map(({ buffer }) => Buffer.from(buffer)));
  const vectors = { bufferView: 0, componentType, normalized, count: VERTICES, type: 'VEC3' };
  const json = {
    asset: { version: '2.0' },
    extensionsUsed: ['KHR_mesh_quantization'],
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [
      { translation: [3, 1, -2], rotation: [0.1, 0.7, 0.1, 0.7], children: [1] },
      { scale, mesh: 0 },
    ],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, NORMAL: 1 }, indices: 2 }] }],
    accessors: [
      { ...vectors, min: [-one, -one, -one], max: [one, one, one] },
      { ...vectors, byteOffset: 4 * Type.BYTES_PER_ELEMENT },
      { bufferView: 1, componentType: UNSIGNED_SHORT, count: indices.length, type: 'SCALAR' },
    ],
    bufferViews: [
      { buffer: 0, byteLength: vertices.byteLength, byteStride: 8 * Type.BYTES_PER_ELEMENT },
      { buffer: 0, byteOffset: vertices.byteLength, byteLength: indices.byteLength },
    ],
    buffers: [{ byteLength: binary.length }],
  };
  const { scene } = await new GLTFLoader().parseAsync(glbOf(json, binary), '');
  scene.updateMatrixWorld();
  return scene.getObjectByProperty('isMesh', true);
}

/** The same cube in the same place, from quads. It comes without an index. */
export function loadObj(scale) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((at) => [1, 2, 4].map((bit) => (at & bit ? 1 : -1)));
  const lines = [
    ...corners.map((corner) => `v ${corner.join(' ')}`),
    ...['1 3 4 2', '5 6 8 7', '1 2 6 5', '3 7 8 4', '1 5 7 3', '2 4 8 6'].map(
      (face) => `f ${face}`,
    ),
  ];
  const [mesh] = new OBJLoader().parse(lines.join('\n')).children;
  mesh.position.set(3, 1, -2);
  mesh.quaternion.set(0.1, 0.7, 0.1, 0.7);
  mesh.scale.fromArray(scale);
  mesh.updateMatrixWorld();
  return mesh;
}
