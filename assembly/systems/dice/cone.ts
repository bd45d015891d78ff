// The forces that the held corners can exert on the die, which make a cone.
import { cornerComponent, poseOf } from './pose';
import { CONSTRAINTS_AT, World } from './world';

/** In radii of the die: three edges that span less volume lie in a plane. */
const FLAT = 1e-9;

/** A force on the box's axes, and a torque about the die's centre. */
@unmanaged export class Wrench {
  x: f64;
  y: f64;
  torque: f64;

  @inline get next(): Wrench {
    return changetype<Wrench>(changetype<usize>(this) + offsetof<Wrench>());
  }
}

/** What `isInCone` asks about. The cone's edges follow it, in the place of the constraints. */
@inline export function neededWrench(world: World): Wrench {
  return changetype<Wrench>(changetype<usize>(world) + CONSTRAINTS_AT);
}

/** Each held corner gives two edges, with friction at its limit either way. Returns their end. */
export function gatherCone(world: World): Wrench {
  const pose = poseOf(world);
  let edge = neededWrench(world).next;
  for (let contacts = world.held; contacts != 0; contacts &= contacts - 1) {
    const wall = ctz(contacts) >> 2;
    const corner = ctz(contacts) & 3;
    const outwardX: f64 = wall == 0 ? 1 : wall == 2 ? -1 : 0;
    const outwardY: f64 = wall == 1 ? 1 : wall == 3 ? -1 : 0;
    for (let side = -1; side <= 1; side += 2) {
      const grip = side * world.friction;
      edge.x = -outwardX - grip * outwardY;
      edge.y = -outwardY + grip * outwardX;
      edge.torque =
        cornerComponent(pose, corner, wall + 1) + grip * cornerComponent(pose, corner, wall);
      edge = edge.next;
    }
  }
  return edge;
}

@inline function volumeOf(a: Wrench, b: Wrench, c: Wrench): f64 {
  return (
    a.x * (b.y * c.torque - b.torque * c.y) +
    a.y * (b.torque * c.x - b.x * c.torque) +
    a.torque * (b.x * c.y - b.y * c.x)
  );
}

function swap(a: Wrench, b: Wrench): void {
  const x = a.x;
  const y = a.y;
  const torque = a.torque;
  a.x = b.x;
  a.y = b.y;
  a.torque = b.torque;
  b.x = x;
  b.y = y;
  b.torque = torque;
}

/**
 * A wrench is in the cone if it is a sum of some three edges with no negative share. Those three
 * are moved to the front, since they are likely to serve the next wrench too.
 */
export function isInCone(world: World, end: Wrench): bool {
  const needed = neededWrench(world);
  const front = needed.next;
  for (let a = front; a != end; a = a.next) {
    for (let b = a.next; b != end; b = b.next) {
      for (let c = b.next; c != end; c = c.next) {
        const volume = volumeOf(a, b, c);
        const isSum =
          abs(volume) > FLAT * world.dieRadius &&
          volumeOf(needed, b, c) * volume >= 0 &&
          volumeOf(a, needed, c) * volume >= 0 &&
          volumeOf(a, b, needed) * volume >= 0;
        if (!isSum) continue;
        swap(front, a);
        swap(front.next, b);
        swap(front.next.next, c);
        return true;
      }
    }
  }
  return false;
}
