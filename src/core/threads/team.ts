// Starts, watches and stops a pack's workers. The sharing of work itself is in
// assembly/core/threads/scheduler.ts.
import { Address, Modules, Team as Word } from '../../../build/generated/bindings.js';
import { scratchOf } from '../pack/layout.js';

/** A kind of worker. */
export interface WorkerHost {
  cores(): number;
  /**
   * Starts a worker that calls `main`, the source of a function, with a way to say that it is up.
   * What that returns is given each message.
   */
  start(main: string, onUp: () => void, onDown: (cause: string) => void): RunningWorker;
}

/** A running worker. */
export interface RunningWorker {
  post(message: object): void;
  end(): void;
}

// The first message brings the core, and each later one a subject. `serve` returns when another is
// on its way. Text, not a function: bundlers rewrite functions, and would leave the worker without
// their helpers.
const WORKER_MAIN = `(sayUp) => {
  let setup, imports, words, modules = 0;
  return (message) => {
    if (setup) {
      new WebAssembly.Instance(message.module, imports);
      modules++;
      Atomics.sub(words, setup.unloadedAt, 1);
    } else {
      setup = message;
      words = new Int32Array(setup.memory.buffer);
      const table = new WebAssembly.Table({ element: 'anyfunc', initial: setup.tableSlots });
      const abort = (_text, _file, line) => { throw new Error('An assertion failed in line ' + line); };
      imports = { env: { memory: setup.memory, table, abort }, host: { threadScratch: setup.scratch, waitForWorkers() {} } };
      imports.core = new WebAssembly.Instance(message.module, imports).exports;
      sayUp();
    }
    try {
      while (imports.core.serve(setup.thread, modules));
    } catch (error) {
      Atomics.store(words, setup.failedAt, 1);
      throw error;
    }
  };
}`;

/**
 * How long a worker may take to start or to load a subject. It is counted in turns of a timer, not
 * by the clock, since a busy caller cannot hear an answer that has long been given.
 */
const START_TIMEOUT_MS = 20_000;
const START_TURN_MS = 1000;
/**
 * A blocked caller hears no events, so a worker that finishes nothing for this long counts as lost.
 */
const LOST_AFTER_MS = 5000;
/** A longer gap between two looks means that the whole process stood still, as in a debugger. */
const LONGEST_LOOK_MS = 100;

let droppedPacks: FinalizationRegistry<Team> | undefined;

function wakeWorkers(words: Int32Array): void {
  Atomics.add(words, Word.alarm >> 2, 1);
  Atomics.notify(words, Word.alarm >> 2);
}

/** Holds no reference to its pack, so that a dropped pack is collected and its workers end. */
export class Team {
  failure: string | undefined;
  private started: Promise<void> = Promise.resolve();
  /** The words of `Word`, while there are workers. */
  private words: Int32Array | undefined;
  private workers: RunningWorker[] = [];
  private settle = (): void => {};
  private canBlock = true;
  private lastLook = 0;
  private lastRemaining = 0;
  private stalledMs = 0;

  constructor(public size: number) {}

  /**
   * Resolves when the workers are up and have every subject that has been used so far, or have
   * failed.
   */
  get ready(): Promise<void> {
    return this.isLoading() ? this.started.then(() => this.whenLoaded()) : this.started;
  }

  /** The workers end when `pack` is collected. */
  start(
    host: WorkerHost,
    pack: object,
    module: WebAssembly.Module,
    memory: WebAssembly.Memory,
  ): void {
    this.words = new Int32Array(memory.buffer, Address.team, Word.runs >> 2);
    (droppedPacks ??= new FinalizationRegistry((team) => team.stop())).register(pack, this);
    const common = {
      module,
      memory,
      tableSlots: Modules.tableSlots,
      failedAt: (Address.team + Word.failed) >> 2,
      unloadedAt: (Address.team + Word.unloaded) >> 2,
    };
    const messages = [];
    for (let thread = 1; thread < this.size; thread++)
      messages.push({ ...common, thread, scratch: scratchOf(thread) });
    this.launch(host, messages);
  }

