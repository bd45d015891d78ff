// The page of dice-server.js. It needs only the seed; the server's outcome is there to compare.
import { FixedClock } from 'carom';
import * as THREE from 'three';
import { dieMesh, placeMeshes } from './dice-mesh.js';
import { DICE, DT, HALF_EXTENTS, hasLanded, outcome, table } from './dice-table.js';

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const button = /** @type {HTMLButtonElement} */ (document.querySelector('button'));
const output = /** @type {HTMLOutputElement} */ (document.querySelector('output'));

const renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
const camera = new THREE.PerspectiveCamera(35, canvas.width / canvas.height, 0.01, 1);
camera.position.set(0, 0.25, 0.06);
camera.lookAt(0, -HALF_EXTENTS[1], 0);
const meshes = DICE.map((die) => dieMesh(die, '#ffb454'));
const tray = new THREE.Mesh(
  new THREE.BoxGeometry(...HALF_EXTENTS.map((half) => 2 * half)),
  new THREE.MeshLambertMaterial({ color: 0x14504a, side: THREE.BackSide }),
);
const scene = new THREE.Scene().add(tray, ...meshes, new THREE.HemisphereLight(0xffffff, 0, 3));

/** @param {string} seed */
async function play(seed) {
  const clock = new FixedClock({ dt: DT });
  table.roll(0, seed);
  for (let last = await new Promise(requestAnimationFrame); !hasLanded();) {
    const now = await new Promise(requestAnimationFrame);
    for (let steps = clock.advance((now - last) / 1000); steps > 0; steps--) table.step(DT);
    last = now;
    placeMeshes(meshes, table, clock.alpha);
    renderer.render(scene, camera);
  }
}

async function roll() {
  button.disabled = true;
  output.textContent = '';
  try {
    const { seed, ...theirs } = await (await fetch('roll', { method: 'POST' })).json();
    await play(seed);
    const ours = outcome();
    const agree = JSON.stringify(ours) === JSON.stringify(theirs);
    output.textContent = `Here: ${ours.faces}. Server: ${theirs.faces}. Same to the bit: ${agree}`;
  } catch (error) {
    output.textContent = `The roll failed: ${error}`;
  }
  button.disabled = false;
}

button.onclick = roll;
void roll();
