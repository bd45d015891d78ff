// A three.js mesh of a die, with its numbers painted on.
import { dieGeometry } from 'carom';
import * as THREE from 'three';

const TEXELS = 512;

/**
 * @param {import('carom').DieLabel[]} labels
 * @param {string} colour
 * @returns {THREE.Texture}
 */
function paint(labels, colour) {
  const canvas = Object.assign(document.createElement('canvas'), { width: TEXELS, height: TEXELS });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.fillStyle = colour;
  pen.fillRect(0, 0, TEXELS, TEXELS);
  Object.assign(pen, { fillStyle: '#10161f', textAlign: 'center', textBaseline: 'middle' });
  for (const { number, center, up, height } of labels) {
    // A canvas counts y downwards, and v goes upwards.
    pen.setTransform(up[1], up[0], -up[0], up[1], TEXELS * center[0], TEXELS * (1 - center[1]));
    pen.font = `bold ${TEXELS * height}px sans-serif`;
    pen.fillText(number === 6 || number === 9 ? `${number}.` : `${number}`, 0, 0);
  }
  return Object.assign(new THREE.CanvasTexture(canvas), { colorSpace: THREE.SRGBColorSpace });
}

/**
 * @param {import('carom').DieGeometryOptions} die
 * @param {string} colour
 * @returns {THREE.Mesh}
 */
export function dieMesh({ shape, size }, colour) {
  const { position, normal, uv, triangles, labels } = dieGeometry({ shape, size });
  const geometry = new THREE.BufferGeometry()
    .setIndex(new THREE.BufferAttribute(triangles, 1))
    .setAttribute('position', new THREE.BufferAttribute(position, 3))
    .setAttribute('normal', new THREE.BufferAttribute(normal, 3))
    .setAttribute('uv', new THREE.BufferAttribute(uv, 2));
  return new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ map: paint(labels, colour) }));
}

/**
 * Puts the meshes between the dice's last two steps.
 * @param {THREE.Mesh[]} meshes One for each die.
 * @param {import('carom').DiceTrays} dice
 * @param {number} alpha From a `FixedClock`.
 */
export function placeMeshes(meshes, dice, alpha) {
  const position = new Float32Array(3 * dice.count);
  const rotation = new Float32Array(4 * dice.count);
  dice.interpolate(alpha, { position, rotation });
  meshes.forEach((mesh, die) => {
    mesh.position.fromArray(position, 3 * die);
    mesh.quaternion.fromArray(rotation, 4 * die);
  });
}
