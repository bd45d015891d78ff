// Readies a party for a liquid, which finds its own contacts in each beat: the party's tree is
// built, and the vertices that the liquid may push get nodes.
import { Party } from '../../../collision/members/party';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { Row, uniformRow } from '../../../core/lanes/rows';
import { hasRoomForNodes, nodeOf } from '../state/node';
import { Stage } from '../state/stage';
import { areBoxesApart } from './pace';
import { buildTrees } from './shapes';

export function wet(stage: Stage, party: Party, liquid: Party, reach: f32): void {
  const margin = uniformRow(party.mostRadius + liquid.mostRadius + reach, 3);
  const low = liquid.low - margin;
  const high = liquid.high + margin;
  if (!party.isBuilt) buildTrees(party);
  for (let index = 0; index < party.elementCount; index++) {
    const element = party.elementAt(index);
    const a = party.placeOf(element.a);
    const b = party.placeOf(element.b);
    const c = party.placeOf(element.c);
    const least = minimum<Row>(a, minimum<Row>(b, c));
    if (areBoxesApart(least, maximum<Row>(a, maximum<Row>(b, c)), low, high)) continue;
    if (!hasRoomForNodes(stage)) {
      stage.isFull = 1;
      return;
    }
    nodeOf(stage, party, element.a);
    nodeOf(stage, party, element.b);
    nodeOf(stage, party, element.c);
    party.isWet = liquid.isTouched = 1;
  }
}
