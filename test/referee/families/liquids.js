import { CollisionMesh, Liquid, World } from 'carom';
import { atMost, gainsNoEnergy, pointsOf, staysOut } from '../laws.js';
import { list, minus, norm, plus, times } from '../solids.js';
import { CLEAR, stage } from '../stage.js';
import { depthIn, MAKERS } from '../things.js';

const DENSITY = 1000;

/** A lattice of `counts` round `center`. */
function block(counts, spacing, center) {
  const total = counts.reduce((product, count) => product * count);
  return list(total, (index) =>
    counts.map((count, axis) => {
      const before = counts.slice(0, axis).reduce((product, each) => product * each, 1);
      return center[axis] + spacing * ((Math.floor(index / before) % count) - (count - 1) / 2);
    }),
  );
}

function liquidOf(pack, { pick }, { dim, unit, gravity, obstacles }, spacing, points, velocity) {
  const density = DENSITY / unit ** dim;
  const system = new Liquid(pack, {
    dim,
    position: points.flat(),
    velocity: points.flatMap(() => velocity),
    spacing,
    density,
    viscosity: density * unit * unit * pick(0, 0, 0, 1e-3, 0.05),
    gravity,
    obstacles,
  });
  return { system, mass: points.length * density * spacing ** dim };
}

/** How many others lie within two spacings of a particle, over how many would at rest. */
function crowdingOf(points, spacing) {
  const reach = 2 * spacing;
  const usual = points[0].length === 2 ? 4 * Math.PI : (32 * Math.PI) / 3;
  const sampled = points.filter((_, index) => index % 8 === 0);
  const near = sampled.map(
    (point) =>
      points.filter(
        (other) => Math.abs(other[0] - point[0]) < reach && norm(minus(other, point)) < reach,
      ).length,
  );
  return near.reduce((sum, count) => sum + count) / sampled.length / usual;
}

function commonLaws(system, set, spacing, seconds) {
  const points = () => pointsOf(system.position, set.dim);
  const crowding = (time) => (time > seconds - 0.02 ? crowdingOf(points(), spacing) : 0);
  return [
    staysOut(set, points, {
      what: 'particle',
      depthOf: (distance) => -distance / spacing,
      measure: 'spacings',
      limit: 0,
      through: 0.5,
    }),
    atMost('collapses', 'its density, over that at rest,', crowding, 1.2),
  ];
}

/** A block of liquid is thrown among furniture, or into a container that moves. */
export function liquid(pack, draw) {
  const { between, pick } = draw;
  const set = stage(pack, draw, pick(2, 3), pick('furnished', 'furnished', 'moving'));
  const { dim, unit, vector } = set;
  const side = dim === 2 ? pick(12, 30) : pick(6, 10);
  const spacing = (unit * between(0.5, 0.9)) / side;
  const center = vector(between(-0.4, 0.4), CLEAR + 0.6, between(-0.3, 0.3));
  const speed = pick(0, 2, 8);
  const velocity = vector(speed * between(-1, 1), speed * between(-1, 0), speed * between(-1, 1));
  const points = block(
    list(dim, () => side),
    spacing,
    center,
  );
  const { system, mass } = liquidOf(pack, draw, set, spacing, points, velocity);
  const laws = commonLaws(system, set, spacing, 3);
  const { kinetic, potential } = system.energy();
  if (!set.move)
    laws.push(
      gainsNoEnergy(system, Math.max(kinetic + potential, mass * 9.81 * unit * unit), 0.03),
    );
  return { system, set, seconds: 3, laws, about: `${points.length} particles` };
}

/** A globe of triangles with no thickness, open at the top, or in 2D a ring. */
function shellOf(pack, dim, radius, rings, sectors) {
  const polar = (ring) => (Math.PI * 0.95 * ring) / rings;
  if (dim === 2) {
    const position = list(2 * rings + 1, (at) => [
      radius * Math.sin(polar(at - rings)),
      -radius * Math.cos(polar(at - rings)),
    ]);
    return new CollisionMesh(pack, {
      dim,
      position: position.flat(),
      segments: list(2 * rings, (at) => [at, at + 1]).flat(),
    });
  }
  const position = list((rings + 1) * sectors, (at) => {
    const [across, round] = [polar(Math.floor(at / sectors)), (2 * Math.PI * at) / sectors];
    return times(
      [Math.sin(across) * Math.cos(round), -Math.cos(across), Math.sin(across) * Math.sin(round)],
      radius,
    );
  });
  const triangles = list(rings * sectors, (at) => {
    const next = at - (at % sectors) + ((at + 1) % sectors);
    return [...(at < sectors ? [] : [at, next, at + sectors]), next, next + sectors, at + sectors];
  });
  return new CollisionMesh(pack, { dim, position: position.flat(), triangles: triangles.flat() });
}

