// The record of a world. A step is cut into rounds, each with one step of the balls, and a round
// into beats, each with one solve of the contacts. A search for those serves one round or several.
import { indexAt } from '../../../core/lanes/lists';
import { readRow, Row } from '../../../core/lanes/rows';
import { Party } from '../../../collision/members/party';

@unmanaged
export class Stage {
  dim: i32;
  /** A list of `Party` addresses. */
  parties: usize;
  partyCount: i32;

  /** The step, and in it the start of the round. */
  dt: f32;
  elapsed: f32;
  round: f32;
  beat: f32;
  /** 1 / beat. */
  beatRate: f32;
  /** The beats that have been taken in this round. */
  beats: i32;
  /** In 1/s², the greatest lasting acceleration over the depth that it may press: see pace.ts. */
  contactStrain: f32;
  ballStrain: f32;
  /** The same that weight alone could make. */
  leastStrain: f32;

  /**
   * The time that the last search was for, when that ends, and the most that a new one may have.
   */
  horizon: f32;
  searchedUntil: f32;
  longestHorizon: f32;

  /**
   * Lists with room for `capacity` contacts, and for the nodes and the memories that go with them.
   */
  capacity: i32;
  contacts: usize;
  contactsEnd: usize;
  nodes: usize;
  nodesEnd: usize;
  /** What the rounds before the last search left, and what those since will. */
  memories: usize;
  memoryCount: i32;
  nextMemories: usize;
  nextMemoryCount: i32;
  buckets: usize;
  /** The search has run out of room, and is to be run again with more. */
  isFull: i32;

  /** Columns of impacts. */
  impactCapacity: i32;
  impactTotal: i32;
  impactSystemA: usize;
  impactSystemB: usize;
  impactA: usize;
  impactB: usize;
  impactTime: usize;
  impactPoint: usize;
  impactNormal: usize;
  impactSpeed: usize;
  impactImpulse: usize;

  @inline partyAt(index: i32): Party {
    return changetype<Party>(<usize>indexAt(this.parties, index));
  }

  /** The address of a vertex's vector in a live array. */
  @inline vectorAt(array: usize, vertex: i32): usize {
    return array + <usize>(4 * this.dim * vertex);
  }

  @inline velocityOf(party: Party, vertex: i32): Row {
    return readRow(this.vectorAt(party.velocity, vertex), this.dim);
  }
}

export const enum StageRoom {
  /** For each contact of `capacity`. */
  nodesEach = 2,
  memoriesEach = 4,
  bucketsEach = 8,
}
