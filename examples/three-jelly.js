// A torus knot becomes a jelly: a cage of tetrahedra is simulated, and the drawn mesh follows it.
import { BoundSurface, createPack, FixedClock, SoftBody, tetrahedralize } from 'carom';
import * as THREE from 'three';

const geometry = new THREE.TorusKnotGeometry(0.3, 0.09, 160, 24).rotateX(0.6).translate(0, 1.2, 0);
const { position, normal } = geometry.attributes;
const drawn = { position: position.array, normal: normal.array };

const pack = createPack();
const cage = tetrahedralize({
  position: drawn.position,
  triangles: geometry.index?.array,
  cellSize: 0.13,
});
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
const surface = new BoundSurface(pack, { cage, ...drawn });

const mesh = new THREE.Mesh(geometry, new THREE.MeshNormalMaterial());
mesh.frustumCulled = false;
const scene = new THREE.Scene().add(mesh, new THREE.GridHelper(4, 16));
const camera = new THREE.PerspectiveCamera(50);
camera.position.set(0, 1.2, 2.6);
camera.lookAt(0, 0.6, 0);
const renderer = new THREE.WebGLRenderer();
document.body.append(renderer.domElement);

function resize() {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

// A click drops it again.
addEventListener('pointerdown', () => {
  jelly.position.set(cage.position);
  jelly.velocity.fill(0);
});

const clock = new FixedClock();
const timer = new THREE.Timer();
renderer.setAnimationLoop(() => {
  for (let steps = clock.advance(timer.update().getDelta()); steps > 0; steps--)
    jelly.step(clock.dt);
  surface.update({ cagePosition: jelly.position, ...drawn });
  position.needsUpdate = normal.needsUpdate = true;
  renderer.render(scene, camera);
});
