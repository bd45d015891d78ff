// Takes rows across calls in the JS back end. They go through memory, since JS engines would box
// each float. Each argument and each result is first written as a channel of its own, of four
// globals. That shows which lanes nothing reads, and they go with the arithmetic that led to them.
import binaryen from 'assemblyscript/binaryen';

/** assembly/core/pack/memory.ts leaves room from this address on. */
const PASSED_AT = 64;
const LANE = /\$passed\.(\d+)\.\w+\.(\d)/.source;
const ACCESS = new RegExp(`global\\.(get|set) (${LANE})`, 'g');
const TIDYING = ['merge-blocks', 'ssa-nomerge', 'simplify-locals', 'vacuum', 'coalesce-locals'];

/** @type {(callee: string, place: number) => string} */
export const argumentOf = (callee, place) => `$passed.${place}.to${callee.slice(1)}`;

/** @type {(callee: string) => string} */
export const resultOf = (callee) => `$passed.0.from${callee.slice(1)}`;

/** @type {(channel: string, lane: number) => string} */
export const laneIn = (channel, lane) => `${channel}.${lane}`;

/** @type {(text: string) => binaryen.Module} */
function tidied(text) {
  const module = binaryen.parseText(text);
  module.setFeatures(
    binaryen.Features.BulkMemory | binaryen.Features.BulkMemoryOpt | binaryen.Features.SignExt,
  );
  module.runPasses([...TIDYING, 'vacuum', ...TIDYING, 'vacuum', 'reorder-locals']);
  return module;
}

/** @type {(text: string) => string} */
function declareLanes(text) {
  const lanes = new Set(text.match(new RegExp(LANE, 'g')));
  const globals = [...lanes].map((lane) => `(global ${lane} (mut f32) (f32.const 0))`);
  return `${text.slice(0, -1)} ${globals.join(' ')})`;
}

/** @type {(text: string) => Set<string>} */
function lanesRead(text) {
  const module = tidied(declareLanes(text));
  const accesses = [...module.emitText().matchAll(ACCESS)];
  module.dispose();
  return new Set(accesses.filter(([, access]) => access === 'get').map(([, , lane]) => lane));
}

/**
 * A lane that is dropped may leave one unread in the next caller up.
 * @type {(text: string) => string}
 */
function dropUnreadLanes(text) {
  const read = lanesRead(text);
  const rest = text.replace(ACCESS, (whole, access, lane) => {
    if (read.has(lane)) return whole;
    return access === 'get' ? 'f32.const 0' : 'drop';
  });
  return rest === text ? text : dropUnreadLanes(rest);
}

/** @type {(text: string) => string} */
const moveLanesToMemory = (text) =>
  text.replace(
    ACCESS,
    (_, access, _name, place, lane) =>
      `f32.${access === 'get' ? 'load' : 'store'} (i32.const ${PASSED_AT + 16 * place + 4 * lane})`,
  );

/**
 * Channels share their addresses, so only the form in memory may be reordered and kept.
 * @param {string} text A module that sets and gets lanes, and does not declare them.
 * @returns {binaryen.Module}
 */
export const moduleWithChannels = (text) => tidied(moveLanesToMemory(dropUnreadLanes(text)));
