// One system in a world: takes it through a step, an interval at a time.
import { Party as Field, Stage, type WorldExports } from '../../../build/generated/bindings.js';
import { worldCode } from '../../../build/generated/code.js';
import { sleepMarkOf } from '../../collision/members/mark.js';
import type { Interval, Member } from '../../collision/members/member.js';
import type { WorldSystem } from '../../core/system/types.js';
import type { Pack } from '../../core/pack/types.js';
import { Storage } from '../../core/system/storage.js';
import { Glide } from './glides.js';
import { ObstacleRelay } from './obstacles.js';
import { Party, Turn } from './party.js';

export class Guest {
  readonly party: Party;
  /** That of the pins comes first, if it can have any. */
  readonly glides: Glide[];
  /** While it sleeps, the `mark` that it fell asleep with. */
  sleepMark = 0;
  private readonly storage: Storage<WorldExports>;
  private readonly relay: ObstacleRelay;
  private readonly hasPins: boolean;
  /** Where it was when the step began. */
  private readonly start: Float32Array[];
  private readonly interval: { -readonly [Key in keyof Interval]: Interval[Key] } = {
    seconds: 0,
    elapsed: 0,
    share: 0,
  };
  private readonly company = { parties: 0, count: 0 };
  private dt = 0;

  constructor(
    pack: Pack,
    call: string,
    readonly system: WorldSystem,
    readonly member: Member,
  ) {
    const storage = (this.storage = new Storage(pack, call, worldCode));
    this.party = storage.build(() => new Party(storage, member));
    this.relay = new ObstacleRelay(storage, member);
    this.hasPins = 'restPosition' in member.matter();
    this.glides = [...(this.hasPins ? [member.position] : []), ...member.steered].map(
      (live) => new Glide(live),
    );
    this.start = member.history.liveArrays.map((live) => new Float32Array(live.length));
  }

  /** Refuses what its step would refuse, and catches up with it. Nothing lasting changes. */
  check(call: string): void {
    const { member } = this;
    const core = member.storage.open(call);
    member.check(call);
    try {
      member.tracker.loadStill(call);
    } finally {
      core.returnBorrowed();
    }
    this.party.refresh();
  }

  /** A checksum of all that could move it, or 0 if that cannot be known. It follows `check`. */
  mark(call: string): number {
    const { member, storage } = this;
    return sleepMarkOf(call, storage, {
      tracker: member.tracker,
      arrays: [member.gravity, ...member.steered, ...member.watched()],
      extend: (mark) => storage.exports.worldMarkParty(this.party.address, member.dim, mark),
    });
  }

  get isAsleep(): boolean {
    return this.sleepMark !== 0;
  }

  setSleepMark(mark: number): void {
    this.sleepMark = mark;
    this.member.isAsleep = mark !== 0;
  }

  /** Before it falls asleep. */
  stop(): void {
    const { member } = this;
    const matter = member.matter();
    member.velocity.fill(0);
    if (matter.kind === 'balls') matter.spin.fill(0);
    member.history.forget(0, member.count());
    member.finish?.();
  }

  /** In place of `open`, while it sleeps. */
  lieStill(stage: number): void {
    this.storage.exports.surveyParty(stage, this.party.address);
    this.party.setFloat(Field.drivenSpeed, 0);
  }

  open(call: string, stage: number, dt: number): void {
    const { member, party, storage, glides } = this;
    const isHeld = (entry: number): boolean =>
      party.inverseMass[Math.floor(entry / member.dim)] === 0;
    const ways = glides.map((glide, place) => glide.open(place === 0 ? isHeld : undefined));
    member.history.liveArrays.forEach((live, place) => this.start[place].set(live));
    storage.exports.surveyParty(stage, party.address);
    this.relay.open(call, dt);
    const ofObstacles = storage.exports.worldDrivenSpeed(party.address);
    storage.core.returnBorrowed();
    party.setFloat(Field.drivenSpeed, Math.max(ofObstacles, ...ways.map((way) => way / dt)));
    this.dt = dt;
    this.company.parties = storage.core.words[(stage + Stage.parties) >> 2];
    this.company.count = storage.core.words[(stage + Stage.partyCount) >> 2];
  }

  /** It may meet another in this step. */
  engage(call: string): void {
    const { span } = this.member;
    this.party.lendTwists(true);
    if (!span?.suits(this.dt)) return;
    this.relay.isSpanned = true;
    for (const glide of this.glides) glide.close();
    span.open(call, this.dt);
  }

  /** Before a round. */
  planBeat(): void {
    const span = this.relay.isSpanned ? this.member.span : undefined;
    this.party.setFloat(
      Field.longestBeat,
      span ? span.longestBeat() : this.member.longestBeat(this.dt),
    );
  }

  /** Steps it between two times of the step. Returns whether it converged. */
  advance(call: string, begin: number, seconds: number, end: number): boolean {
    const { interval, relay, dt } = this;
    const span = relay.isSpanned ? this.member.span : undefined;
    if (span) {
      span.advance(call, end);
      return end < dt || span.close(call);
    }
    interval.elapsed = begin;
    interval.seconds = seconds;
    interval.share = seconds / dt;
    interval.company = this.party.turn === Turn.withinBeat ? this.company : undefined;
    relay.isFirst = begin === 0;
    relay.later = dt - end;
    for (const glide of this.glides) glide.reach(end / dt);
    return this.member.advance(call, interval);
  }

  /** `isTaken` is false for a step that was given up. */
  close(isTaken: boolean): void {
    const { member } = this;
    this.party.lendTwists(false);
    this.relay.close(isTaken);
    for (const glide of this.glides) glide.close();
    member.history.setLast(this.start);
    member.finish?.();
  }

  dispose(): void {
    this.member.isInWorld = this.member.isAsleep = false;
    this.storage.dispose();
  }
}
