// Keeps a contact's geometry up with its nodes, between two searches.
import { weighContact } from '../../../collision/contacts/law';
import { Element } from '../../../collision/members/party';
import { lesser } from '../../../core/lanes/lanes';
import { across, inner, norm, over, Row, square } from '../../../core/lanes/rows';
import { BOTH, BothSides, Meeting, NONE, NoSide } from '../state/meeting';

/** An element is measured again when it has tilted by this share of the contact's thickness. */
const MOST_TILT: f32 = 0.005;

@inline function hasTilted(meeting: Meeting): bool {
  const early = abs(meeting.tiltOf(meeting.nodeB) - meeting.tiltB);
  const late = abs(meeting.tiltOf(meeting.nodeC) - meeting.tiltC);
  return early + late > MOST_TILT * meeting.thickness;
}

/**
 * A face that rocks on a ball rolls over it. Were it to pivot on one point it would cut in, and to
 * push it out again would be work from nowhere.
 */
function followNearestPoint(meeting: Meeting, element: Element): void {
  const origin = meeting.nodeB.position;
  const weights = element.closestTo(
    meeting.nodeA.position - origin,
    meeting.nodeC.position - origin,
    meeting.nodeD.position - origin,
  );
  meeting.weights = f32x4(1, -weights.x, -weights.y, -weights.z);
  meeting.isRound = !element.isWithin(weights);
  const offset = meeting.offset;
  if (inner(offset, meeting.normal) > meeting.thickness * 0.5)
    meeting.normal = over(offset, norm(offset));
  meeting.noteTilts();
  weighContact<BothSides, NoSide>(meeting, BOTH, NONE);
}

/** Before a beat. A contact with no load does no work, so it is left as it is. */
@inline export function followElement(meeting: Meeting): void {
  const element = meeting.element;
  if (element && meeting.steadyLoad > 0 && hasTilted(meeting)) followNearestPoint(meeting, element);
}

/** For another round, in which the vertex may have moved along its element. */
export function resumeMeeting(meeting: Meeting): void {
  const element = meeting.element;
  meeting.nextBeat = 0;
  if (element && square(meeting.force) > 0) followNearestPoint(meeting, element);
}

/** The gap, with what passing a round surface adds to it in a beat. */
@inline export function measureGap(meeting: Meeting, velocity: Row, beat: f32): f32 {
  const offset = meeting.offset;
  const height = inner(offset, meeting.normal);
  if (!meeting.isRound || !(height > meeting.thickness * 0.5)) return height - meeting.thickness;
  const distance = norm(offset);
  meeting.normal = over(offset, distance);
  const bulge = (square(across(velocity, meeting.normal)) * beat * beat) / (distance * 2);
  return distance - meeting.thickness + lesser(bulge, meeting.thickness);
}
