// Systems that touch sleep together, and are then not stepped at all. Each wakes them all if the
// checksum of what could move it changes.
import type { WorldExports } from '../../../build/generated/bindings.js';
import type { Guest } from './guest.js';

export class Sleep {
  /** How far the systems that touch are on their way to sleep, from 0 to 1. */
  calm = 0;

  constructor(
    private readonly exports: WorldExports,
    private readonly stage: number,
  ) {}

  /** Before a step. */
  review(call: string, guests: readonly Guest[]): void {
    const isDisturbed = (guest: Guest): boolean =>
      guest.sleepMark !== 0 && guest.mark(call) !== guest.sleepMark;
    if (guests.some(isDisturbed)) this.wake(guests);
  }

  wake(guests: readonly Guest[]): void {
    this.calm = 0;
    for (const guest of guests) guest.setSleepMark(0);
  }

  /** After a step, for the systems that could touch in it. */
  follow(call: string, engaged: readonly Guest[]): void {
    if (engaged.length === 0) return;
    const gain = engaged.every(({ member }) => member.maySleep)
      ? this.exports.worldCalm(this.stage)
      : -1;
    this.calm = gain < 0 ? 0 : Math.fround(Math.min(this.calm + gain, 1));
    if (this.calm < 1 || engaged.some((guest) => guest.mark(call) === 0)) return;
    for (const guest of engaged) {
      guest.stop();
      guest.setSleepMark(guest.mark(call));
    }
  }
}
