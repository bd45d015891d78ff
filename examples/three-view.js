// A three.js renderer that fills the window, whatever its size.
import * as THREE from 'three';

/**
 * In a window that is taller than wide, the camera zooms out so that the sides stay in view.
 * @param {THREE.PerspectiveCamera} camera
 * @returns {THREE.WebGLRenderer}
 */
export function fillWindow(camera) {
  const renderer = new THREE.WebGLRenderer();
  function resize() {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.zoom = Math.min(1, camera.aspect);
    camera.updateProjectionMatrix();
  }
  // On a phone, a canvas in the page's flow would keep the window from shrinking.
  renderer.domElement.style.position = 'fixed';
  document.body.append(renderer.domElement);
  addEventListener('resize', resize);
  resize();
  return renderer;
}
