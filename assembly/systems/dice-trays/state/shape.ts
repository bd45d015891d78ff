// A convex shape at size 1, about its centre of mass. Dice of one shape share it.
import { splat } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { readAcross, Row } from '../../../core/lanes/rows';
import { Matrix, matrixAt } from '../../../geometry/rotations/matrices';

/**
 * One vector each of four items, as four x, four y and four z. A table of such groups is padded
 * with copies of its last item. A pointer to it may start at any lane.
 */
@unmanaged export class Vectors {
  @inline get x(): Wide {
    return load<Wide>(changetype<usize>(this));
  }

  @inline get y(): Wide {
    return load<Wide>(changetype<usize>(this), 16);
  }

  @inline get z(): Wide {
    return load<Wide>(changetype<usize>(this), 32);
  }

  /** That of the first lane. */
  @inline get row(): Row {
    return readAcross(changetype<usize>(this), 16);
  }

  /** The dot product of each with one vector. */
  @inline along(vector: Row): Wide {
    return (
      this.x * splat<Wide>(vector.x) +
      this.y * splat<Wide>(vector.y) +
      this.z * splat<Wide>(vector.z)
    );
  }
}

const VECTORS_BYTES: usize = 48;

/** Where an item starts in a table whose groups of four take `groupBytes`. */
@inline function placeOf(index: i32, groupBytes: usize): usize {
  return <usize>(index >> 2) * groupBytes + ((<usize>(index & 3)) << 2);
}

@unmanaged export class Faces {
  @inline get normal(): Vectors {
    return changetype<Vectors>(this);
  }

  /** From the centre. */
  @inline distance<T>(): T {
    return load<T>(changetype<usize>(this), VECTORS_BYTES);
  }
}

/** Seen from outside, an edge has one face on its left and one on its right. */
@unmanaged export class Edges {
  @inline get start(): Vectors {
    return changetype<Vectors>(this);
  }

  /** From its start to its end. */
  @inline get span(): Vectors {
    return changetype<Vectors>(changetype<usize>(this) + VECTORS_BYTES);
  }

  @inline get leftNormal(): Vectors {
    return changetype<Vectors>(changetype<usize>(this) + 2 * VECTORS_BYTES);
  }

  @inline get rightNormal(): Vectors {
    return changetype<Vectors>(changetype<usize>(this) + 3 * VECTORS_BYTES);
  }
}

@unmanaged export class DieShape {
  /** The inverse of the inertia tensor is `inverseInertia` · (1 + `deviation`), at a mass of 1. */
  deviationX: Row;
  deviationY: Row;
  deviationZ: Row;
  /** The middle one of the three principal values. */
  inverseInertia: f32;
  /** To the farthest corner. */
  radius: f32;
  /** Tolerances are shares of this: the radius, or less for a thin shape. */
  gauge: f32;
  cornerCount: i32;
  faceCount: i32;
  edgeCount: i32;
  cornerTable: usize;
  faceTable: usize;
  edgeTable: usize;
  /** The corners of each face, counter-clockwise, and where each face's begin. */
  loops: usize;
  loopStarts: usize;
  /** Whether `deviation` is 0, as for the Platonic solids. */
  isIsotropic: bool;

  @inline get deviation(): Matrix {
    return matrixAt(this, offsetof<DieShape>('deviationX'));
  }

  @inline corners(first: i32): Vectors {
    return changetype<Vectors>(this.cornerTable + placeOf(first, VECTORS_BYTES));
  }

  @inline faces(first: i32): Faces {
    return changetype<Faces>(this.faceTable + placeOf(first, VECTORS_BYTES + 16));
  }

  @inline edges(first: i32): Edges {
    return changetype<Edges>(this.edgeTable + placeOf(first, 4 * VECTORS_BYTES));
  }

  @inline loopStart(face: i32): i32 {
    return indexAt(this.loopStarts, face);
  }

  @inline loopCorner(entry: i32): Row {
    return this.corners(indexAt(this.loops, entry)).row;
  }
}
