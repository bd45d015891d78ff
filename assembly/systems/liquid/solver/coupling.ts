// The pressure on walls. Those that yield are unknowns of the same solve, so a light body is not
// thrown by a pressure that only a fixed one would meet (Batty, Bertails and Bridson, "A fast
// variational framework for accurate solid-fluid coupling", 2007).
import { inner, makeRow, Row, square, times } from '../../../core/lanes/rows';
import { LIQUID } from '../state/record';
import {
  answerOf,
  clearTrialOf,
  closeTrial,
  followWall,
  openTrial,
  pushWall,
  tryImpulse,
} from '../walls/bodies';
import { Shore, SHORE_BYTES } from '../walls/shore';
import { Owner, Wall } from '../walls/wall';

/** What is done to each wall that the liquid presses on. */
export const enum WallJob {
  /** The weight of the liquid between a node and the wall, where the pressure is not the node's. */
  bearSliver,
  /** A wall that moves drives liquid through the faces that it blocks. */
  addFlow,
  bearPressure,
  /** These three are for the walls that yield. */
  clearTrial,
  tryPressure,
  addAnswer,
}

@inline function addToFirstLane(address: usize, value: f32): void {
  store<f32>(address, load<f32>(address) + value);
}

/**
 * Returns, for `addFlow`, 1 if the wall yields; and for `addAnswer`, its share of the curvature.
 */
@inline function doJob(job: WallJob, shore: Shore, wall: Wall): f32 {
  const unknown = shore.node.unknown;
  const toFoot = times(wall.normal, -wall.distance);
  const foot = shore.node.position + toFoot;
  const perPressure = times(wall.area, LIQUID.cellMass);
  if (job == WallJob.bearSliver) {
    const pressure = (inner(LIQUID.gravity, toFoot) * LIQUID.substep) / LIQUID.cell;
    pushWall(wall, foot, times(perPressure, pressure), LIQUID.time);
  } else if (job == WallJob.addFlow) {
    followWall(wall, foot, LIQUID.time);
    addToFirstLane(LIQUID.residuals + unknown, -inner(wall.area, wall.velocity));
    return <f32>(<i32>wall.yields);
  } else if (job == WallJob.bearPressure) {
    pushWall(wall, foot, times(perPressure, load<f32>(LIQUID.solutions + unknown)), LIQUID.time);
  } else if (job == WallJob.clearTrial) {
    clearTrialOf(wall);
  } else if (job == WallJob.tryPressure) {
    tryImpulse(wall, foot, times(perPressure, load<f32>(LIQUID.directions + unknown)));
  } else {
    const flow = inner(wall.area, answerOf(wall, foot));
    addToFirstLane(LIQUID.products + unknown, flow);
    return flow * load<f32>(LIQUID.directions + unknown);
  }
  return 0;
}

/** Returns the sum of what the job returns. */
export function forPressedWalls(job: WallJob): f32 {
  let sum: f32 = 0;
  for (let at = LIQUID.shores, end = LIQUID.shoresEnd; at < end; at += SHORE_BYTES) {
    const shore = changetype<Shore>(at);
    for (let place = 0; place < shore.wallCount; place++) {
      const wall = shore.wallAt(place);
      const isLeftOut = job >= WallJob.clearTrial ? !wall.yields : wall.owner == Owner.bounds;
      if (!isLeftOut && square(wall.area) > 0) sum += doJob(job, shore, wall);
    }
  }
  return sum;
}

/** Adds to the solver's products the flow that the walls' yielding makes. Returns its curvature. */
export function addYielding(): Row {
  openTrial();
  forPressedWalls(WallJob.clearTrial);
  forPressedWalls(WallJob.tryPressure);
  closeTrial();
  return makeRow(forPressedWalls(WallJob.addAnswer), 0, 0);
}

/** After the walls have been pushed. */
export function followWalls(): void {
  for (let at = LIQUID.shores, end = LIQUID.shoresEnd; at < end; at += SHORE_BYTES) {
    const shore = changetype<Shore>(at);
    for (let place = 0; place < shore.wallCount; place++) {
      const wall = shore.wallAt(place);
      if (wall.yields)
        followWall(wall, shore.node.position - times(wall.normal, wall.distance), LIQUID.time);
    }
  }
}
