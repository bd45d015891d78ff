// Pushes the surface points of each jelly out of the faces of the others, with friction.

/** @import { Search } from './plain-jellies-search.js' */
/** @import { Vertices } from './plain-jellies.js' */

/** In barycentric coordinates: faces overlap this much, so that no point slips between two. */
const SLACK = 0.05;
/** m/s. An old overlap is undone no faster, or it would throw the jellies apart. */
const MOST_PARTING_SPEED = 0.5;

/**
 * Returns a function that makes one pass over the first `used` entries of the candidates.
 * @param {Search} search
 * @param {Vertices} vertices
 * @param {number} friction
 * @param {number} dt
 * @returns {(used: number) => void}
 */
export function contactSolver({ ends, corners, candidates }, { x, old, w }, friction, dt) {
  // The contact that was last found. One record serves them all, so that nothing is allocated.
  const contact = { face: 0, gap: 0, nx: 0, ny: 0, nz: 0, shareB: 0, shareC: 0 };

  /**
   * Of the candidate faces that the middle of p and q is over, finds the one that it is least far
   * behind. It touches nothing if it is in front of any, or over none.
   * @type {(p: number, q: number, start: number, end: number) => boolean}
   */
  function findContact(p, q, start, end) {
    const pointX = (x[p] + x[q]) / 2;
    const pointY = (x[p + 1] + x[q + 1]) / 2;
    const pointZ = (x[p + 2] + x[q + 2]) / 2;
    let widestGap = -Infinity;
    for (let entry = start; entry < end; entry++) {
      const face = candidates[entry];
      const a = corners[3 * face];
      const b = corners[3 * face + 1];
      const c = corners[3 * face + 2];

      // From corner a to the point, and to the other corners.
      const rx = pointX - x[a];
      const ry = pointY - x[a + 1];
      const rz = pointZ - x[a + 2];
      const bx = x[b] - x[a];
      const by = x[b + 1] - x[a + 1];
      const bz = x[b + 2] - x[a + 2];
      const cx = x[c] - x[a];
      const cy = x[c + 1] - x[a + 1];
      const cz = x[c + 2] - x[a + 2];

      // With the normal n = b × c, the barycentric coordinates come from n × r.
      const nx = by * cz - bz * cy;
      const ny = bz * cx - bx * cz;
      const nz = bx * cy - by * cx;
      const inverseSquared = 1 / (nx * nx + ny * ny + nz * nz);
      const crossX = ny * rz - nz * ry;
      const crossY = nz * rx - nx * rz;
      const crossZ = nx * ry - ny * rx;
      const shareB = (crossX * cx + crossY * cy + crossZ * cz) * inverseSquared;
      const shareC = -(crossX * bx + crossY * by + crossZ * bz) * inverseSquared;
      if (!(shareB > -SLACK && shareC > -SLACK && shareB + shareC < 1 + SLACK)) continue;

      const inverseLength = Math.sqrt(inverseSquared);
      const gap = (rx * nx + ry * ny + rz * nz) * inverseLength;
      if (gap >= 0) return false;
      if (gap <= widestGap) continue;
      widestGap = gap;
      contact.face = face;
      contact.gap = gap;
      contact.nx = nx * inverseLength;
      contact.ny = ny * inverseLength;
      contact.nz = nz * inverseLength;
      contact.shareB = shareB;
      contact.shareC = shareC;
    }
    return widestGap > -Infinity;
  }

  /** @type {(p: number, q: number) => void} */
  function resolveContact(p, q) {
    const { face, gap, nx, ny, nz, shareB, shareC } = contact;
    const shareA = 1 - shareB - shareC;
    const a = corners[3 * face];
    const b = corners[3 * face + 1];
    const c = corners[3 * face + 2];

    /** @type {(axis: number) => number} The point's move in this substep, less the face's. */
    const relativeMove = (axis) =>
      (x[p + axis] - old[p + axis] + x[q + axis] - old[q + axis]) / 2 -
      shareA * (x[a + axis] - old[a + axis]) -
      shareB * (x[b + axis] - old[b + axis]) -
      shareC * (x[c + axis] - old[c + axis]);
    const moveX = relativeMove(0);
    const moveY = relativeMove(1);
    const moveZ = relativeMove(2);
    const parting = moveX * nx + moveY * ny + moveZ * nz;
    const push = Math.min(-gap, Math.max(0, MOST_PARTING_SPEED * dt - parting));

    // Friction takes back the slip, up to friction * push.
    const slipX = moveX - parting * nx;
    const slipY = moveY - parting * ny;
    const slipZ = moveZ - parting * nz;
    const slip = Math.sqrt(slipX * slipX + slipY * slipY + slipZ * slipZ) + 1e-30;
    const hold = Math.min(1, (friction * push) / slip);

    const pointWeight = p === q ? w[p] : (w[p] + w[q]) / 4;
    const effectiveMass =
      1 / (pointWeight + shareA * shareA * w[a] + shareB * shareB * w[b] + shareC * shareC * w[c]);
    for (let axis = 0; axis < 3; axis++) {
      const normal = axis === 0 ? nx : axis === 1 ? ny : nz;
      const slipped = axis === 0 ? slipX : axis === 1 ? slipY : slipZ;
      const impulse = effectiveMass * (push * normal - hold * slipped);
      x[p + axis] += (w[p] * impulse) / 2;
      x[q + axis] += (w[q] * impulse) / 2;
      x[a + axis] -= shareA * w[a] * impulse;
      x[b + axis] -= shareB * w[b] * impulse;
      x[c + axis] -= shareC * w[c] * impulse;
    }
  }

  return (used) => {
    for (let run = 0; run < used;) {
      const point = candidates[run];
      const start = run + 2;
      const end = start + candidates[run + 1];
      const p = ends[2 * point];
      const q = ends[2 * point + 1];
      if (findContact(p, q, start, end)) resolveContact(p, q);
      run = end;
    }
  };
}
