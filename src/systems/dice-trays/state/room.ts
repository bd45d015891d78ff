// Places at which dice are free to turn: where their bounding spheres touch nothing.
import { DieRecord } from '../../../../build/generated/bindings.js';
import { inverseOf, rotate, rotationAt } from '../../../geometry/rotations/quaternions.js';
import {
  dot,
  lengthOf,
  minus,
  vectorAt,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import type { Layout } from './layout.js';

/** A free place is looked for at no more than this many points along each axis. */
const MOST_PLACES = 32;

/**
 * Packs spheres into a box from its corner at the origin, the largest first: in rows along z, those
 * in layers along y, and those in slabs along x. Returns their centres, or undefined if they do not
 * fit.
 */
export function packSpheres(radii: readonly number[], room: Vector): Vector[] | undefined {
  const centres: Vector[] = [];
  const corner = [0, 0, 0];
  let slabDepth = 0;
  let rowHeight = 0;
  for (const index of [...radii.keys()].sort((a, b) => radii[b] - radii[a] || a - b)) {
    const radius = radii[index];
    if (corner[2] + 2 * radius > room[2]) {
      corner[1] += rowHeight;
      corner[2] = rowHeight = 0;
    }
    if (corner[1] + 2 * radius > room[1]) {
      corner[0] += slabDepth;
      corner[1] = corner[2] = rowHeight = slabDepth = 0;
    }
    if (corner.some((start, axis) => start + 2 * radius > room[axis])) return undefined;
    centres[index] = [corner[0] + radius, corner[1] + radius, corner[2] + radius];
    corner[2] += 2 * radius;
    rowHeight = Math.max(rowHeight, 2 * radius);
    slabDepth = Math.max(slabDepth, 2 * radius);
  }
  return centres;
}

/** A tray's inside, as a box with one corner at the origin. */
export interface Room {
  readonly size: Vector;
  /** Takes a point of the room to its offset from the tray's centre, on the world's axes. */
  offsetOf(point: Vector): Vector;
}

/**
 * A test of whether a sphere is clear of a body: one of the body's faces has all of it in front.
 */
function clearOf(layout: Layout, body: number): (offset: Vector, radius: number) => boolean {
  const { live, dice, shapes, trayOf } = layout;
  const centre = minus(vectorAt(live.position, body), vectorAt(live.trayPosition, trayOf[body]));
  const back = inverseOf(rotationAt(live.rotation, body));
  const size = dice.float(body, DieRecord.size);
  return (offset, radius) => {
    const place = rotate(back, minus(offset, centre));
    return shapes[body].faces.some(
      ({ normal, distance }) => dot(normal, place) - distance * size >= radius,
    );
  };
}

/** The places for a sphere in a room, layer by layer along y. */
function* placesIn(size: Vector, radius: number): Generator<Vector> {
  const [xs, ys, zs] = size.map((length) => {
    const play = length - 2 * radius;
    const gaps = Math.max(1, Math.min(MOST_PLACES - 1, Math.ceil((2 * play) / radius)));
    return Array.from({ length: gaps + 1 }, (_, place) => radius + (play * place) / gaps);
  });
  for (const y of ys) for (const x of xs) for (const z of zs) yield [x, y, z];
}

/**
 * Gives each sphere that touches one of the `bodies` the first place that is free. Returns all the
 * centres, or undefined if there is no room.
 */
export function avoiding(
  layout: Layout,
  bodies: readonly number[],
  room: Room,
  radii: readonly number[],
  wanted: readonly Vector[],
): Vector[] | undefined {
  const tests = bodies.map((body) => clearOf(layout, body));
  const isClear = (centre: Vector, radius: number): boolean =>
    tests.every((test) => test(room.offsetOf(centre), radius));
  const centres = wanted.map((centre, index) =>
    isClear(centre, radii[index]) ? centre : undefined,
  );
  const freePlaceFor = (radius: number): Vector | undefined => {
    for (const place of placesIn(room.size, radius)) {
      const isTaken = centres.some(
        (other, index) => other && lengthOf(minus(other, place)) < radius + radii[index],
      );
      if (!isTaken && isClear(place, radius)) return place;
    }
    return undefined;
  };
  for (const [index, radius] of radii.entries()) {
    if (!(centres[index] ??= freePlaceFor(radius))) return undefined;
  }
  return centres as Vector[];
}
