// Draws the Galton board of galton.js with PixiJS.
import { createPack, FixedClock } from 'carom';
import { Application, Graphics, Sprite } from 'pixi.js';
import { BALL_RADIUS, createBoard, dividers, feed, pegs, SIZE } from './galton.js';

const app = new Application();
await app.init({ resizeTo: window, background: '#0d131b', antialias: true });
// On a phone, a canvas in the page's flow would keep the window from shrinking.
app.canvas.style.position = 'fixed';
document.body.append(app.canvas);

/** Shows the whole board, as large as it fits. */
function fit() {
  const { width, height } = app.screen;
  app.stage.scale.set(Math.min(width, height) / SIZE);
  app.stage.pivot.set(SIZE / 2);
  app.stage.position.set(width / 2, height / 2);
}
app.renderer.on('resize', fit);
fit();

const board = app.stage.addChild(new Graphics());
for (const { center, radius } of pegs) board.circle(center[0], center[1], radius);
for (const { start, end, radius } of dividers)
  board.rect(start[0] - radius, start[1], 2 * radius, end[1] - start[1]);
board.fill('#93a3b6');

const balls = createBoard(createPack());
const disc = new Graphics().circle(0, 0, BALL_RADIUS).fill('#37d5bd');
const texture = app.renderer.generateTexture({ target: disc, resolution: 4 });
const clock = new FixedClock();
/** @type {Sprite[]} */
const sprites = [];
const position = new Float32Array(2 * balls.capacity);

app.ticker.add(({ elapsedMS }) => {
  for (let steps = clock.advance(elapsedMS / 1000); steps > 0; steps--) {
    feed(balls);
    balls.step(clock.dt);
  }
  while (sprites.length < balls.count)
    sprites.push(app.stage.addChild(new Sprite({ texture, anchor: 0.5 })));
  balls.interpolate(clock.alpha, { position });
  sprites.forEach((sprite, ball) =>
    sprite.position.set(position[2 * ball], position[2 * ball + 1]),
  );
});
