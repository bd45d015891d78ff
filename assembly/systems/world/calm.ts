// Tells whether the systems that touch are at rest, by the rule of a heap of balls: all must be too
// slow to go a hundredth of their size in many times √(size / gravity).
import { markWords, mix } from '../../core/lanes/checksum';
import { readRow, square, times } from '../../core/lanes/rows';
import { spinAt } from './state/node';
import { Party } from '../../collision/members/party';
import { Stage } from './state/stage';

const CALM_TIMES: f32 = 16;
const CALM_SHARE: f32 = 0.01;
/** Without gravity, all must be quite still for so many steps. */
const STILL_STEPS: f32 = 32;

function fastestOf(stage: Stage, party: Party): f32 {
  let fastest: f32 = 0;
  for (let vertex = 0; vertex < party.count; vertex++) {
    const speed = square(readRow(stage.vectorAt(party.velocity, vertex), stage.dim));
    const rimSpeed = square(times(spinAt(stage, party, vertex), party.radiusOf(vertex)));
    fastest = max(fastest, max(speed, rimSpeed));
  }
  return sqrt<f32>(fastest);
}

/** After a step: the share of the way to sleep that it has brought, or −1 if anything moves. */
export function worldCalm(stage: Stage): f32 {
  let size: f32 = 0;
  let weight: f32 = 0;
  for (let index = 0; index < stage.partyCount; index++) {
    const party = stage.partyAt(index);
    if (!party.isEngaged) continue;
    size = max(size, party.size);
    weight = max(weight, party.weight);
  }
  const rate = sqrt<f32>(weight / size) / CALM_TIMES;
  for (let index = 0; index < stage.partyCount; index++) {
    const party = stage.partyAt(index);
    if (party.isEngaged && fastestOf(stage, party) > CALM_SHARE * size * rate) return -1;
  }
  return rate > 0 ? rate * stage.dt : <f32>1 / STILL_STEPS;
}

/** Goes on with a checksum, for the arrays and the shape that the world knows of a party. */
export function worldMarkParty(party: Party, dim: i32, mark: u32): u32 {
  const count = party.count;
  mark = markWords(party.position, dim * count, mix(mark, party.elementCount));
  mark = markWords(party.velocity, dim * count, mark);
  mark = markWords(party.force, dim * count, mark);
  mark = markWords(party.inverseMass, count, mark);
  mark = markWords(party.radius, count, mark);
  return party.spin == 0 ? mark : markWords(party.spin, dim == 3 ? 3 * count : count, mark);
}
