import { boxMesh, gridMesh, meshSurface, SoftBody } from 'carom';
import { atMost, budgetOf, gainsNoEnergy, middles, pointsOf, settles, staysOut } from '../laws.js';
import { cross, dot, list, minus, plus, rotationOf, turn } from '../solids.js';
import { CLEAR, stage } from '../stage.js';

export function jelly(pack, draw) {
  const { between, pick } = draw;
  const set = stage(pack, draw, pick(2, 3), pick('furnished', 'furnished', 'moving'));
  const { dim, unit, vector } = set;
  const size = between(0.25, 0.5);
  const side = pick(3, 4, 5);
  const youngs = pick(5e4, 1e5, 1e6);
  const seconds = set.move ? 4 : 7;
  const mesh = (dim === 2 ? gridMesh : boxMesh)({
    shape: list(dim, () => side),
    min: vector(-size / 2, -size / 2, -size / 2),
    max: vector(size / 2, size / 2, size / 2),
  });
  const rotation = rotationOf(dim, between(0, 1.5), [between(-1, 1), 1, between(-1, 1)]);
  const center = vector(between(-0.4, 0.4), CLEAR + between(0.45, 0.9), between(-0.3, 0.3));
  const position = pointsOf(mesh.position, dim).flatMap((p) => plus(center, turn(rotation, p)));
  const thrown = vector(between(-2, 2), 0, between(-2, 2));
  const system = new SoftBody(pack, {
    ...mesh,
    position,
    velocity: list(side ** dim, () => thrown).flat(),
    material: 'calibrated',
    youngsModulus: youngs * unit ** (2 - dim),
    poissonRatio: between(0.2, 0.45),
    density: 1000 / unit ** dim,
    damping: 0.002,
    friction: between(0.3, 0.8),
    surfaceContact: true,
    gravity: set.gravity,
    obstacles: set.obstacles,
  });
  const points = () => pointsOf(system.position, dim);
  const faces = pointsOf(meshSurface(mesh), dim);
  const elements = pointsOf(mesh.elements, dim + 1);
  const signed = (x) =>
    elements.map(([first, ...others]) => {
      const [a, b, c] = others.map((i) => minus(x[i], x[first]));
      return c ? dot(a, cross(b, c)) : a[0] * b[1] - a[1] * b[0];
    });
  const atRest = signed(points());
  const volumeLost = () =>
    1 - signed(points()).reduce((sum, volume, e) => sum + volume / atRest[e], 0) / elements.length;
  const inSizes = {
    depthOf: (distance) => -distance / (size * unit),
    measure: 'of its size',
    limit: 0.08,
    through: 0.5,
  };
  const laws = [
    staysOut(set, points, { what: 'vertex', ...inSizes }),
    staysOut(set, () => middles(points(), faces), { what: 'the middle of face', ...inSizes }),
    atMost(
      'collapses',
      'the share of its volume that is lost',
      (time) => (time > seconds - 0.1 ? volumeLost() : 0),
      0.25,
    ),
  ];
  if (!set.move)
    laws.push(
      gainsNoEnergy(system, budgetOf(system, 1000 * size ** dim, set), 0.02),
      settles(system, set, seconds),
    );
  return { system, set, seconds, laws, about: `E = ${youngs}, ${elements.length} elements` };
}
