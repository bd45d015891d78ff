// Cloth from a loaded model. OBJ geometry is unindexed, so it is welded for the physics and drawn
// as it came.
import {
  createPack,
  FixedClock,
  lumpedMass,
  meshSprings,
  SpringNetwork,
  unweld,
  vertexNormals,
  weldMesh,
} from 'carom';
import * as THREE from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { fillWindow } from './three-view.js';

const model = await new OBJLoader().loadAsync(new URL('./pennant.obj', import.meta.url).href);
const mesh = /** @type {THREE.Mesh} */ (model.children[0]);
mesh.updateWorldMatrix(true, false);
const { geometry, matrixWorld: matrix } = mesh;
const drawn = geometry.attributes;

const { position, triangles, remap } = weldMesh({
  position: drawn.position,
  triangles: geometry.index,
  matrix,
});
const particles = Array.from({ length: position.length / 3 }, (_, particle) => particle);
const pack = createPack();
const cloth = new SpringNetwork(pack, {
  dim: 3,
  position,
  ...meshSprings({ triangles, stretch: 500, bend: 1 }),
  triangles,
  mass: lumpedMass(pack, { dim: 3, position, triangles, density: 0.3 }),
  airDensity: 1.2,
  gravity: [0, -9.81, 0],
  pinned: particles.filter((particle) => position[3 * particle + 2] === 0),
});

mesh.material = new THREE.MeshNormalMaterial({ side: THREE.DoubleSide });
mesh.frustumCulled = false;
const camera = new THREE.PerspectiveCamera(50);
camera.position.set(1.5, 0.8, 2.5);
camera.lookAt(0, 0.4, 0);
const renderer = fillWindow(camera);

const clock = new FixedClock();
const timer = new THREE.Timer();
const between = new Float32Array(position.length);
const normals = new Float32Array(position.length);
renderer.setAnimationLoop((now) => {
  cloth.wind = [Math.sin(now / 900), 0, 3 + 2 * Math.sin(now / 400)];
  for (let steps = clock.advance(timer.update().getDelta()); steps > 0; steps--)
    cloth.step(clock.dt);
  cloth.interpolate(clock.alpha, { position: between });
  vertexNormals({ position: between, triangles, out: normals });
  unweld({ remap, values: between, matrix, out: drawn.position });
  unweld({ remap, normals, matrix, out: drawn.normal });
  drawn.position.needsUpdate = drawn.normal.needsUpdate = true;
  renderer.render(model, camera);
});
