// The main thread only draws. One array goes to and fro between it and worker-physics.js, so no
// frame allocates or clones anything.
const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const worker = new Worker(new URL('./worker-physics.js', import.meta.url), { type: 'module' });

/** @param {MessageEvent<{ position: Float32Array, radius: number }>} message */
worker.onmessage = ({ data: { position, radius } }) => {
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.fillStyle = '#37d5bd';
  pen.beginPath();
  for (let entry = 0; entry < position.length; entry += 2) {
    pen.moveTo(position[entry] + radius, position[entry + 1]);
    pen.arc(position[entry], position[entry + 1], radius, 0, 2 * Math.PI);
  }
  pen.fill();
  requestAnimationFrame(() => worker.postMessage(position, [position.buffer]));
};
