import type { SpringNetwork } from 'carom';
import * as THREE from 'three';

/** The times from 0 to 1 at which a·t² + b·t + c is 0, or NaN in place of one. */
function rootsOf(a: number, b: number, c: number): number[] {
  // This form keeps its digits when a is nearly 0.
  const q = -(b + (b < 0 ? -1 : 1) * Math.sqrt(b * b - 4 * a * c)) / 2;
  return [c / q, q / a].map((time) => (time >= 0 && time <= 1 ? time : NaN));
}

/** Whether the segment between two points passes over the origin, as each moves in a line. */
function passesOrigin(last: Float64Array, next: Float64Array, i: number, j: number): boolean {
  for (let axis = 0; axis < 2; axis++) {
    const [a, b] = [2 * i + axis, 2 * j + axis];
    if (Math.min(last[a], last[b], next[a], next[b]) > 0) return false;
    if (Math.max(last[a], last[b], next[a], next[b]) < 0) return false;
  }
  const [a, b] = [i, j].map((point) => new THREE.Vector2().fromArray(last, 2 * point));
  const moveA = new THREE.Vector2().fromArray(next, 2 * i).sub(a);
  const moveB = new THREE.Vector2().fromArray(next, 2 * j).sub(b);
  const inLine = rootsOf(moveA.cross(moveB), a.cross(moveB) + moveA.cross(b), a.cross(b));
  return inLine.some(
    (time) =>
      a.clone().addScaledVector(moveA, time).dot(b.clone().addScaledVector(moveB, time)) <= 0,
  );
}

/**
 * Cuts each spring that crosses the pointer on the screen, whichever of the two has moved. So a
 * stroke leaves an unbroken cut in cloth that is moving.
 */
export class Knife {
  cutCount = 0;
  /** Each particle's place on the screen, from the tip, when the knife last looked. */
  private last: Float64Array | undefined;

  constructor(
    private readonly cloth: SpringNetwork,
    private readonly springs: Uint32Array,
    private readonly camera: THREE.Camera,
  ) {}

  /**
   * Call it whenever the tip or the cloth has moved. `tip` is from −1 to 1 across the view, or
   * undefined while the knife is lifted. Says whether anything was cut.
   */
  follow(tip: THREE.Vector2 | undefined): boolean {
    const { cloth, springs, last, cutCount } = this;
    const next = (this.last = tip && this.placesFrom(tip));
    if (!last || !next) return false;
    for (let spring = 0; spring < springs.length / 2; spring++) {
      if (!passesOrigin(last, next, springs[2 * spring], springs[2 * spring + 1])) continue;
      if (cloth.isCut(spring)) continue;
      cloth.cut(spring);
      this.cutCount++;
    }
    return this.cutCount > cutCount;
  }

  private placesFrom(tip: THREE.Vector2): Float64Array {
    const { position } = this.cloth;
    const places = new Float64Array((2 * position.length) / 3);
    const point = new THREE.Vector3();
    for (let particle = 0; particle < position.length / 3; particle++) {
      point.fromArray(position, 3 * particle).project(this.camera);
      places[2 * particle] = point.x - tip.x;
      places[2 * particle + 1] = point.y - tip.y;
    }
    return places;
  }
}
