// node examples/server.js A headless game server that takes a late input by rolling back and
// replaying.
import { Balls, createPack } from 'carom';

/** @typedef {{ tick: number, ball: number, velocity: number[] }} Shot */
const HISTORY = 60;

class Table {
  tick = 0;
  /** @type {Shot[]} */
  shots = [];
  /** @type {Uint8Array[]} The state at the start of each of the last ticks. */
  history = [];

  /** @param {'wasm' | 'js'} backend */
  constructor(backend) {
    const position = Array.from({ length: 16 }, (_, ball) => [
      0.07 * (ball % 4),
      0.065 * (ball >> 2),
    ]).flat();
    this.balls = new Balls(createPack({ backend }), {
      dim: 2,
      position,
      radius: 0.028575,
      mass: 0.17,
      restitution: 0.95,
      rollingResistance: 0.01,
      bounds: { min: [-1.1, -0.55], max: [1.1, 0.55] },
    });
  }

  /** @param {number} tick */
  advanceTo(tick) {
    for (; this.tick < tick; this.tick++) {
      this.history[this.tick % HISTORY] = this.balls.snapshot();
      for (const shot of this.shots)
        if (shot.tick === this.tick) this.balls.velocity.set(shot.velocity, 2 * shot.ball);
      this.balls.step(1 / 60);
    }
  }

  /** @param {Shot} shot */
  receive(shot) {
    const now = this.tick;
    if (shot.tick <= now - HISTORY) throw new RangeError('This shot is too old to replay.');
    this.shots.push(shot);
    if (shot.tick >= now) return;
    this.balls.restore(this.history[shot.tick % HISTORY]);
    this.tick = shot.tick;
    this.advanceTo(now);
  }
}

// The player, on the JS back end, knows of both shots in time. The server hears of the second 20
// ticks late.
const player = new Table('js');
const server = new Table('wasm');
const first = { tick: 0, ball: 0, velocity: [3, 2] };
const second = { tick: 100, ball: 5, velocity: [-4, 1] };
player.receive(first);
player.receive(second);
player.advanceTo(300);

server.receive(first);
server.advanceTo(120);
server.receive(second);
server.advanceTo(300);

console.log(
  `Server and player agree to the bit: ${Buffer.from(server.balls.snapshot()).equals(player.balls.snapshot())}`,
);
