// Runs a kernel on arrays from outside the pack, a chunk at a time, so that their size is not
// limited by the arena.
import { Sizes } from '../../../build/generated/bindings.js';
import type { Floats, Numbers } from '../arguments/types.js';
import { aligned } from './arena.js';
import type { PackCore } from './core.js';
import { STREAM_AT } from './layout.js';
import type { Operand, Part } from './operand.js';

/** A chunk of this size is still in the cache when the kernel reads it. */
const CHUNK_BYTES = 192 * 1024;

/** What streaming needs of a checked call. */
interface Call {
  readonly core: PackCore;
  readonly list: readonly Operand[];
  readonly indices: Operand | undefined;
  readonly count: number;
  readonly indexedCount: number;
  runItems(count: number): void;
}

/** A foreign part, and the place in the pack that stands in for it. */
interface Stage {
  readonly operand: Operand;
  readonly axis: number;
  readonly part: Part;
  readonly width: number;
  address: number;
}

function copyIn(
  heap: Float32Array | Uint32Array,
  address: number,
  source: Numbers,
  begin: number,
  end: number,
): void {
  if (end - begin === source.length) heap.set(source, address >> 2);
  else if (Array.isArray(source)) heap.set(source.slice(begin, end), address >> 2);
  else heap.set((source as Floats).subarray(begin, end), address >> 2);
}

function stageIn(
  { core }: Call,
  { operand, part, width, address }: Stage,
  first: number,
  count: number,
): void {
  if (operand.spec.output === 'overwrite') return;
  copyIn(
    operand.spec.kind === 'indices' ? core.words : core.floats,
    address,
    part.array,
    first * width,
    (first + count) * width,
  );
}

function stageOut(
  { core }: Call,
  { operand, part, width, address }: Stage,
  first: number,
  count: number,
): void {
  if (operand.spec.output)
    (part.array as Floats).set(
      core.floats.subarray(address >> 2, (address >> 2) + count * width),
      first * width,
    );
}

/** Copies indexed arrays whole into the arena. False if they do not fit. */
function borrowWhole(call: Call, stages: Stage[]): boolean {
  for (const stage of stages) {
    stage.address = call.core.borrow(4 * stage.part.array.length);
    if (stage.address === 0) return false;
  }
  for (const stage of stages) {
    stage.operand.point(stage.axis, stage.address);
    stageIn(call, stage, 0, call.indexedCount);
  }
  return true;
}

/**
 * Runs a chunk on copies of just the items that its indices name, with the indices renumbered to
 * match.
 */
function runGathered(call: Call, stages: Stage[], indices: Stage, count: number): void {
  const { floats, words } = call.core;
  const localOf = new Map<number, number>();
  for (let at = indices.address >> 2, end = at + count * indices.width; at < end; at++) {
    if (!localOf.has(words[at])) localOf.set(words[at], localOf.size);
    words[at] = localOf.get(words[at]) as number;
  }
  const items = [...localOf.keys()];
  for (const { part, width, address } of stages) {
    items.forEach((item, local) => {
      for (let k = 0; k < width; k++)
        floats[(address >> 2) + local * width + k] = part.array[item * width + k];
    });
  }
  call.runItems(count);
  for (const { operand, part, width, address } of stages) {
    if (!operand.spec.output) continue;
    items.forEach((item, local) => {
      for (let k = 0; k < width; k++)
        (part.array as Floats)[item * width + k] = floats[(address >> 2) + local * width + k];
    });
  }
}

export function stream(call: Call): void {
  const ordered: Stage[] = [];
  const indexed: Stage[] = [];
  for (const operand of call.list) {
    for (let axis = 0; axis < operand.partCount; axis++) {
      (operand.spec.indexed ? indexed : ordered).push({
        operand,
        axis,
        part: operand.parts[axis],
        width: operand.partWidth,
        address: 0,
      });
    }
  }
  try {
    const whole = indexed.filter(({ part }) => part.address === 0);
    const isGathered = !borrowWhole(call, whole);
    const staged = ordered.filter(
      ({ operand, part }) => part.address === 0 || (isGathered && operand === call.indices),
    );
    const itemsNamed = call.indices?.width ?? 0;
    const floatsOf = ({ operand, width }: Stage): number =>
      operand.spec.indexed ? width * itemsNamed : width;
    const scratched = isGathered ? [...staged, ...indexed] : staged;
    // Whole blocks, so that sums are taken as they would be in place.
    const itemBytes = 4 * scratched.reduce((floats, stage) => floats + floatsOf(stage), 0);
    const chunk = Math.min(
      call.count,
      Math.max(1, Math.floor(CHUNK_BYTES / (itemBytes * Sizes.block))) * Sizes.block,
    );
    let address = STREAM_AT;
    for (const stage of scratched) {
      stage.operand.point(stage.axis, (stage.address = address));
      address += aligned(4 * chunk * floatsOf(stage));
    }
    for (let first = 0; first < call.count; first += chunk) {
      const count = Math.min(chunk, call.count - first);
      for (const stage of ordered) {
        if (stage.address) stageIn(call, stage, first, count);
        else stage.operand.point(stage.axis, stage.part.address + 4 * first * stage.width);
      }
      if (isGathered)
        runGathered(
          call,
          indexed,
          staged.find(({ operand }) => operand === call.indices) as Stage,
          count,
        );
      else call.runItems(count);
      for (const stage of staged) stageOut(call, stage, first, count);
    }
    if (!isGathered) for (const stage of whole) stageOut(call, stage, 0, call.indexedCount);
  } finally {
    call.core.returnBorrowed();
    for (const operand of call.list) operand.forget();
  }
}
