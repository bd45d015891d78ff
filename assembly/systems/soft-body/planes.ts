// Puts tangent planes in the obstacles' place, where measuring them at every move would mislead.
import { anyObstacleMoves, obstacleCount } from '../../collision/obstacles/table';
import { Solid, Vector } from './state/body';
import { surveyFaces } from './faces';
import { beginSurvey, surveyVertices } from './obstacles';
import { softBodyLargest } from './state/vectors';

/** A little over √3: the longest that a move can be, for its largest component. */
const LONGEST_FOR_LARGEST: f32 = 1.75;
/** A plane is kept if the prediction comes within this share of its travel. */
const NEAR_MISS: f32 = 0.25;

function freeze(body: Solid): void {
  surveyVertices(body);
  if (body.hasSurfaceContact) surveyFaces(body);
  body.isFrozen = 1;
}

/**
 * The planes that are seen from where the stage begins, and that `Vector.move` comes near. False,
 * with nothing done, if nothing moves by more than `leastTravel`.
 */
export function softBodyFreezeAtStart(body: Solid, leastTravel: f32): bool {
  if (obstacleCount() == 0) return false;
  const travel = LONGEST_FOR_LARGEST * softBodyLargest(body, Vector.move);
  if (!(travel > leastTravel || anyObstacleMoves())) return false;
  const start = <f32>(body.time - body.dt - body.lead);
  beginSurvey(body, Vector.lastMove, max<f32>(start, 0), travel, NEAR_MISS * travel);
  freeze(body);
  return true;
}

/** The planes that are within `reach` after `Vector.move`. */
export function softBodyFreeze(body: Solid, reach: f32): void {
  beginSurvey(body, Vector.move, <f32>body.time, reach, reach);
  freeze(body);
}
