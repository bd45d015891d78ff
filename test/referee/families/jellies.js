import { boxMesh, gridMesh, meshSurface, SoftBody } from 'carom';
import { atMost, budgetOf, gainsNoEnergy, middles, pointsOf, settles, staysOut } from '../laws.js';
import { cross, dot, ground, list, minus, norm, plus, rotationOf, turn } from '../solids.js';
import { addSolid, CLEAR, stage } from '../stage.js';

/** A cube or a square, turned and thrown at random. `center` is in m. */
function cubeOf({ between }, { dim, vector }, size, side, center) {
  const mesh = (dim === 2 ? gridMesh : boxMesh)({
    shape: list(dim, () => side),
    min: vector(-size / 2, -size / 2, -size / 2),
    max: vector(size / 2, size / 2, size / 2),
  });
  const rotation = rotationOf(dim, between(0, 1.5), [between(-1, 1), 1, between(-1, 1)]);
  const points = pointsOf(mesh.position, dim).map((p) =>
    plus(vector(...center), turn(rotation, p)),
  );
  const thrown = vector(between(-2, 2), 0, between(-2, 2));
  return {
    points,
    velocities: points.map(() => thrown),
    elements: pointsOf(mesh.elements, dim + 1),
  };
}

/** In proportion to the volume of a triangle or a tetrahedron, with a sign. */
function signedVolume([first, ...others]) {
  const [a, b, c] = others.map((corner) => minus(corner, first));
  return c ? dot(a, cross(b, c)) : a[0] * b[1] - a[1] * b[0];
}

/** Whether an element holds a point. */
function holds(corners, point) {
  const whole = signedVolume(corners);
  return corners.every((_, corner) => signedVolume(corners.with(corner, point)) / whole > 0);
}

/** How deep the deepest vertex is in another cube: its least height under that one's faces. */
function overlapOf(x, cubes) {
  let deepest = 0;
  for (const { first, end, elements, faces } of cubes) {
    const own = x.slice(first, end);
    const low = own.reduce((a, b) => a.map((value, k) => Math.min(value, b[k])));
    const high = own.reduce((a, b) => a.map((value, k) => Math.max(value, b[k])));
    x.forEach((p, vertex) => {
      if ((vertex >= first && vertex < end) || p.some((v, k) => v < low[k] || v > high[k])) return;
      if (
        !elements.some((element) =>
          holds(
            element.map((i) => own[i]),
            p,
          ),
        )
      )
        return;
      const heights = faces.map((face) => {
        const [a, b, c] = face.map((i) => own[i]);
        const normal = c ? cross(minus(b, a), minus(c, a)) : [b[1] - a[1], a[0] - b[0]];
        const isNear = norm(minus(p, a)) < 2 * norm(minus(b, a));
        return isNear ? Math.abs(dot(minus(p, a), normal)) / norm(normal) : Infinity;
      });
      deepest = Math.max(deepest, Math.min(...heights));
    });
  }
  return deepest;
}

