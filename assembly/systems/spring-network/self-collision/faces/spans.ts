// The geometry of four pairs at a time. A pair is taken from its first vertex, which leaves large
// coordinates out.
import { maximum, minimum } from '../../../../core/lanes/lanes';
import { Quad, quadOf } from '../../../../core/lanes/quads';
import { Triple, TRIPLE_BYTES } from '../../../../core/lanes/triples';
import {
  closestOnFourSegments,
  closestOnFourTriangles,
} from '../../../../geometry/primitives/closest-four';
import { rowAt } from '../records';
import { SurfacePair } from './records';

export const SPANS_BYTES = 3 * TRIPLE_BYTES;

const OFFSET = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const FIRST_SIDE = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));
const SECOND_SIDE = changetype<Triple>(memory.data(TRIPLE_BYTES, 16));

/** From each pair's vertex a to its other three. */
@unmanaged export class Spans {
  @inline get toB(): Triple {
    return changetype<Triple>(this);
  }

  @inline get toC(): Triple {
    return changetype<Triple>(changetype<usize>(this) + TRIPLE_BYTES);
  }

  @inline get toD(): Triple {
    return changetype<Triple>(changetype<usize>(this) + 2 * TRIPLE_BYTES);
  }

  /** `rows` has one for each vertex. */
  gather(rows: usize, p: SurfacePair, q: SurfacePair, r: SurfacePair, s: SurfacePair): void {
    const ofP = rowAt(rows, p.a);
    const ofQ = rowAt(rows, q.a);
    const ofR = rowAt(rows, r.a);
    const ofS = rowAt(rows, s.a);
    this.toB.setRows(
      rowAt(rows, p.b) - ofP,
      rowAt(rows, q.b) - ofQ,
      rowAt(rows, r.b) - ofR,
      rowAt(rows, s.b) - ofS,
    );
    this.toC.setRows(
      rowAt(rows, p.c) - ofP,
      rowAt(rows, q.c) - ofQ,
      rowAt(rows, r.c) - ofR,
      rowAt(rows, s.c) - ofS,
    );
    this.toD.setRows(
      rowAt(rows, p.d) - ofP,
      rowAt(rows, q.d) - ofQ,
      rowAt(rows, r.d) - ofR,
      rowAt(rows, s.d) - ofS,
    );
  }

  /** p + q·scale. */
  @inline setSum(p: Spans, q: Spans, scale: Quad): void {
    this.toB.setSum(p.toB, q.toB, scale);
    this.toC.setSum(p.toC, q.toC, scale);
    this.toD.setSum(p.toD, q.toD, scale);
  }

  /**
   * Sets the weights of b, c and d in the vector from the second part's nearest point to the
   * first's. That of a makes the sum 0.
   */
  findNearest(areEdges: bool, weights: Triple): void {
    if (areEdges) {
      SECOND_SIDE.setDifference(this.toD, this.toC);
      closestOnFourSegments(this.toB, SECOND_SIDE, this.toC, weights);
      weights.set(weights.x, weights.y - quadOf(1), -weights.y);
      return;
    }
    OFFSET.setScaled(this.toB, quadOf(-1));
    FIRST_SIDE.setDifference(this.toC, this.toB);
    SECOND_SIDE.setDifference(this.toD, this.toB);
    closestOnFourTriangles(OFFSET, FIRST_SIDE, SECOND_SIDE, weights);
    weights.setScaled(weights, quadOf(-1));
  }

  @inline weigh(weights: Triple, sum: Triple): void {
    sum.set(
      weights.x * this.toB.x + weights.y * this.toC.x + weights.z * this.toD.x,
      weights.x * this.toB.y + weights.y * this.toC.y + weights.z * this.toD.y,
      weights.x * this.toB.z + weights.y * this.toC.z + weights.z * this.toD.z,
    );
  }

  /** How far apart the two parts are along a direction, which their distance is at least. */
  @inline gapsAlong(areEdges: bool, direction: Triple): Quad {
    const second = this.toB.dot(direction);
    const highest = maximum<Quad>(this.toC.dot(direction), this.toD.dot(direction));
    return areEdges ? minimum<Quad>(quadOf(0), second) - highest : -maximum<Quad>(second, highest);
  }
}
