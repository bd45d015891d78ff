// 2,000 balls in a bowl, drawn as one instanced mesh.
import { Balls, createPack, FixedClock, writeInstanceMatrices } from 'carom';
import * as THREE from 'three';
import { fillWindow } from './three-view.js';

const count = 2000;
const position = Array.from({ length: count }, (_, i) => [
  (i % 10) * 0.3 - 1 + Math.random() * 0.04,
  Math.floor(i / 100) * 0.25 - 2,
  (Math.floor(i / 10) % 10) * 0.3 - 1.4,
]).flat();
const balls = new Balls(createPack(), {
  dim: 3,
  position,
  radius: 0.1,
  mass: 1,
  restitution: 0.7,
  gravity: [0, -9.81, 0],
  obstacles: [{ type: 'sphere', center: [0, 0, 0], radius: 4, inside: true }],
});

const mesh = new THREE.InstancedMesh(
  new THREE.IcosahedronGeometry(1, 1),
  new THREE.MeshNormalMaterial(),
  count,
);
mesh.frustumCulled = false;
const camera = new THREE.PerspectiveCamera(50);
camera.position.set(0, -0.5, 10);
const renderer = fillWindow(camera);

const clock = new FixedClock();
const timer = new THREE.Timer();
const drawn = { position: new Float32Array(3 * count) };
renderer.setAnimationLoop(() => {
  for (let steps = clock.advance(timer.update().getDelta()); steps > 0; steps--)
    balls.step(clock.dt);
  // A display may be faster than the steps, so what is drawn lies between the last two.
  balls.interpolate(clock.alpha, drawn);
  writeInstanceMatrices({
    dim: 3,
    position: drawn.position,
    scale: balls.radius,
    out: mesh.instanceMatrix.array,
  });
  mesh.instanceMatrix.needsUpdate = true;
  renderer.render(mesh, camera);
});
