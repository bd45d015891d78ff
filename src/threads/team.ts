// Starts, watches and stops a pack's workers. The sharing of work itself is in assembly/threads/team.ts.
import { Team as Word, type Exports } from '../../build/generated/bindings.js';
import type { PackCore } from '../pack/core.js';

/** A kind of worker. */
export interface WorkerHost {
  cores(): number;
  /**
   * Starts a worker that calls `main`, the source of a function, with `message` and a way to say that it is up.
   * Returns what ends the worker.
   */
  start(main: string, message: object, onUp: () => void, onDown: (cause: string) => void): () => void;
}

// Text, not a function: bundlers rewrite functions, and would leave the worker without their helpers.
const WORKER_MAIN = `({ module, memory, thread, scratch, failedAt }, sayUp) => {
  const { exports } = new WebAssembly.Instance(module, { env: { memory, waitForWorkers() {} } });
  exports.setThreadScratch(scratch);
  sayUp();
  try { while (exports.serve(thread)); } catch (error) { Atomics.store(new Int32Array(memory.buffer), failedAt, 1); throw error; }
}`;

const START_TIMEOUT_MS = 20_000;
/** A blocked caller hears no events, so a worker that finishes nothing for this long counts as lost. */
const LOST_AFTER_MS = 5000;
/** A longer gap between two looks means that the whole process stood still, as in a debugger. */
const LONGEST_LOOK_MS = 100;

let droppedPacks: FinalizationRegistry<Team> | undefined;

/** Holds no reference to its pack, so that a dropped pack is collected and its workers end. */
export class Team {
  ready: Promise<void> = Promise.resolve();
  failure: string | undefined;
  private exports: Exports | undefined;
  private words!: Int32Array;
  private enders: (() => void)[] = [];
  private settle = (): void => {};
  private canBlock = true;
  private lastLook = 0;
  private lastRemaining = 0;
  private stalledMs = 0;

  constructor(public size: number) {}

  start(host: WorkerHost, pack: PackCore, module: WebAssembly.Module, memory: WebAssembly.Memory): void {
    const address = pack.exports.teamAddress();
    this.exports = pack.exports;
    this.words = new Int32Array(memory.buffer, address, Word.runs >> 2);
    (droppedPacks ??= new FinalizationRegistry((team) => team.stop())).register(pack, this);
    const failedAt = (address + Word.failed) >> 2, messages = [];
    for (let thread = 1; thread < this.size; thread++) messages.push({ module, memory, thread, scratch: pack.scratchOf(thread), failedAt });
    this.launch(host, messages);
  }

  stop(): void {
    if (!this.exports) return;
    this.exports.setThreadCount(1);
    this.exports = undefined;
    Atomics.store(this.words, Word.stopped >> 2, 1);
    Atomics.add(this.words, Word.alarm >> 2, 1);
    Atomics.notify(this.words, Word.alarm >> 2);
    for (const end of this.enders.splice(0)) end();
    this.settle();
  }

  /** Called from WASM, again and again, while a worker holds a block for longer than a short spin. */
  readonly waitForWorkers = (remaining: number, isFirstWait: number): void => {
    const now = Date.now();
    this.stalledMs = isFirstWait || remaining !== this.lastRemaining ? 0 : this.stalledMs + Math.min(Math.abs(now - this.lastLook), LONGEST_LOOK_MS);
    this.lastLook = now;
    this.lastRemaining = remaining;
    if (this.stalledMs > LOST_AFTER_MS || Atomics.load(this.words, Word.failed >> 2)) {
      this.fail('A worker was lost in mid-call');
      throw new Error('carom: a worker was lost in mid-call, so the results of this call are incomplete; the pack goes on with one thread');
    }
    if (this.canBlock) this.block(remaining);
  };

  /** Frees this core, which the worker may be waiting for. A browser's main thread may not, and keeps spinning. */
  private block(remaining: number): void {
    Atomics.store(this.words, Word.callerWaiting >> 2, 1);
    try {
      Atomics.wait(this.words, Word.remaining >> 2, remaining, 10);
    } catch {
      this.canBlock = false;
    }
    Atomics.store(this.words, Word.callerWaiting >> 2, 0);
  }

  private launch(host: WorkerHost, messages: object[]): void {
    let starting = messages.length;
    const onDown = (cause: string): void => this.fail(starting > 0 ? `A worker failed to start (${cause})` : `A worker stopped (${cause})`);
    const timer = setTimeout(onDown, START_TIMEOUT_MS, 'it gave no answer');
    this.ready = new Promise((resolve) => {
      this.settle = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    const onUp = (): void => {
      if (--starting > 0) return;
      this.exports?.setThreadCount(this.size);
      this.settle();
    };
    try {
      for (const message of messages) this.enders.push(host.start(WORKER_MAIN, message, onUp, onDown));
    } catch (error) {
      onDown((error as Error).message);
    }
  }

  private fail(cause: string): void {
    if (!this.exports) return;
    this.failure = `${cause}, so the pack runs on one thread.`;
    this.size = 1;
    this.stop();
  }
}
