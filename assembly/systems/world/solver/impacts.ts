// Records an impact between two systems for the user.
import { setFloat, setIndex } from '../../../core/lanes/lists';
import { times, writeRow, zeroRow } from '../../../core/lanes/rows';
import { Meeting } from '../state/meeting';
import { Node } from '../../../collision/members/node';
import { Stage } from '../state/stage';

/** Of the second party's nodes, the one that is nearest to the contact. */
function nearestNodeOf(meeting: Meeting): Node {
  const weights = meeting.weights;
  if (weights.y < weights.z && weights.y < weights.w) return meeting.nodeB;
  return weights.z < weights.w ? meeting.nodeC : meeting.nodeD;
}

export function reportImpact(stage: Stage, meeting: Meeting): void {
  const entry = stage.impactTotal++;
  if (entry >= stage.impactCapacity) return;
  const own = meeting.nodeA;
  const other = nearestNodeOf(meeting);
  const isSwapped = other.party.id < own.party.id;
  const a = isSwapped ? other : own;
  const b = isSwapped ? own : other;
  const along = times(meeting.nodeB.position - own.position, max<f32>(meeting.weights.y, 0));
  const point = own.position + along - times(meeting.normal, own.party.radiusOf(own.vertex));
  setIndex(stage.impactSystemA, entry, a.party.id);
  setIndex(stage.impactSystemB, entry, b.party.id);
  setIndex(stage.impactA, entry, a.vertex);
  setIndex(stage.impactB, entry, b.vertex);
  setFloat(stage.impactTime, entry, stage.elapsed + <f32>stage.beats * stage.beat);
  setFloat(stage.impactSpeed, entry, meeting.closing);
  setFloat(stage.impactImpulse, entry, meeting.load);
  writeRow(stage.vectorAt(stage.impactPoint, entry), stage.dim, point);
  // Adding 0 turns −0 into 0.
  writeRow(
    stage.vectorAt(stage.impactNormal, entry),
    stage.dim,
    zeroRow() + (isSwapped ? meeting.normal : -meeting.normal),
  );
}
