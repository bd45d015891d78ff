// Models as three.js's loaders give them: attributes in any layout, under any matrix.
import {
  BoundSurface,
  CollisionMesh,
  createPack,
  lumpedMass,
  tetrahedralize,
  unweld,
  vertexNormals,
  weldMesh,
} from 'carom';
import { BufferAttribute, Matrix3, Matrix4, Raycaster, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { hitsOf, meshObstacle, nearestOf } from '../../collision/collision-mesh/ask.js';
import { elementsOf, signedDistance } from '../../collision/collision-mesh/reference.js';
import { distanceTo } from '../../collision/obstacles/reference.js';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { itemOf, minus, plus, scaled } from '../../support/vectors.js';
import { LAYOUTS, loadGltf, loadObj } from './files.js';

const pack = createPack();
/** Where every file puts its cube. */
const BOX = {
  type: 'box',
  center: [3, 1, -2],
  rotation: [0.1, 0.7, 0.1, 0.7],
  halfExtents: [0.5, 1, 0.25],
};
const LOADERS = {
  ...Object.fromEntries(
    Object.entries(LAYOUTS).map(([name, layout]) => [
      `a glTF of ${name}`,
      (scale) => loadGltf(layout, scale),
    ]),
  ),
  'an OBJ': loadObj,
};
const modelOf = ({ geometry, matrixWorld }) => ({
  position: geometry.attributes.position,
  triangles: geometry.index,
  matrix: matrixWorld,
});
const vectorsOf = (attribute) =>
  Array.from({ length: attribute.count }, (_, at) =>
    new Vector3().fromBufferAttribute(attribute, at),
  );
const drawnPoints = ({ geometry, matrixWorld }) =>
  vectorsOf(geometry.attributes.position).flatMap((point) => [...point.applyMatrix4(matrixWorld)]);
const drawnNormals = ({ geometry, matrixWorld }) =>
  vectorsOf(geometry.attributes.normal).flatMap((normal) => [
    ...normal.applyNormalMatrix(new Matrix3().getNormalMatrix(matrixWorld)),
  ]);
const pointsNear = (seed) =>
  randomFloats(seeded(seed), 300, -0.8, 0.8).map((value, at) => value + BOX.center[at % 3]);
/** Halves each point's offset from the box's centre. */
const shrunk = (points) => points.map((value, at) => (value + BOX.center[at % 3]) / 2);

describe.each(Object.keys(LOADERS))('%s', (name) => {
  describe.each([
    ['scaled', BOX.halfExtents],
    ['mirrored', [-0.5, 1, 0.25]],
  ])('that is %s', (_, scale) => {
    const load = () => LOADERS[name](scale);
    const step = name.includes('bytes') ? 1e-2 : 1e-4;

    test('is solid where it is drawn, also after a refit', async () => {
      const model = modelOf(await load());
      const obstacles = [meshObstacle(pack, { dim: 3, ...model })];
      const position = pointsNear(1);
      const expectBox = (box) =>
        nearestOf(pack, { dim: 3, position, obstacles }).forEach(({ distance }, item) =>
          expectClose(distance, distanceTo(box, itemOf(position, item, 3)), 3e-6),
        );
      expectBox(BOX);
      obstacles[0].mesh.refit({ position: model.position });
      expectBox(BOX);
      const matrix = model.matrix.clone().scale(new Vector3(1, -0.5, 1));
      obstacles[0].mesh.refit({ position: model.position, matrix });
      expectBox({ ...BOX, halfExtents: [0.5, 0.5, 0.25] });
    });

    test("is hit as three.js's Raycaster hits it", async () => {
      const mesh = await load();
      const origin = pointsNear(2).map((value, at) => (at % 3 === 1 ? 5 : value));
      const direction = minus(shrunk(pointsNear(3)), origin);
      const obstacles = [meshObstacle(pack, { dim: 3, ...modelOf(mesh) })];
      const hits = hitsOf(pack, { dim: 3, origin, direction, obstacles });
      expect(hits.filter(({ hit }) => hit === 0).length).toBeGreaterThan(50);
      hits.forEach(({ distance, triangle, barycentric }, ray) => {
        const [from, along] = [origin, direction].map((all) =>
          new Vector3().fromArray(all, 3 * ray),
        );
        const [expected] = new Raycaster(from, along.normalize()).intersectObject(mesh);
        expect(triangle).toBe(expected?.faceIndex ?? -1);
        if (!expected) return;
        const { y, z } = expected.barycoord;
        expectClose([distance, ...barycentric], [expected.distance, y, z], 2e-4);
      });
    });

    test('is welded in the world, with its faces outward, and written back', async () => {
      const mesh = await load();
      const { position, triangles, remap } = weldMesh(modelOf(mesh));
      expect([position.length, triangles.length]).toEqual([3 * 8, 3 * 12]);
      const elements = elementsOf({ dim: 3, position, triangles });
      expectClose(signedDistance(elements, BOX.center), -0.25, 1e-6);

      const expected = shrunk(drawnPoints(mesh));
      const { attributes } = mesh.geometry;
      const matrix = mesh.matrixWorld;
      unweld({ remap, values: shrunk(position), matrix, out: attributes.position });
      expectClose(drawnPoints(mesh), expected, step);

      const normals = new Float32Array(position.length);
      vertexNormals({ position, triangles, out: normals });
      unweld({ remap, normals, matrix, out: attributes.normal });
      expectClose(
        drawnNormals(mesh),
        [...remap].flatMap((vertex) => itemOf(normals, vertex, 3)),
        3 * step,
      );
    });

    test('gets a cage in the world, and follows it', async () => {
      const mesh = await load();
      const model = { ...modelOf(mesh), normal: mesh.geometry.attributes.normal };
      const cage = tetrahedralize({ ...modelOf(mesh), cellSize: 0.3 });
      const volume = lumpedMass(pack, { ...cage, density: 1 }).reduce((sum, part) => sum + part);
      expect(volume).toBeGreaterThan(1);
      expect(volume).toBeLessThan(1.8);
      const [points, normals] = [shrunk(drawnPoints(mesh)), drawnNormals(mesh)];
      const surface = new BoundSurface(pack, { cage, ...model });
      surface.update({ cagePosition: shrunk(cage.position), ...model });
      expectClose(drawnPoints(mesh), points, step);
      expectClose(drawnNormals(mesh), normals, step);
    });
  });
});

test('a quantised attribute that cannot hold the result is refused, and left as it was', async () => {
  const mesh = await loadGltf(LAYOUTS['normalised shorts'], BOX.halfExtents);
  const { position: out, matrix } = modelOf(mesh);
  const { position, remap } = weldMesh(modelOf(mesh));
  const before = drawnPoints(mesh);
  expectRefusal(
    () => unweld({ remap, values: scaled(position, 2), matrix, out }),
    RangeError,
    /^unweld: out is quantised and holds only -1 to 1, .* an attribute of floats/,
  );
  expect(drawnPoints(mesh)).toEqual(before);
});

test('an attribute of whole numbers is rounded to, and not cut', () => {
  const out = new BufferAttribute(new Uint16Array(3), 3);
  unweld({ remap: [0], values: plus([1, 2, 3], [0.9, 0.1, -0.1]), out });
  expect([...out.array]).toEqual([2, 2, 3]);
});

test('vertexNormals gives what three.js does, from attributes and into one', async () => {
  const { geometry } = await loadGltf(LAYOUTS['interleaved floats'], BOX.halfExtents);
  const out = new BufferAttribute(new Float32Array(72), 3);
  for (const shape of [geometry.translate(0, 0, 1).rotateX(1), loadObj([1, 1, 1]).geometry]) {
    const { position, normal } = shape.attributes;
    const target = position.count === out.count ? out : normal.clone();
    shape.computeVertexNormals();
    target.array.fill(9);
    vertexNormals({ position, triangles: shape.index, out: target });
    expectClose(
      target.array,
      vectorsOf(normal).flatMap((vector) => [...vector]),
      1e-6,
    );
  }
});

test.each([
  [{ matrix: new Matrix3() }, RangeError, /^CollisionMesh: matrix must have .*16.*got 9/],
  [{ matrix: new Matrix4().makeTranslation(1, 2, 3).transpose() }, RangeError, /by columns/],
  [{ matrix: new Matrix4().makeScale(NaN, 1, 1) }, RangeError, /matrix\[0\] must be/],
  [{ matrix: new Matrix4().makeScale(1e10, 1, 1) }, RangeError, /\(matrix × position\)\[0\]/],
  [{ position: new BufferAttribute(new Float32Array(6), 2) }, TypeError, /position.itemSize/],
  [{ triangles: new BufferAttribute(Uint8Array.of(0, 1, 36), 1) }, RangeError, /triangles\[2\]/],
])('bad model %# is refused', (change, Type, message) => {
  const model = modelOf(loadObj([1, 1, 1]));
  expectRefusal(() => new CollisionMesh(pack, { dim: 3, ...model, ...change }), Type, message);
});
