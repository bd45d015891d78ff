import { Party, Stage, type WorldExports } from '../../../build/generated/bindings.js';
import { worldCode } from '../../../build/generated/code.js';
import { MEMBERS, type Member } from '../../collision/members/member.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { SnapshotBytes } from '../../core/arguments/types.js';
import { Keys, orDefault } from '../../core/arguments/values.js';
import type { Pack } from '../../core/pack/types.js';
import { Fields } from '../../core/system/fields.js';
import { countImpacts } from '../../core/system/impacts.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import type { Energy, StepReport, WorldSystem } from '../../core/system/types.js';
import { Contacts } from './contacts.js';
import { Guest } from './guest.js';
import { createImpacts } from './impacts.js';
import { Rounds } from './rounds.js';
import { Sleep } from './sleep.js';
import { restoreWorld, saveWorld, type WorldState } from './snapshots.js';
import type { WorldImpacts, WorldOptions } from './types.js';

const NAME = 'World';
const STEP = 'World.step';
const KEYS = new Keys(['systems']);
const MOST_SYSTEMS = 1024;
/** In s. The rates of a shorter step's beats would overflow. */
const SHORTEST_STEP = 1e-8;

/**
 * Systems that push on each other. Each keeps its arrays, its gravity and its obstacles, and the
 * world steps them all.
 * @public
 */
export class World {
  /** The last step's impacts between systems. The object and its arrays are reused. */
  declare readonly impacts: WorldImpacts;
  /** The same as `dispose`, for `using`. */
  declare [Symbol.dispose]: () => void;

  private readonly storage: Storage<WorldExports>;
  private readonly guests: Guest[] = [];
  private readonly report = { converged: true };
  declare private state: WorldState;
  declare private parties: Uint32Array;
  declare private rounds: Rounds;

