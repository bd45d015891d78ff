// A particle's bulge is the square of how far from it a point of its edges or faces may be, while
// no other corner is nearer. It tells how near an obstacle may come before those must be looked at.
import { canPierce } from '../../../collision/obstacles/faces';
import { obstacleCount } from '../../../collision/obstacles/table';
import { greater, maximum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat } from '../../../core/lanes/lists';
import { Quad, quadOf, whereLess } from '../../../core/lanes/quads';
import { Row, square } from '../../../core/lanes/rows';
import { squaresOf } from '../../../core/lanes/transpose';
import { Network, NetworkPart } from '../records';

/** Room in a bulge for springs to stretch by a twentieth within the step. */
const STRETCHING: f32 = 1.1;

function canAnyPierce(): bool {
  for (let index = 0; index < obstacleCount(); index++) if (canPierce(index)) return true;
  return false;
}

@inline function raiseBulge(network: Network, slot: i32, bulge: f32): void {
  setFloat(network.bulges, slot, greater(floatAt(network.bulges, slot), bulge));
}

@inline function raiseCorners(network: Network, triangle: i32, bulge: f32): void {
  raiseBulge(network, network.cornerOf(triangle, 0), bulge);
  raiseBulge(network, network.cornerOf(triangle, 1), bulge);
  raiseBulge(network, network.cornerOf(triangle, 2), bulge);
}

/** Of the least circles round four triangles, from the squares of their sides. */
@inline function squaredRadiiOf(p: Quad, q: Quad, r: Quad): Quad {
  const longest = maximum<Quad>(p, maximum<Quad>(q, r));
  const sum = p + q + r;
  // The circumcircle, by Heron's formula, in shares of the sum so that no product overflows.
  const x = p / sum;
  const y = q / sum;
  const z = r / sum;
  const acute = (sum * x * y * z) / (quadOf(4) * (x * y + y * z + z * x) - quadOf(1));
  return whereLess(longest + longest, sum, acute, longest * quadOf(0.25));
}

@inline function sideOf(network: Network, triangle: i32, from: i32, to: i32): Row {
  const start = network.particleAt(network.cornerOf(triangle, from)).start;
  return network.particleAt(network.cornerOf(triangle, to)).start - start;
}

/** Of the triangles from `first` on. A lane that would be past `last` has that again. */
@inline function squaredSidesOf(
  network: Network,
  first: i32,
  last: i32,
  from: i32,
  to: i32,
): Quad {
  return squaresOf(
    sideOf(network, first, from, to),
    sideOf(network, min(first + 1, last), from, to),
    sideOf(network, min(first + 2, last), from, to),
    sideOf(network, min(first + 3, last), from, to),
  );
}

/**
 * No point of an edge or a triangle is farther from every corner than the least circle's radius.
 */
export function measureBulges(part: NetworkPart): void {
  const network = part.network;
  memory.fill(
    network.bulges + ((<usize>part.firstSlot) << 2),
    0,
    (<usize>(part.endSlot - part.firstSlot)) << 2,
  );
  part.hasEdges = network.edgeStarts != 0 && canAnyPierce();
  if (!part.hasEdges) return;
  for (let first = part.firstTriangle, last = part.endTriangle - 1; first <= last; first += 4) {
    const p = squaredSidesOf(network, first, last, 0, 1);
    const q = squaredSidesOf(network, first, last, 1, 2);
    const r = squaredSidesOf(network, first, last, 2, 0);
    const bulges = quadOf(STRETCHING) * squaredRadiiOf(p, q, r);
    raiseCorners(network, first, bulges.x);
    raiseCorners(network, min(first + 1, last), bulges.y);
    raiseCorners(network, min(first + 2, last), bulges.z);
    raiseCorners(network, min(first + 3, last), bulges.w);
  }
  for (let link = part.firstLink; link < part.endLink; link++) {
    const first = indexAt(network.linkSlots, 2 * link);
    const second = indexAt(network.linkSlots, 2 * link + 1);
    const span = network.particleAt(second).start - network.particleAt(first).start;
    const bulge = square(span) * (STRETCHING / 4);
    raiseBulge(network, first, bulge);
    raiseBulge(network, second, bulge);
  }
}
