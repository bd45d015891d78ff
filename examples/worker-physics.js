// The worker of worker.js: a gas of discs, in pixels.
import { Balls, createPack, FixedClock } from 'carom';

const SIDE = 40;
const RADIUS = 3;

const position = Array.from({ length: SIDE * SIDE }, (_, disc) => [
  8 + 15 * (disc % SIDE),
  8 + 15 * Math.floor(disc / SIDE),
]).flat();
const balls = new Balls(createPack(), {
  dim: 2,
  position,
  velocity: position.map(() => 200 * Math.random() - 100),
  radius: RADIUS,
  mass: 1,
  restitution: 1,
  bounds: { min: [0, 0], max: [600, 600] },
});
const clock = new FixedClock();
let last = performance.now();

/** @param {Float32Array} copy */
function stepAndSend(copy) {
  const now = performance.now();
  for (let steps = clock.advance((now - last) / 1000); steps > 0; steps--) balls.step(clock.dt);
  last = now;
  // Never post `balls.position` itself: its buffer is the whole pack.
  balls.interpolate(clock.alpha, { position: copy });
  postMessage({ position: copy, radius: RADIUS }, { transfer: [copy.buffer] });
}

onmessage = ({ data }) => stepAndSend(data);
stepAndSend(new Float32Array(position.length));
