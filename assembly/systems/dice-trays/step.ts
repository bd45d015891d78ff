// A step takes each tray from visit to visit, in the order of time.
import { greater, lesser } from '../../core/lanes/lanes';
import { norm, square } from '../../core/lanes/rows';
import { parallelFor } from '../../core/threads/team';
import { endRollIfOver } from './rest/sleep';
import { joinReports } from './results/impacts';
import { confine } from './search/walls';
import { advance, Body } from './state/body';
import { carry } from './state/fixed';
import { TrayBatch } from './state/records';
import { isAllAsleep, isTouchedByUser, loadWorld, storeWorld } from './state/transfer';
import { currentWorld, World } from './state/world';
import { visit } from './visit';

/** Fewer trays than this stay on one thread. */
const LEAST_SHARED = 16;
/**
 * The least span of a visit grows as the square of the work done in the slice, and at this much
 * work reaches `COARSEST` of the slice. A throw of five dice does about 30 a slice.
 */
const WORK_BUDGET: f32 = 100000;
const COARSEST: f32 = 1.0 / 16;
/** A slice is about the time in which a die falls by half its gauge, or flies this many gauges. */
const GAUGES_FLOWN: f32 = 32;
const MOST_SLICES: f32 = 1024;
/** Speed alone adds no more, so that an absurd one cannot stall a step. */
const MOST_FOR_SPEED: f32 = 32;

/** In one call. What is left stays in the lag, and is caught up with later. */
const MOST_REPLAYED = 10000;

/** Each slice of a long step has its own budget of work. */
function sliceOf(world: World): f32 {
  const dt = <f32>world.end;
  let gauge: f32 = Infinity;
  let speedSquared: f32 = 0;
  for (let index = 0; index < world.dieCount; index++) {
    gauge = lesser(gauge, world.die(index).gauge);
    speedSquared = greater(speedSquared, square(world.die(index).velocity));
  }
  const falling = sqrt<f32>(norm(world.batch.gravity) / gauge);
  const flying = lesser(MOST_FOR_SPEED / dt, sqrt<f32>(speedSquared) / (GAUGES_FLOWN * gauge));
  const rate = greater(<f32>1 / dt, falling + flying);
  return greater(dt / MOST_SLICES, <f32>1 / rate);
}

@inline function soonestDue(world: World): Body {
  let soonest = world.die(0);
  for (let index = 1; index < world.dieCount; index++) {
    const die = world.die(index);
    soonest = select(die, soonest, die.due < soonest.due);
  }
  return soonest;
}

function runWorld(world: World): void {
  const slice = sliceOf(world);
  let sliceEnd: f64 = 0;
  for (let die = soonestDue(world); die.due < world.end; die = soonestDue(world)) {
    assert(die.due >= world.now, 'visits come in the order of time');
    world.now = die.due;
    if (world.now >= sliceEnd) {
      sliceEnd = world.now + slice;
      world.work = 1;
    }
    const spent = lesser(1, <f32>world.work / WORK_BUDGET);
    world.leastSpan = slice * COARSEST * spent * spent;
    visit(world, die);
  }
}

/** Steps a tray that has been loaded, and stores it. */
function stepWorld(world: World): void {
  if (world.dieCount > 0) runWorld(world);
  if (world.isTrayMoving) carry(world, world.end);
  for (let place = 0; place < world.dieCount; place++) {
    const die = world.die(place);
    advance(die, world.end);
    if (world.isDisturbed && !die.isFixed) confine(world, die);
  }
  endRollIfOver(world);
  storeWorld(world);
}

/**
 * A roll is chaotic, so a chosen one ends as it was rehearsed only in the same steps. The tray
 * takes as many of those as bring it nearest to the caller's clock.
 */
function replay(world: World, batch: TrayBatch, index: i32): void {
  const tray = batch.tray(index);
  const dt = tray.rehearsedDt;
  let lag = tray.lag + batch.dt;
  for (let step = 0; step < MOST_REPLAYED && lag > <f32>0.5 * dt; step++, lag -= dt) {
    loadWorld(world, batch, index, dt, false);
    world.start = batch.dt - lag;
    stepWorld(world);
    if (!isAllAsleep(batch, tray)) continue;
    tray.rehearsedDt = tray.lag = 0;
    return;
  }
  tray.lag = lag;
}

function stepTrays(context: usize, begin: i32, end: i32): void {
  const batch = changetype<TrayBatch>(context);
  const world = currentWorld();
  world.listsImpacts = true;
  for (let index = begin; index < end; index++) {
    const tray = batch.tray(index);
    tray.impactCount = tray.hasGivenUp = 0;
    const wakes = isTouchedByUser(batch, index);
    if (!wakes && isAllAsleep(batch, tray)) continue;
    if (wakes) tray.rehearsedDt = tray.lag = 0;
    if (tray.rehearsedDt > 0) {
      replay(world, batch, index);
    } else {
      loadWorld(world, batch, index, batch.dt, wakes);
      stepWorld(world);
    }
  }
}

export function traysStep(batch: TrayBatch): void {
  parallelFor(stepTrays, changetype<usize>(batch), batch.trayCount, 1, LEAST_SHARED);
  joinReports(batch);
}

/** Steps one tray, listing no impacts, until its dice sleep. Says whether they did in `steps`. */
export function traysRehearse(batch: TrayBatch, index: i32, steps: i32): bool {
  const world = currentWorld();
  world.listsImpacts = false;
  for (let step = 0; step < steps; step++) {
    loadWorld(world, batch, index, batch.dt, false);
    stepWorld(world);
    if (isAllAsleep(batch, batch.tray(index))) return true;
  }
  return false;
}
