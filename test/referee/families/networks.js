import { clothMesh, SpringNetwork } from 'carom';
import {
  atMost,
  budgetOf,
  endsUncrossed,
  gainsNoEnergy,
  middles,
  pointsOf,
  settles,
  staysOut,
} from '../laws.js';
import { list, minus, norm, plus, times } from '../solids.js';
import { CLEAR, stage } from '../stage.js';

/**
 * A rope or a cloth falls on furniture, is tumbled, or hangs from a pin while a hand drags it,
 * perhaps too far, and lets go.
 */
function network(pack, draw, set, options, { groups, isHeld }) {
  const { between } = draw;
  const { dim, unit, vector } = set;
  const count = options.position.length / dim;
  const mass = 0.5 / count;
  const seconds = set.move || isHeld ? 5 : 9;
  const system = new SpringNetwork(pack, {
    dim,
    ...options,
    mass,
    drag: mass,
    friction: between(0.2, 0.8),
    gravity: set.gravity,
    obstacles: set.obstacles,
    pinned: isHeld ? [0] : [],
  });
  const points = () => pointsOf(system.position, dim);
  const start = points();
  const stiffness = (spring) => options.stiffness[spring] ?? options.stiffness;
  const rods = pointsOf(Uint32Array.from(options.springs), 2).filter(
    (_, spring) => stiffness(spring) === Infinity,
  );
  const length = (x, [a, b]) => norm(minus(x[a], x[b]));
  const stretch = (x) => Math.max(...rods.map((rod) => length(x, rod) / length(start, rod) - 1));
  const letGo = isHeld ? 1.5 : 0;
  const target = plus(start[0], times(minus(start[count - 1], start[0]), between(0.5, 1.15)));
  const swing = vector(0, between(-0.2, 0.2), between(-0.2, 0.2));
  function before(time) {
    if (!isHeld) return;
    if (time > letGo) return system.unpin(count - 1);
    const share = Math.min(1, time);
    const path = plus(
      times(minus(target, start[count - 1]), share),
      times(swing, Math.sin(2 * Math.PI * share)),
    );
    system.pin(count - 1);
    system.position.set(plus(start[count - 1], path), dim * (count - 1));
  }
  const laws = [
    staysOut(set, points, {
      what: 'particle',
      depthOf: (distance) => (1000 * (options.radius - distance)) / unit,
      measure: 'mm',
      limit: 3,
      through: 100,
    }),
    staysOut(set, () => middles(points(), groups), {
      what: 'the middle of link or face',
      depthOf: (distance) => (-1000 * distance) / unit,
      measure: 'mm',
      limit: 3,
    }),
    atMost(
      'stretches',
      'the stretch of a rod',
      (time) => (isHeld && time < letGo + 0.5 ? 0 : stretch(points())),
      0.1,
    ),
  ];
  if (!set.move) laws.push(gainsNoEnergy(system, budgetOf(system, 0.5, set), 0.1, letGo - 0.05));
  if (!set.move && !isHeld) laws.push(settles(system, set, seconds));
  if (options.selfCollision) laws.push(endsUncrossed(system));
  return {
    system,
    set,
    seconds,
    before,
    laws,
    about: `${count} particles${isHeld ? ', dragged' : ''}${options.selfCollision ? ', self-collision' : ''}`,
  };
}

export function rope(pack, draw) {
  const { between, pick } = draw;
  const kind = pick('furnished', 'furnished', 'moving', 'bare');
  const set = stage(pack, draw, pick(2, 3), kind);
  const links = pick(12, 24, 48);
  const length = between(0.6, 1.6);
  const slope = between(-0.2, 0.2);
  const springs = list(links, (i) => [i, i + 1]);
  const position = list(links + 1, (i) =>
    set.vector(
      length * (i / links - 0.5),
      CLEAR + 0.4 + slope * (i / links - 0.5),
      (0.1 * slope * i) / links,
    ),
  ).flat();
  return network(
    pack,
    draw,
    set,
    {
      position,
      springs: springs.flat(),
      stiffness: Infinity,
      radius: set.unit * between(0.005, 0.015),
    },
    { groups: springs, isHeld: kind === 'bare' },
  );
}

/** `contactOf` gives its `radius` and `selfCollision`, from its width in m and its cells across. */
function sheet(pack, draw, contactOf) {
  const { between, pick } = draw;
  const kind = pick('furnished', 'furnished', 'moving', 'bare');
  const set = stage(pack, draw, 3, kind);
  const { vector } = set;
  const side = pick(9, 13, 17);
  const width = between(0.7, 1.4);
  const { radius, selfCollision } = contactOf(width, side - 1);
  const mesh = clothMesh({
    shape: [side, side],
    origin: vector(-width / 2, CLEAR + 0.3, -width / 2),
    across: vector(width, between(-0.1, 0.1), 0),
    down: vector(0, between(-0.1, 0.1), width),
  });
  delete mesh.uv;
  return network(
    pack,
    draw,
    set,
    { ...mesh, radius: set.unit * radius, selfCollision },
    { groups: pointsOf(mesh.triangles, 3), isHeld: kind === 'bare' },
  );
}

export const cloth = (pack, draw) =>
  sheet(pack, draw, (width, cells) => {
    const selfCollision = draw.chance(0.4);
    const radius = selfCollision ? (0.37 * width) / cells : draw.between(0.005, 0.02);
    return { radius, selfCollision };
  });

/** Cloth that is too thin for balls to keep it apart. */
export const veils = (pack, draw) =>
  sheet(pack, draw, (width, cells) => ({
    radius: (draw.pick(0.02, 0.05, 0.15) * width) / cells,
    selfCollision: true,
  }));