/** Cubes of one size, in one body. `youngs` is in Pa. */
function sceneOf(pack, { between }, set, cubes, size, youngs) {
  const { dim, unit } = set;
  const seconds = set.move ? 4 : 7;
  let count = 0;
  for (const cube of cubes) {
    const mesh = { dim, position: cube.points.flat(), elements: cube.elements.flat() };
    cube.faces = pointsOf(meshSurface(mesh), dim);
    cube.first = count;
    cube.end = count += cube.points.length;
  }
  const joined = (name) =>
    cubes.flatMap((cube) => cube[name].map((corners) => corners.map((i) => i + cube.first)));
  const [elements, faces] = [joined('elements'), joined('faces')];
  const system = new SoftBody(pack, {
    dim,
    position: cubes.flatMap(({ points }) => points.flat()),
    velocity: cubes.flatMap(({ velocities }) => velocities.flat()),
    elements: elements.flat(),
    youngsModulus: youngs * unit ** (2 - dim),
    poissonRatio: between(0.2, 0.45),
    density: 1000 / unit ** dim,
    damping: between(0, 1) < 0.5 ? 0.002 : 0,
    friction: between(0.3, 0.8),
    selfCollision: cubes.length > 1,
    gravity: set.gravity,
    obstacles: set.obstacles,
  });
  const points = () => pointsOf(system.position, dim);
  const volumes = (x) => elements.map((element) => signedVolume(element.map((i) => x[i])));
  const atRest = volumes(points());
  // A blow squeezes it for a moment, so its best over a quarter of a second or more counts.
  let leastLost = Infinity;
  function volumeLost(time) {
    if (time < seconds - 0.6) return 0;
    const kept = volumes(points()).reduce((sum, volume, e) => sum + volume / atRest[e], 0);
    leastLost = Math.min(leastLost, 1 - kept / elements.length);
    return time < seconds - 0.25 ? 0 : leastLost;
  }
  const inSizes = {
    depthOf: (distance) => -distance / (size * unit),
    measure: 'of its size',
    limit: 0.08,
    through: 0.5,
  };
  const laws = [
    staysOut(set, points, { what: 'vertex', ...inSizes }),
    staysOut(set, () => middles(points(), faces), { what: 'the middle of face', ...inSizes }),
    atMost('collapses', 'the share of its volume that is lost', volumeLost, 0.25),
  ];
  if (cubes.length > 1) {
    const overlap = () => overlapOf(points(), cubes) / (size * unit);
    laws.push(atMost('overlaps', 'the depth of a vertex in another cube, in sizes,', overlap, 0.1));
  }
  if (!set.move)
    laws.push(
      gainsNoEnergy(system, budgetOf(system, 1000 * size ** dim * cubes.length, set), 0.02),
      settles(system, set, seconds),
    );
  return { system, set, seconds, laws, about: `E = ${youngs}, ${elements.length} elements` };
}

function oneCube(pack, draw, set, youngs) {
  const { between, pick } = draw;
  const size = between(0.25, 0.5);
  const center = [between(-0.4, 0.4), CLEAR + between(0.45, 0.9), between(-0.3, 0.3)];
  return sceneOf(pack, draw, set, [cubeOf(draw, set, size, pick(3, 4, 5), center)], size, youngs);
}

const roomOf = (pack, draw) =>
  stage(pack, draw, draw.pick(2, 3), draw.pick('furnished', 'furnished', 'moving'));

export const jelly = (pack, draw) =>
  oneCube(pack, draw, roomOf(pack, draw), draw.pick(5e4, 1e5, 1e6));

/** Stiff enough for the implicit solver. */
export const rubber = (pack, draw) => oneCube(pack, draw, roomOf(pack, draw), draw.pick(1e8, 1e9));

/** The same law, asked only at every so many steps. The ground is slow to measure. */
function sparingly(law, steps) {
  let step = 0;
  return Object.assign((time) => step++ % steps === 0 && law(time), { atEnd: law.atEnd });
}

/** Over the creases of an open mesh. */
export function meadow(pack, draw) {
  const { between, pick } = draw;
  const set = stage(pack, draw, 3, 'bare');
  const side = pick(8, 16);
  const heights = list(side, () => list(side, () => set.unit * (0.3 + between(0, 2 / side))));
  addSolid(set, ground(pack, { half: 1.6 * set.unit, heights }));
  const scene = oneCube(pack, draw, set, pick(5e4, 1e6, 1e8));
  return { ...scene, laws: scene.laws.map((law) => sparingly(law, 8)) };
}

/** Several that fall on each other. */
export function jellies(pack, draw) {
  const { between, pick } = draw;
  const set = roomOf(pack, draw);
  const size = between(0.2, 0.28);
  const cubes = list(pick(2, 4, 6), (i) =>
    cubeOf(draw, set, size, pick(3, 4), [0.5 * (i % 2) - 0.25, CLEAR + 0.25 + 0.5 * (i >> 1), 0]),
  );
  return sceneOf(pack, draw, set, cubes, size, pick(5e4, 1e5, 1e6));
}
