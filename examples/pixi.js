// A Galton board. Any unit of length will do: here it is the pixel, with y down.
import { Balls, createPack, FixedClock } from 'carom';
import { Application, Graphics, Sprite } from 'pixi.js';

const app = new Application();
await app.init({ width: 600, height: 600, background: '#0d131b', antialias: true });
document.body.append(app.canvas);

/** @type {import('carom').SphereObstacle[]} */
const pegs = [];
for (let row = 0; row < 10; row++) {
  for (let x = 20 + 20 * (row % 2); x < 600; x += 40)
    pegs.push({ type: 'sphere', center: [x, 100 + 32 * row], radius: 5 });
}
for (const { center, radius } of pegs)
  app.stage.addChild(new Graphics().circle(center[0], center[1], radius).fill('#93a3b6'));

const balls = new Balls(createPack(), {
  dim: 2,
  position: [],
  capacity: 1000,
  radius: 4,
  mass: 1,
  restitution: 0.4,
  friction: 0.1,
  gravity: [0, 600],
  bounds: { min: [0, 0], max: [600, 600] },
  obstacles: pegs,
});
const texture = app.renderer.generateTexture(new Graphics().circle(0, 0, 4).fill('#37d5bd'));
const clock = new FixedClock();
/** @type {Sprite[]} */
const sprites = [];

app.ticker.add(({ elapsedMS }) => {
  for (let steps = clock.advance(elapsedMS / 1000); steps > 0; steps--) {
    if (balls.count < balls.capacity) {
      balls.add({ position: [270 + 60 * Math.random(), 10], velocity: [0, 200] });
      sprites.push(app.stage.addChild(new Sprite({ texture, anchor: 0.5 })));
    }
    balls.step(clock.dt);
  }
  sprites.forEach((sprite, ball) =>
    sprite.position.set(balls.position[2 * ball], balls.position[2 * ball + 1]),
  );
});
