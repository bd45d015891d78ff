// A system's obstacles travel through the whole step, while the system takes it in intervals.
import { findBounds, speedWithin } from '../../collision/obstacles/bounds';
import { movePose } from '../../collision/obstacles/motion';
import { isIgnored } from '../../collision/obstacles/prepare';
import { obstacleAt, TABLE } from '../../collision/obstacles/table';
import { updateTree } from '../../collision/obstacles/tree';
import { times, uniformRow, zeroRow } from '../../core/lanes/rows';
import { areBoxesApart } from './search/pace';
import { Party, PartyKind } from '../../collision/members/party';

/**
 * Makes the table that of the next interval, which leaves `later` seconds of the step. Before the
 * first, it is that of the whole step.
 */
export function worldRetimeObstacles(seconds: f32, later: f32, isFirst: bool): void {
  const shift = isFirst ? -later : seconds;
  TABLE.dt = seconds;
  TABLE.later = later;
  for (let index = 0; index < TABLE.count; index++) {
    const obstacle = obstacleAt(index);
    if (obstacle.isMoving && shift != 0) {
      const scale = obstacle.growth * shift + 1;
      movePose(
        obstacle,
        obstacle,
        times(obstacle.velocity, shift),
        times(obstacle.spin, shift),
        scale,
      );
      if (scale > 0) obstacle.growth /= scale;
    }
    if (!isFirst) {
      // What is new, or has jumped, was met in the first interval, and had its weight in it.
      obstacle.previous = max(obstacle.previous, 0);
      obstacle.jumps = false;
      obstacle.weight = zeroRow();
    }
    if (!isIgnored(obstacle)) findBounds(obstacle);
  }
  updateTree();
}

/** For a table that has been put back as it was. The tree is not part of it. */
export function worldResumeObstacles(): void {
  updateTree();
}

/** For the table of the whole step: how fast its obstacles could make a party go. */
export function worldDrivenSpeed(party: Party): f32 {
  const margin = uniformRow(party.mostRadius + party.size, 3);
  let fastest: f32 = 0;
  for (let index = 0; party.count > 0 && index < TABLE.count; index++) {
    const obstacle = obstacleAt(index);
    if (
      !obstacle.isMoving ||
      areBoxesApart(obstacle.low, obstacle.high, party.low - margin, party.high + margin)
    )
      continue;
    fastest = max(fastest, speedWithin(index, party.low, party.high));
  }
  return party.kind == PartyKind.balls ? fastest * 2 : fastest;
}
