// Draws the Galton board of galton.js with PixiJS.
import { createPack, FixedClock } from 'carom';
import { Application, Graphics, Sprite } from 'pixi.js';
import { BALL_RADIUS, createBoard, dividers, feed, pegs, SIZE } from './galton.js';

const app = new Application();
await app.init({ width: SIZE, height: SIZE, background: '#0d131b', antialias: true });
document.body.append(app.canvas);

const board = app.stage.addChild(new Graphics());
for (const { center, radius } of pegs) board.circle(center[0], center[1], radius);
for (const { start, end, radius } of dividers)
  board.rect(start[0] - radius, start[1], 2 * radius, end[1] - start[1]);
board.fill('#93a3b6');

const balls = createBoard(createPack());
const disc = new Graphics().circle(0, 0, BALL_RADIUS).fill('#37d5bd');
const texture = app.renderer.generateTexture(disc);
const clock = new FixedClock();
/** @type {Sprite[]} */
const sprites = [];

app.ticker.add(({ elapsedMS }) => {
  for (let steps = clock.advance(elapsedMS / 1000); steps > 0; steps--) {
    feed(balls);
    balls.step(clock.dt);
  }
  while (sprites.length < balls.count)
    sprites.push(app.stage.addChild(new Sprite({ texture, anchor: 0.5 })));
  sprites.forEach((sprite, ball) =>
    sprite.position.set(balls.position[2 * ball], balls.position[2 * ball + 1]),
  );
});