  constructor(
    private readonly pack: Pack,
    options: WorldOptions = {},
  ) {
    const storage = (this.storage = new Storage(pack, NAME, worldCode));
    KEYS.check(NAME, 'options', options);
    const systems = orDefault(options.systems, []);
    if (!Array.isArray(systems)) throw wrongType(NAME, 'systems', 'an array', systems);
    try {
      const stage = new Fields<Stage>(storage.core, storage.bytes(Stage.byteLength));
      const contacts = new Contacts(storage, stage);
      const sleep = new Sleep(storage.exports, stage.address);
      this.state = { guests: this.guests, stage, contacts, sleep };
      this.rounds = new Rounds(STEP, storage.exports, stage, contacts);
      this.parties = storage.u32(MOST_SYSTEMS);
      stage.setWord(Stage.parties, this.parties.byteOffset);
      seal(this, NAME, KEYS, { impacts: createImpacts(storage, stage.address) });
      systems.forEach((system, index) => this.admit(NAME, `systems[${index}]`, system));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Its systems, in the order in which they joined. The list is a copy. */
  get systems(): WorldSystem[] {
    return this.guests.map(({ system }) => system);
  }

  /** Lets a system join. If it overlaps another, the two come apart gently. */
  add(system: WorldSystem): void {
    this.storage.open('World.add');
    this.admit('World.add', 'system', system);
  }

  /** Lets a system leave, to be stepped by itself again. Those after it move up in `systems`. */
  remove(system: WorldSystem): void {
    const call = 'World.remove';
    const { guests, state } = this;
    this.storage.open(call);
    const index = guests.findIndex((guest) => guest.system === system);
    if (index < 0) throw new RangeError(`${call}: system is not in this world`);
    state.sleep.wake(guests);
    state.contacts.leave(index);
    guests.splice(index, 1)[0].dispose();
    this.listParties();
  }

  /** Advances every system by `dt` seconds. What one would refuse is refused before any moves. */
  step(dt: number): StepReport {
    const time = this.storage.openStep(STEP, dt);
    const { guests, report } = this;
    const { stage, sleep } = this.state;
    for (const guest of guests) guest.check(STEP);
    stage.setWord(Stage.impactTotal, 0);
    report.converged = true;
    if (time >= SHORTEST_STEP) {
      sleep.review(STEP, guests);
      report.converged = this.advance(time);
    }
    countImpacts(this.impacts, stage.word(Stage.impactTotal));
    return report;
  }

  /** The sum of its systems' energies. */
  energy(): Energy {
    this.storage.open('World.energy');
    const sum = { kinetic: 0, potential: 0 };
    for (const { system } of this.guests) {
      const { kinetic, potential } = system.energy();
      sum.kinetic += kinetic;
      sum.potential += potential;
    }
    return sum;
  }

  /** The whole state, that of its systems too. */
  snapshot(): Uint8Array<ArrayBuffer> {
    this.storage.open('World.snapshot');
    return saveWorld(this.state);
  }

  /** Returns to a snapshot of a world with the same systems, in the same order. */
  restore(bytes: SnapshotBytes): void {
    const call = 'World.restore';
    this.storage.open(call);
    restoreWorld(call, this.state, bytes);
    countImpacts(this.impacts, 0);
  }

  /** Gives its memory back to the pack. Its systems leave it, and are yours to dispose of. */
  dispose(): void {
    for (const guest of this.guests.splice(0)) guest.dispose();
    this.storage.dispose();
  }

  private advance(dt: number): boolean {
    const { guests } = this;
    const { stage, sleep, contacts } = this.state;
    const opened: Guest[] = [];
    const open = (guest: Guest): void => {
      opened.push(guest);
      guest.open(STEP, stage.address, dt);
    };
    let converged = true;
    let isTaken = false;
    stage.setFloat(Stage.dt, dt);
    try {
      for (const guest of guests) {
        if (guest.isAsleep) guest.lieStill(stage.address);
        else open(guest);
      }
      this.storage.exports.worldEngage(stage.address);
      const sleepers = guests.filter(({ isAsleep }) => isAsleep);
      if (sleepers.length > 0 && opened.some(({ party }) => party.isEngaged)) {
        sleep.wake(guests);
        sleepers.forEach(open);
      }
      // In the world's order, which decides the bits.
      const engaged = guests.filter(({ isAsleep, party }) => !isAsleep && party.isEngaged);
      for (const guest of opened) {
        if (!guest.party.isEngaged && !guest.advance(STEP, 0, dt, dt)) converged = false;
      }
      if (engaged.length > 0) converged = this.rounds.run(engaged, dt) && converged;
      else if (opened.length === guests.length) contacts.forget();
      isTaken = true;
      return converged;
    } finally {
      for (const guest of opened) guest.close(isTaken);
      if (isTaken)
        sleep.follow(
          STEP,
          opened.filter(({ party }) => party.isEngaged),
        );
    }
  }

  private admit(call: string, name: string, system: WorldSystem): void {
    const member = this.memberOf(call, name, system);
    this.guests.push(new Guest(this.pack, call, system, member));
    member.isInWorld = true;
    this.listParties();
  }

  private memberOf(call: string, name: string, system: WorldSystem): Member {
    const member = MEMBERS.get(system);
    if (!member)
      throw wrongType(
        call,
        name,
        'a Balls, a SpringNetwork, a SoftBody or a Liquid (dice keep to their trays)',
        system,
      );
    member.storage.open(call);
    const dim = this.guests[0]?.member.dim ?? member.dim;
    const refuse = (problem: string): never => {
      throw new RangeError(`${call}: ${name} ${problem}`);
    };
    if (member.storage.core !== this.storage.core)
      refuse('is of another pack; build it with the pack of the world');
    if (member.isInWorld) refuse('is in a world already; remove it from there first');
    if (member.dim < 2) refuse('must have dim 2 or 3, got 1');
    if (member.dim !== dim)
      refuse(`must have the dim of the world's other systems, ${dim}, got ${member.dim}`);
    const isLiquid = (each: Member): boolean => each.matter().kind === 'liquid';
    if (isLiquid(member) && this.guests.some((guest) => isLiquid(guest.member)))
      refuse('is a second Liquid, and would not meet the first; add its particles to that one');
    if (this.guests.length === MOST_SYSTEMS)
      refuse(`is one too many; a world holds at most ${MOST_SYSTEMS} systems`);
    return member;
  }

  private listParties(): void {
    const { stage } = this.state;
    this.guests.forEach(({ party, member }, index) => {
      this.parties[index] = party.address;
      party.setWord(Party.id, index);
      stage.setWord(Stage.dim, member.dim);
    });
    stage.setWord(Stage.partyCount, this.guests.length);
  }
}
