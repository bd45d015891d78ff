// The mesh queries with every output, as a list of one answer an item.
import { castRays, closestPoints, CollisionMesh } from 'carom';
import { itemOf } from '../../support/vectors.js';

export const meshObstacle = (pack, options, rest) => ({
  type: 'mesh',
  mesh: new CollisionMesh(pack, options),
  ...rest,
});

function answersOf(kernel, pack, args, count, widths) {
  const { dim } = args;
  const floats = Object.entries({ point: dim, normal: dim, ...widths });
  const out = Object.fromEntries(
    floats.map(([name, width]) => [name, new Float32Array(width * count)]),
  );
  const distance = new Float32Array(count);
  const [hit, triangle] = [new Int32Array(count), new Int32Array(count)];
  kernel(pack, { ...args, ...out, distance, hit, triangle });
  return Array.from(distance, (_, item) => ({
    distance: distance[item],
    hit: hit[item],
    triangle: triangle[item],
    ...Object.fromEntries(floats.map(([name, width]) => [name, itemOf(out[name], item, width)])),
  }));
}

export const hitsOf = (pack, args) =>
  answersOf(castRays, pack, args, args.origin.length / args.dim, { barycentric: args.dim - 1 });

export const nearestOf = (pack, args) =>
  answersOf(closestPoints, pack, args, args.position.length / args.dim);
