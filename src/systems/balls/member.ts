// What a world needs to know of balls.
import { BallsRecord as Field } from '../../../build/generated/bindings.js';
import type { Matter, Member } from '../../collision/members/member.js';
import type { Settings } from './options.js';
import { floatsOf } from './record.js';
import type { Roster } from './roster.js';

type Described = Omit<Member, 'storage' | 'tracker' | 'history' | 'gravity' | 'check' | 'advance'>;

export function matterOf(settings: Settings, roster: Roster, record: Uint32Array): Described {
  const { position, velocity, force, radius, mass, restitution, angularVelocity } =
    roster.arrays as Record<string, Float32Array>;
  const { group, mask } = roster.arrays as Record<string, Uint32Array>;
  const { dim, friction, rollingFriction, sleep } = settings;
  const [spinEase] = floatsOf(record, Field.spinEase, 1);
  const hasWalls = [...settings.least, ...settings.most].some(Number.isFinite);
  const matter: Matter = {
    kind: 'balls',
    hasWalls,
    radius,
    restitution,
    friction,
    rollingFriction,
    spinEase,
    spin: angularVelocity,
    twistsAt: record.byteOffset + Field.twists,
  };
  return {
    dim,
    maySleep: sleep,
    position,
    velocity,
    force,
    steered: [],
    watched: () => [group, mask].map((bits) => bits.subarray(0, roster.count)),
    count: () => roster.count,
    matter: () => matter,
    writeInverseMasses(out) {
      for (let ball = 0, { count } = roster; ball < count; ball++) out[ball] = 1 / mass[ball];
    },
    longestBeat: () => Infinity,
  };
}
