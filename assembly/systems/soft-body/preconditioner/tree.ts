import { parallelFor } from '../../../core/threads/team';
import { addressAt, Front, Solid, Tree } from '../state/body';

export type FrontTask = (body: Solid, front: Front) => void;

@unmanaged class Level {
  body: Solid;
  task: FrontTask;
  fronts: usize;
}

const LEVEL = changetype<Level>(memory.data(offsetof<Level>(), 64));
/** Below this many vertices, waking threads costs more than it saves. */
const LEAST_SHARED = 400;

function visitFronts(context: usize, begin: i32, end: i32): void {
  const level = changetype<Level>(context);
  for (; begin < end; begin++)
    level.task(level.body, changetype<Front>(level.fronts + <usize>begin * offsetof<Front>()));
}

/**
 * Runs `task` on every front: upwards, children come before their parent, and downwards after it.
 */
export function sweep(body: Solid, tree: Tree, task: FrontTask, isUpward: bool): void {
  LEVEL.body = body;
  LEVEL.task = task;
  for (let step = 0; step < tree.depth; step++) {
    const depth = isUpward ? tree.depth - 1 - step : step;
    LEVEL.fronts = addressAt(tree.levels, depth);
    const count = <i32>((addressAt(tree.levels, depth + 1) - LEVEL.fronts) / offsetof<Front>());
    parallelFor(
      visitFronts,
      changetype<usize>(LEVEL),
      count,
      1,
      body.count < LEAST_SHARED ? count + 1 : 2,
    );
  }
}
