// A torus knot becomes a jelly: a cage of tetrahedra is simulated, and the drawn mesh follows it.
import { BoundSurface, createPack, FixedClock, SoftBody, tetrahedralize } from 'carom';
import * as THREE from 'three';
import { fillWindow } from './three-view.js';

const geometry = new THREE.TorusKnotGeometry(0.3, 0.09, 160, 24);
const mesh = new THREE.Mesh(geometry, new THREE.MeshNormalMaterial());
mesh.position.y = 1.2;
mesh.rotation.x = 0.6;
mesh.updateMatrixWorld();
const { position, normal } = geometry.attributes;
const model = { position, triangles: geometry.index, matrix: mesh.matrixWorld };

const pack = createPack();
const cage = tetrahedralize({ ...model, cellSize: 0.13 });
const jelly = new SoftBody(pack, {
  ...cage,
  material: 'calibrated',
  youngsModulus: 1e5,
  poissonRatio: 0.4,
  density: 1000,
  friction: 0.5,
  order: 2,
  damping: 0.002,
  gravity: [0, -9.81, 0],
  obstacles: [{ type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] }],
});
const surface = new BoundSurface(pack, { cage, ...model, normal });

mesh.frustumCulled = false;
const scene = new THREE.Scene().add(mesh, new THREE.GridHelper(4, 16));
const camera = new THREE.PerspectiveCamera(50);
camera.position.set(0, 1.2, 2.6);
camera.lookAt(0, 0.6, 0);
const renderer = fillWindow(camera);

// A click drops it again.
addEventListener('pointerdown', () => {
  jelly.position.set(cage.position);
  jelly.velocity.fill(0);
});

const clock = new FixedClock();
const timer = new THREE.Timer();
const cagePosition = new Float32Array(jelly.position.length);
renderer.setAnimationLoop(() => {
  for (let steps = clock.advance(timer.update().getDelta()); steps > 0; steps--)
    jelly.step(clock.dt);
  jelly.interpolate(clock.alpha, { position: cagePosition });
  surface.update({ cagePosition, position, normal });
  position.needsUpdate = normal.needsUpdate = true;
  renderer.render(scene, camera);
});