/** A thin bowl with liquid in it is shaken. What leaves it must leave by its mouth. */
export function bowls(pack, draw) {
  const { between, pick } = draw;
  const room = stage(pack, draw, pick(2, 3), 'bare');
  const { dim, unit, vector } = room;
  const radius = unit * between(0.05, 0.6);
  const spacing = radius / (dim === 2 ? between(8, 20) : between(5, 7));
  const bowl = {
    type: 'mesh',
    mesh: shellOf(pack, dim, radius, pick(5, 12, 40), pick(7, 24)),
    center: vector(0, 0, 0),
  };
  const sway = times(
    vector(between(0, 1), between(0, 0.5), between(0, 1)),
    (pick(0.3, 2) * radius) / unit,
  );
  const rate = between(0.3, 1) * Math.sqrt((9.81 * unit) / radius);
  const move = (time) => (bowl.center = times(sway, 1 - Math.cos(rate * time)));
  const set = { ...room, obstacles: [bowl], move, about: room.about.replace(/, [^,]*$/, '') };
  const side = Math.floor((0.9 * radius) / spacing);
  const points = block(
    list(dim, () => side),
    spacing,
    vector(0, 0, 0),
  );
  const { system } = liquidOf(pack, draw, set, spacing, points, vector(0, 0, 0));
  const hasLeft = points.map(() => false);
  let before = points;
  function countLeaks() {
    const places = pointsOf(system.position, dim).map((point) => minus(point, bowl.center));
    const leaks = places.filter((place, index) => {
      if (hasLeft[index] || norm(place) <= radius) return false;
      hasLeft[index] = true;
      return Math.max(place[1], before[index][1]) < 0.8 * radius;
    });
    before = places;
    return leaks.length;
  }
  const laws = [atMost('passes through', 'the count of particles that leak', countLeaks, 0)];
  return { system, set, seconds: 20 / rate, laws, about: `${points.length} particles` };
}

/** Balls, a jelly or a rope falls into a pool. */
export function pools(pack, draw) {
  const { between, pick } = draw;
  const room = stage(pack, draw, pick(2, 2, 3), 'bare');
  const { dim, unit, vector, gravity, obstacles } = room;
  const set = { ...room, surroundings: { gravity, obstacles } };
  const counts = dim === 2 ? [50, 12] : [16, 5, 16];
  const spacing = (3 * unit) / counts[0];
  const depth = counts[1] * spacing;
  const points = block(counts, spacing, plus(vector(0, 0, 0), [0, depth / 2, 0].slice(0, dim)));
  const { system: water } = liquidOf(pack, draw, set, spacing, points, vector(0, 0, 0));
  const size = between(0.5, 0.9);
  const mass = pick(50, 400, 2000) * (0.6 * size) ** dim;
  const thing = MAKERS[pick('balls', 'jelly', 'rope')](pack, draw, {
    set,
    center: vector(between(-0.5, 0.5), 1.2 + size / 2 + between(0, 0.5), between(-0.5, 0.5)),
    size: size * unit,
    mass,
    velocity: vector(0, 0, 0),
    speed: 4 * unit,
  });
  const system = new World(pack, { systems: pick([water, thing.system], [thing.system, water]) });
  const sunk = () =>
    thing.name === 'a rope' ? 0 : depthIn(thing, { system: water, radius: 0 }, dim) / spacing;
  const laws = [
    ...commonLaws(water, set, spacing, 1.5),
    atMost('sinks', 'the deepest particle in it, in spacings,', sunk, 0.5),
    gainsNoEnergy(system, system.energy().potential, 0.03),
  ];
  return { system, set, seconds: 1.5, laws, about: `${thing.name} of ${mass.toPrecision(2)} kg` };
}
