import type { SpringNetwork } from 'carom';
import * as THREE from 'three';

/** Cuts the springs that the pointer's ray sweeps through. */
export class Knife {
  constructor(
    private readonly cloth: SpringNetwork,
    private readonly springs: Uint32Array,
  ) {}

  /** Both rays start at the camera. Returns how many springs were cut. */
  cut(from: THREE.Ray, to: THREE.Ray): number {
    const { cloth, springs } = this;
    const far = 100;
    const blade = [from, to].map((ray) => ray.at(far, new THREE.Vector3()));
    const along = new THREE.Ray();
    const end = new THREE.Vector3();
    const hit = new THREE.Vector3();
    let count = 0;
    for (let spring = 0; spring < springs.length / 2; spring++) {
      along.origin.fromArray(cloth.position, 3 * springs[2 * spring]);
      end.fromArray(cloth.position, 3 * springs[2 * spring + 1]);
      along.lookAt(end);
      if (!along.intersectTriangle(from.origin, blade[0], blade[1], false, hit)) continue;
      if (hit.distanceTo(along.origin) > end.distanceTo(along.origin) || cloth.isCut(spring))
        continue;
      cloth.cut(spring);
      count++;
    }
    return count;
  }
}
