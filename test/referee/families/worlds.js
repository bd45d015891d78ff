import { World } from 'carom';
import { atMost, gainsNoEnergy } from '../laws.js';
import { list, minus, norm, times } from '../solids.js';
import { CLEAR, stage } from '../stage.js';
import {
  depthIn,
  distanceToFace,
  facesAbove,
  facesOf,
  MAKERS,
  momentaOf,
  net,
  placesOf,
} from '../things.js';

const anyMaker = ({ pick }) => MAKERS[pick('balls', 'balls', 'jelly', 'jelly', 'rope')];
const namesOf = (things) => things.map(({ name }) => name).join(', ');
const worldOf = (pack, things) => new World(pack, { systems: things.map(({ system }) => system) });

function space(pack, draw, gravity) {
  const set = stage(pack, draw, draw.pick(2, 3), 'bare');
  return {
    ...set,
    about: set.about.replace(/, [^,]*$/, ''),
    surroundings: { gravity: times(set.gravity, gravity) },
  };
}

/** No vertex is far inside a jelly or a ball of another system. */
function staysApart(things, { dim }, size, limit) {
  const solids = things.filter(({ name }) => name !== 'a rope');
  const depths = () =>
    solids.flatMap((solid) =>
      things.map((other) => (other === solid ? 0 : depthIn(solid, other, dim))),
    );
  return atMost(
    'sinks',
    'the deepest overlap, in sizes,',
    () => Math.max(0, ...depths()) / size,
    limit,
  );
}

/** Two things meet in free space, at up to 30 m/s. */
export function collisions(pack, draw) {
  const { between, pick } = draw;
  const set = space(pack, draw, 0);
  const { dim, unit, vector } = set;
  const speed = pick(1, 5, 30);
  const ratio = pick(0.01, 0.1, 1, 10, 100);
  const size = between(0.3, 0.6);
  const things = [0, 1].map((place) =>
    anyMaker(draw)(pack, draw, {
      set,
      center: vector(
        place * between(-0.1, 0.1),
        place * (size + 0.02 * speed),
        place * between(-0.1, 0.1),
      ),
      size: size * unit,
      mass: place ? ratio : 1,
      velocity: vector(0, -place * speed, 0),
      speed: speed * unit,
    }),
  );
  const system = worldOf(pack, things);
  const start = momentaOf(things, dim);
  const exchanged = (ratio / (1 + ratio)) * speed * unit;
  const change = (first) => norm(minus(momentaOf(things, dim), start).slice(first, first + 3));
  const laws = [
    staysApart(things, set, size * unit, 0.1),
    atMost(
      'momentum',
      'its change, over what a blow could hand over,',
      () => change(0) / exchanged,
      0.01,
    ),
    atMost(
      'angular momentum',
      'its change, over that times the size,',
      () => change(3) / (exchanged * size * unit),
      0.1,
    ),
    gainsNoEnergy(system, (exchanged * speed * unit) / 2, 0.05),
  ];
  return {
    system,
    set,
    seconds: 0.1 + 1 / speed,
    laws,
    about: `${namesOf(things)} at ${speed} m/s, ${ratio} times as heavy`,
  };
}

/** Something falls, or is shot, into a net. */
export function nets(pack, draw) {
  const { between, pick } = draw;
  const set = space(pack, draw, 1);
  const { dim, unit, vector } = set;
  const speed = pick(0, 5, 30);
  const ratio = pick(0.01, 0.1, 1, 10, 100);
  const size = between(0.15, 0.5);
  const blow = Math.max(speed, 4) * unit;
  const sheet = net(pack, draw, {
    set,
    center: vector(0, 0, 0),
    size: 2 * unit,
    mass: 1,
    speed: blow * Math.max(1, ratio) ** 0.25,
  });
  const thing = anyMaker(draw)(pack, draw, {
    set,
    center: vector(between(-0.3, 0.3), size + between(0, 0.3), between(-0.3, 0.3)),
    size: size * unit,
    mass: ratio,
    velocity: vector(0, -speed, 0),
    speed: blow,
  });
  const system = worldOf(pack, pick([sheet, thing], [thing, sheet]));
  // What has gone over the rim may come back from below.
  const isOver = (point) => point.every((part, axis) => axis === 1 || Math.abs(part) < unit);
  let hasLeft = false;
  function depthBelow() {
    const faces = facesOf(sheet, dim);
    const places = placesOf(thing, dim);
    hasLeft ||= !places.every(isOver);
    const below = hasLeft ? [] : places.filter((point) => facesAbove(point, faces) % 2 === 1);
    return (
      Math.max(
        0,
        ...below.map((point) => Math.min(...faces.map((face) => distanceToFace(point, face)))),
      ) / unit
    );
  }
  const laws = [
    atMost('passes through', 'the way below the net, in m,', depthBelow, 0.01),
    gainsNoEnergy(system, (ratio * blow ** 2) / 2 + 0.1 * 9.81 * unit ** 2, 0.05),
  ];
  return {
    system,
    set,
    seconds: speed > 5 ? 0.3 : 1.2,
    laws,
    about: `${thing.name} at ${speed} m/s, ${ratio} times as heavy as the net`,
  };
}

/** Things fall on each other in a room. */
export function mixed(pack, draw) {
  const { between, pick } = draw;
  const room = stage(pack, draw, pick(2, 3), pick('bare', 'furnished', 'moving'));
  const { unit, vector, gravity, obstacles } = room;
  const set = { ...room, surroundings: { gravity, obstacles } };
  const size = between(0.3, 0.45);
  const masses = list(pick(2, 3), () => pick(1, 1, 3, 10));
  const things = masses.map((mass, place) =>
    anyMaker(draw)(pack, draw, {
      set,
      center: vector(between(-0.1, 0.1), CLEAR + size * (place + 0.5) * 1.05, between(-0.1, 0.1)),
      size: size * unit,
      mass,
      velocity: vector(0, 0, 0),
      speed: 6 * unit,
    }),
  );
  const system = worldOf(pack, things);
  const laws = [staysApart(things, set, size * unit, 0.1)];
  if (!set.move) laws.push(gainsNoEnergy(system, system.energy().potential, 0.03));
  return { system, set, seconds: 2, laws, about: namesOf(things) };
}