  /**
   * Gives the workers a subject's module. The caller works alone until each has instantiated it.
   */
  send(module: WebAssembly.Module): void {
    const { words, workers } = this;
    if (!words) return;
    Atomics.add(words, Word.unloaded >> 2, workers.length);
    Atomics.add(words, Word.modules >> 2, 1);
    wakeWorkers(words);
    for (const worker of workers) worker.post({ module });
  }

  stop(): void {
    const { words } = this;
    if (!words) return;
    this.words = undefined;
    Atomics.store(words, Word.threads >> 2, 1);
    Atomics.store(words, Word.stopped >> 2, 1);
    wakeWorkers(words);
    for (const worker of this.workers.splice(0)) worker.end();
    this.settle();
  }

  /**
   * Called from WASM, again and again, while a worker holds a block for longer than a short spin.
   */
  readonly waitForWorkers = (remaining: number, isFirstWait: number): void => {
    const words = this.words as Int32Array;
    const now = Date.now();
    const hasMoved = isFirstWait || remaining !== this.lastRemaining;
    const sinceLastLook = Math.min(Math.abs(now - this.lastLook), LONGEST_LOOK_MS);
    this.stalledMs = hasMoved ? 0 : this.stalledMs + sinceLastLook;
    this.lastLook = now;
    this.lastRemaining = remaining;
    if (this.stalledMs > LOST_AFTER_MS || Atomics.load(words, Word.failed >> 2)) {
      this.fail('A worker was lost in mid-call');
      throw new Error(
        'carom: a worker was lost during this call, so its results are incomplete; the pack goes on with one thread',
      );
    }
    if (this.canBlock) this.block(words, remaining);
  };

  /**
   * Frees this core, which the worker may be waiting for. A browser's main thread may not, and
   * keeps spinning.
   */
  private block(words: Int32Array, remaining: number): void {
    Atomics.store(words, Word.callerWaiting >> 2, 1);
    try {
      Atomics.wait(words, Word.remaining >> 2, remaining, 10);
    } catch {
      this.canBlock = false;
    }
    Atomics.store(words, Word.callerWaiting >> 2, 0);
  }

  private isLoading(): boolean {
    return this.words !== undefined && Atomics.load(this.words, Word.unloaded >> 2) > 0;
  }

  private async whenLoaded(): Promise<void> {
    for (let waitedMs = 0; this.isLoading(); waitedMs++) {
      if (waitedMs > START_TIMEOUT_MS) this.fail('A worker stopped answering');
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }

  private launch(host: WorkerHost, messages: object[]): void {
    let starting = messages.length;
    const onDown = (cause: string): void => {
      this.fail(`A worker ${starting > 0 ? 'failed to start' : 'stopped'} (${cause})`);
    };
    let waitedMs = 0;
    const timer = setInterval(() => {
      waitedMs += START_TURN_MS;
      if (waitedMs >= START_TIMEOUT_MS) onDown('it gave no answer');
    }, START_TURN_MS);
    this.started = new Promise((resolve) => {
      this.settle = () => {
        clearInterval(timer);
        resolve();
      };
    });
    const onUp = (): void => {
      if (--starting > 0) return;
      if (this.words) Atomics.store(this.words, Word.threads >> 2, this.size);
      this.settle();
    };
    try {
      for (const message of messages) {
        const worker = host.start(WORKER_MAIN, onUp, onDown);
        this.workers.push(worker);
        worker.post(message);
      }
    } catch (error) {
      onDown((error as Error).message);
    }
  }

  private fail(cause: string): void {
    if (!this.words) return;
    this.failure = `${cause}, so the pack runs on one thread.`;
    this.size = 1;
    this.stop();
  }
}
