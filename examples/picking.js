// node examples/picking.js
// Picks a model with a ray through each pixel, and finds the texture coordinates of every hit.
import { castRays, CollisionMesh, createPack } from 'carom';
import * as THREE from 'three';

const globe = new THREE.Mesh(new THREE.SphereGeometry(1, 96, 48));
globe.position.set(0, 0, -3);
globe.rotation.set(0.4, 0, 0.3);
globe.updateMatrixWorld();
const { attributes, index } = globe.geometry;

const pack = createPack();
const model = { position: attributes.position, triangles: index, matrix: globe.matrixWorld };
const mesh = new CollisionMesh(pack, { dim: 3, ...model });

// A pointer needs one ray. This casts one for each character of a small picture.
const [columns, rows] = [48, 24];
const count = columns * rows;
const camera = new THREE.PerspectiveCamera(42);
const raycaster = new THREE.Raycaster();
const { origin, direction } = pack.lattice(count, { origin: 3, direction: 3 });
for (let ray = 0; ray < count; ray++) {
  const x = (2 * (ray % columns) + 1) / columns - 1;
  const y = 1 - (2 * Math.floor(ray / columns) + 1) / rows;
  raycaster.setFromCamera(new THREE.Vector2(x, y), camera);
  raycaster.ray.origin.toArray(origin, 3 * ray);
  raycaster.ray.direction.toArray(direction, 3 * ray);
}

const triangle = pack.i32(count);
const barycentric = pack.f32(2 * count);
castRays(pack, {
  dim: 3,
  origin,
  direction,
  obstacles: [{ type: 'mesh', mesh }],
  distance: pack.f32(count),
  triangle,
  barycentric,
});

/**
 * The texture coordinates that a ray hit: those of the triangle's corners, weighted.
 * @param {number} ray
 */
function uvOf(ray) {
  const [second, third] = barycentric.subarray(2 * ray, 2 * ray + 2);
  const uv = new THREE.Vector2();
  [1 - second - third, second, third].forEach((weight, corner) => {
    const entry = 3 * triangle[ray] + corner;
    const vertex = index ? index.getX(entry) : entry;
    uv.x += weight * attributes.uv.getX(vertex);
    uv.y += weight * attributes.uv.getY(vertex);
  });
  return uv;
}

/** @type {(uv: THREE.Vector2) => string} */
const chequer = ({ x, y }) => ((Math.floor(12 * x) + Math.floor(6 * y)) % 2 ? '#' : '.');

let picture = '';
let agreed = 0;
for (let ray = 0; ray < count; ray++) {
  const uv = triangle[ray] < 0 ? undefined : uvOf(ray);
  picture += (uv ? chequer(uv) : ' ') + ((ray + 1) % columns ? '' : '\n');

  raycaster.ray.direction.fromArray(direction, 3 * ray);
  const expected = raycaster.intersectObject(globe)[0]?.uv;
  if (uv && expected ? uv.distanceTo(expected) < 1e-4 : uv === expected) agreed++;
}
console.log(`${picture}${agreed} of ${count} rays agree with three.js's Raycaster`);
