// Takes the systems that can meet through one step. See assembly/systems/world/state/stage.ts.
import { Pace, Stage, type WorldExports } from '../../../build/generated/bindings.js';
import type { Fields } from '../../core/system/fields.js';
import type { Contacts } from './contacts.js';
import type { Guest } from './guest.js';
import { Turn } from './party.js';

export class Rounds {
  private converged = true;
  private beatsLeft = 0;

  constructor(
    private readonly call: string,
    private readonly exports: WorldExports,
    private readonly stage: Fields<Stage>,
    private readonly contacts: Contacts,
  ) {}

  /** Returns whether all converged. */
  run(guests: readonly Guest[], dt: number): boolean {
    const { exports, stage } = this;
    this.converged = true;
    this.beatsLeft = Pace.mostBeats;
    for (const guest of guests) guest.engage(this.call);
    for (let elapsed = 0, roundsLeft: number = Pace.mostRounds; elapsed < dt; roundsLeft--) {
      const wanted = exports.worldPlanRounds(stage.address, dt - elapsed);
      // A blow's pace does not last, so the first half of the rounds may be shorter than all could.
      const most = roundsLeft > Pace.mostRounds / 2 ? 2 * Pace.mostRounds : roundsLeft;
      const count = this.afford(wanted, most);
      const end = count === 1 ? dt : elapsed + (dt - elapsed) / count;
      this.runRound(guests, elapsed, end, count);
      elapsed = end;
    }
    exports.worldCloseSearch(stage.address);
    return this.converged;
  }

  /** `rounds` are left, with this one. */
  private runRound(guests: readonly Guest[], begin: number, end: number, rounds: number): void {
    const { exports, stage } = this;
    const round = Math.fround(end - begin);
    stage.setFloat(Stage.elapsed, begin);
    stage.setFloat(Stage.round, round);
    if (begin === 0) this.contacts.search();
    else this.contacts.renew();
    for (const guest of guests) guest.planBeat();
    const beats = this.afford(
      exports.worldPlanBeats(stage.address),
      Math.max(1, Math.floor(this.beatsLeft / rounds)),
    );
    const beat = Math.fround(round / beats);
    stage.setFloat(Stage.beat, beat);
    this.beatsLeft -= beats;
    for (let count = 0; count < beats; count++) {
      const until = count === beats - 1 ? end : begin + (count + 1) * beat;
      exports.worldSolveBeat(stage.address);
      this.advance(guests, Turn.withinBeat, begin + count * beat, beat, until);
      exports.worldHandOver(stage.address);
      this.advance(guests, Turn.afterBeat, begin + count * beat, beat, until);
      exports.worldEndBeat(stage.address);
    }
    exports.worldHandToBalls(stage.address);
    this.advance(guests, Turn.afterRound, begin, round, end);
    exports.worldEndRound(stage.address);
  }

  private advance(
    guests: readonly Guest[],
    turn: Turn,
    begin: number,
    seconds: number,
    end: number,
  ): void {
    for (const guest of guests) {
      if (guest.party.turn === turn && !guest.advance(this.call, begin, seconds, end))
        this.converged = false;
    }
  }

  private afford(wanted: number, most: number): number {
    if (wanted <= most) return wanted;
    this.converged = false;
    return most;
  }
}
