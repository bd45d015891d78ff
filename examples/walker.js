// node examples/walker.js
// A capsule walks on a level: up a ramp, off its far end, and along a wall into a corner.
import { closestPoints, CollisionMesh, createPack } from 'carom';
import * as THREE from 'three';

// A loaded scene serves as well. Each of its meshes becomes an obstacle.
const level = new THREE.Group().add(
  new THREE.Mesh(new THREE.PlaneGeometry(40, 40).rotateX(-Math.PI / 2)),
  new THREE.Mesh(new THREE.BoxGeometry(5, 0.2, 3).rotateZ(0.35).translate(4, 0.7, 0)),
  new THREE.Mesh(new THREE.BoxGeometry(1, 3, 12).translate(10.5, 1.5, 0)),
  new THREE.Mesh(new THREE.BoxGeometry(6, 3, 1).translate(8, 1.5, 4.5)),
);
level.updateMatrixWorld();

const pack = createPack();
/** @type {import('carom').Obstacle[]} */
const obstacles = [];
level.traverse((node) => {
  if (!(node instanceof THREE.Mesh)) return;
  const { attributes, index } = node.geometry;
  const model = { position: attributes.position, triangles: index, matrix: node.matrixWorld };
  obstacles.push({ type: 'mesh', mesh: new CollisionMesh(pack, { dim: 3, ...model }) });
});

const RADIUS = 0.3;
const HEIGHT = 1.8;
/** The least upward part of the normal of a surface that can be stood on: a slope of 45°. */
const WALKABLE = Math.SQRT1_2;
/** A corner has three faces, and one push may undo a little of another. */
const MOST_PUSHES = 4;

const feet = new THREE.Vector3();
let fallSpeed = 0;
const query = {
  dim: 3,
  obstacles,
  maxDistance: RADIUS,
  ...pack.lattice(1, { position: 3, end: 3, distance: 1, normal: 3 }),
};
const normal = new THREE.Vector3();

/** Pushes the capsule out of whatever its axis is nearest to, until it is free. */
function pushOut() {
  for (let push = 0; push < MOST_PUSHES; push++) {
    query.position.set([feet.x, feet.y + RADIUS, feet.z]);
    query.end.set([feet.x, feet.y + HEIGHT - RADIUS, feet.z]);
    closestPoints(pack, query);
    const depth = RADIUS - query.distance[0];
    if (depth <= 0) return;
    normal.fromArray(query.normal);
    if (normal.y < WALKABLE) {
      feet.addScaledVector(normal, depth);
      continue;
    }
    // Straight up, so that it does not slide down a slope that it stands on.
    feet.y += depth / normal.y;
    fallSpeed = 0;
  }
}

/**
 * @param {THREE.Vector3} velocity What the player asks for, in m/s.
 * @param {number} dt
 */
function walk(velocity, dt) {
  fallSpeed += 9.81 * dt;
  // In moves of half a radius, the axis never crosses a surface.
  const moves = Math.ceil(((velocity.length() + fallSpeed) * dt) / (RADIUS / 2));
  for (let move = 0; move < moves; move++) {
    feet.addScaledVector(velocity, dt / moves);
    feet.y -= (fallSpeed * dt) / moves;
    pushOut();
  }
}

for (const { seconds, x, z, place } of [
  { seconds: 2, x: 2, z: 0, place: 'half way up the ramp' },
  { seconds: 2, x: 0, z: 0, place: 'still there after a rest' },
  { seconds: 4, x: 2, z: 0, place: 'at the wall' },
  { seconds: 4, x: 1.4, z: 1.4, place: 'in the corner' },
]) {
  for (let step = 0; step < 60 * seconds; step++) walk(new THREE.Vector3(x, 0, z), 1 / 60);
  const [east, up, south] = feet.toArray().map((value) => Math.abs(value).toFixed(2));
  console.log(`${east} ${up} ${south}: ${place}`);
}
