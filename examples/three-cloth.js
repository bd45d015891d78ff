// Cloth from a loaded model. OBJ geometry is unindexed, so it is welded for the physics and drawn
// as it came.
import {
  createPack,
  FixedClock,
  meshSprings,
  SpringNetwork,
  unweld,
  vertexNormals,
  weldMesh,
} from 'carom';
import * as THREE from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';

const model = await new OBJLoader().loadAsync(new URL('./pennant.obj', import.meta.url).href);
const { geometry } = /** @type {THREE.Mesh} */ (model.children[0]);
const drawn = geometry.attributes;

const { position, triangles, remap } = weldMesh({
  position: drawn.position.array,
  triangles: geometry.index?.array,
});
const particles = Array.from({ length: position.length / 3 }, (_, particle) => particle);
const cloth = new SpringNetwork(createPack(), {
  dim: 3,
  position,
  ...meshSprings({ triangles, stretch: 500, bend: 1 }),
  mass: 0.002,
  drag: 0.001,
  gravity: [0, -9.81, 0],
  pinned: particles.filter((particle) => position[3 * particle + 2] === 0),
});

const mesh = new THREE.Mesh(geometry, new THREE.MeshNormalMaterial({ side: THREE.DoubleSide }));
mesh.frustumCulled = false;
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
camera.position.set(1.5, 0.8, 2.5);
camera.lookAt(0, 0.4, 0);
const renderer = new THREE.WebGLRenderer();
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const clock = new FixedClock();
const timer = new THREE.Timer();
const normals = new Float32Array(position.length);
renderer.setAnimationLoop((now) => {
  for (const particle of particles)
    cloth.force[3 * particle + 2] = 0.006 * Math.sin(now / 400 + particle / 30);
  for (let steps = clock.advance(timer.update().getDelta()); steps > 0; steps--)
    cloth.step(clock.dt);
  vertexNormals({ position: cloth.position, triangles, out: normals });
  unweld({ remap, values: cloth.position, out: drawn.position.array });
  unweld({ remap, values: normals, out: drawn.normal.array });
  drawn.position.needsUpdate = drawn.normal.needsUpdate = true;
  renderer.render(mesh, camera);
});
