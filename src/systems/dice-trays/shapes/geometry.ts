// A die's mesh and the layout of its texture, for drawing.
import { Keys } from '../../../core/arguments/values.js';
import {
  bestOf,
  cross,
  dot,
  lengthOf,
  meanOf,
  minus,
  times,
  unit,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import type { DieGeometry, DieGeometryOptions, DieLabel } from '../types.js';
import { edgesOf } from './hull.js';
import { Shapes, type Face, type Polyhedron } from './polyhedron.js';

const CALL = 'dieGeometry';
const KEYS = new Keys(['shape', 'size']);
/** The share of its cell that the largest face may take, which leaves a border for filtering. */
const FILL = 0.94;

/** A face's corners in its own plane, about their mean, with y towards the head of its number. */
function outlineOf({ corners }: Polyhedron, { loop, normal }: Face): Vector[] {
  const middle = meanOf(loop.map((index) => corners[index]));
  const spokes = loop.map((index) => minus(corners[index], middle));
  const lengths = spokes.map(lengthOf);
  const farthest = lengths.findIndex((length) => length > 0.999 * Math.max(...lengths));
  // A rectangle stands on a side; any other face points at its farthest corner.
  const isRectangle = loop.length === 4 && Math.min(...lengths) > 0.999 * lengths[farthest];
  const up = unit(isRectangle ? minus(spokes[1], spokes[0]) : spokes[farthest]);
  const right = cross(up, normal);
  return spokes.map((spoke) => [dot(spoke, right), dot(spoke, up), 0]);
}

/** From the middle of an outline to its nearest side. */
function inradiusOf(outline: readonly Vector[]): number {
  const sides = edgesOf(outline.map((_, place) => place));
  return Math.min(
    ...sides.map(([from, to]) =>
      lengthOf(cross(outline[from], unit(minus(outline[to], outline[from])))),
    ),
  );
}

/** `outline` is in the texture's scale, about the cell's middle (u, v). */
function labelsOf(
  shape: Polyhedron,
  face: number,
  outline: Vector[],
  u: number,
  v: number,
): DieLabel[] {
  const inradius = inradiusOf(outline);
  if (shape.faces.length > 4)
    return [{ number: face + 1, center: [u, v], up: [0, 1], height: 1.2 * inradius }];
  // A tetrahedron has each number three times, around the corner that is then on top.
  return outline.map((spoke, place) => {
    const corner = shape.faces[face].loop[place];
    const opposite = bestOf(shape.faces, ({ loop }) => (loop.includes(corner) ? 0 : 1));
    const [x, y] = unit(spoke);
    return {
      number: opposite + 1,
      center: [u + 0.45 * spoke[0], v + 0.45 * spoke[1]],
      up: [x, y],
      height: 0.8 * inradius,
    };
  });
}

/**
 * The mesh of a die as {@link DiceTrays} simulates it, with its numbers and a layout for a texture.
 * @public
 */
export function dieGeometry(options: DieGeometryOptions): DieGeometry {
  KEYS.check(CALL, 'options', options);
  const shapes = new Shapes(CALL);
  const shape = shapes.of(options);
  const size = shapes.sizeOf(options);
  const columns = Math.ceil(Math.sqrt(shape.faces.length));
  const outlines = shape.faces.map((face) => outlineOf(shape, face));
  const scale = FILL / (2 * columns * Math.max(...outlines.flat(2).map(Math.abs)));
  const position: number[] = [];
  const normal: number[] = [];
  const uv: number[] = [];
  const triangles: number[] = [];
  const numbers: number[] = [];
  const labels: DieLabel[] = [];
  shape.faces.forEach((face, index) => {
    const outline = outlines[index].map((corner) => times(corner, scale));
    const u = ((index % columns) + 0.5) / columns;
    const v = 1 - (Math.floor(index / columns) + 0.5) / columns;
    const first = position.length / 3;
    face.loop.forEach((corner, place) => {
      position.push(...times(shape.corners[corner], size));
      normal.push(...face.normal);
      uv.push(u + outline[place][0], v + outline[place][1]);
      if (place < 2) return;
      triangles.push(first, first + place - 1, first + place);
      numbers.push(index + 1);
    });
    labels.push(...labelsOf(shape, index, outline, u, v));
  });
  return {
    position: new Float32Array(position),
    normal: new Float32Array(normal),
    uv: new Float32Array(uv),
    triangles: new Uint32Array(triangles),
    face: new Uint32Array(numbers),
    faceCount: shape.faces.length,
    up: new Float32Array(shape.readings.flat()),
    labels,
  };
}
