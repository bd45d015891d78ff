// Times jobs against each other on a machine that may be busy with other things.

/** In ms: short enough that some rounds run with no interruption. */
const SHORTEST_ROUND = 1;
/** The clock is read after at least this many items, so that reading it costs next to nothing. */
const ITEMS_A_BATCH = 16_000;

/**
 * Every job's rounds last equally long, so an interruption is as likely to spoil one as another.
 * Rounds of equal work would spare only the faster job, and overstate its lead.
 */
export class Race {
  /** Each job's best round, in ns an item. */
  readonly best: number[];
  private readonly callsInBatch: number;
  private readonly order: number[];

  /** A call of a job does `count` items. `now` is in ms, and may be coarse. */
  constructor(
    private readonly jobs: (() => unknown)[],
    private readonly count: number,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.best = jobs.map(() => Infinity);
    this.order = [...jobs.keys()];
    this.callsInBatch = Math.ceil(ITEMS_A_BATCH / count);
  }

  /** Gives each job a round. Each goes first in turn, since interruptions may be regular. */
  run(): void {
    const slowest = Math.max(0, ...this.best.filter(Number.isFinite));
    const length = Math.max(SHORTEST_ROUND, (slowest * this.count) / 1e6);
    for (const side of this.order.reverse())
      this.best[side] = Math.min(this.best[side], this.time(this.jobs[side], length));
  }

  /** It runs from one tick of the clock to another, so that a coarse clock does not round. */
  private time(job: () => unknown, length: number): number {
    const before = this.now();
    let start = before;
    while (start === before) start = this.now();
    let items = 0;
    let elapsed = 0;
    while (elapsed < length) {
      for (let call = 0; call < this.callsInBatch; call++) job();
      items += this.callsInBatch * this.count;
      elapsed = this.now() - start;
    }
    return (1e6 * elapsed) / items;
  }
}
