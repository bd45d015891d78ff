// Obstacles are given by where they are, so their velocities come from where they were.
import { Network, ObstacleRecord, ObstacleTable, Address } from '../../build/generated/bindings.js';
import type { Layout } from './layout.js';

/**
 * An obstacle that would have to go faster, in m/s, has been put in a new place and has not
 * travelled there.
 */
const FASTEST = 50;

export class ObstacleMotion {
  /** Four floats for each obstacle of the last step: x, y, z and its shape. */
  places = new Float32Array(0);
  private velocities: Float32Array;

  constructor(
    private readonly layout: Layout,
    count: number,
  ) {
    this.velocities = layout.storage.f32(4 * count);
  }

  /**
   * Reads the pack's table of obstacles. When their number changes, none is known to be the same as
   * before.
   */
  follow(count: number, dt: number): void {
    const { layout, velocities: old } = this;
    const { floats, words } = layout.storage.core;
    const isSameList = this.places.length === 4 * count;
    if (4 * count > old.length) {
      this.velocities = layout.storage.f32(8 * count);
      layout.storage.release(old);
    }
    if (!isSameList) this.places = new Float32Array(4 * count);
    const { places, velocities } = this;
    for (let index = 0, at = 0; index < count; index++, at += 4) {
      const record = Address.obstacles + index * ObstacleTable.stride;
      const shape = words[(record + ObstacleRecord.shape) >> 2];
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const place = floats[((record + ObstacleRecord.x) >> 2) + axis];
        const velocity = (place - places[at + axis]) / dt;
        squared += velocity * velocity;
        velocities[at + axis] = velocity;
        places[at + axis] = place;
      }
      velocities[at + 3] = Math.sqrt(squared);
      if (!isSameList || shape !== places[at + 3] || squared > FASTEST * FASTEST)
        velocities.fill(0, at, at + 4);
      places[at + 3] = shape;
    }
    layout.setWord(Network.obstacleCount, count);
    layout.setWord(Network.obstacleVelocities, velocities.byteOffset);
  }
}
