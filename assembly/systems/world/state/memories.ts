// What one round leaves to the next, by the features that it is about. It is all of a world's
// state.
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { Row, withoutW, zeroRow } from '../../../core/lanes/rows';
import { Party } from '../../../collision/members/party';
import { Stage, StageRoom } from './stage';

export const enum Topic {
  /** A vertex: its own acceleration, and that of a ball's spin or a solid's steady force. */
  gain,
  /**
   * A vertex and another party: the normal of its side, doubled if it is through, and where it was.
   */
  side,
  /** A vertex and an element: the force of their contact, its torque, and its steady load. */
  pointForce,
  /** Two edges: the same, and their normal. */
  edgeForce,
  edgeSide,
}

@unmanaged export class MemoryKey {
  /** A `Topic`, and above it the party. */
  subject: i32;
  feature: i32;
  other: i32;
  otherFeature: i32;
}

@unmanaged export class Memory extends MemoryKey {
  first: Row;
  /** Its w is a contact's steady load. */
  second: Row;
}

/** The key that `recall` and `remember` take. */
export const KEY = changetype<MemoryKey>(memory.data(offsetof<MemoryKey>(), 16));

@inline export function setKey(
  topic: Topic,
  party: Party,
  feature: i32,
  other: i32,
  otherFeature: i32,
): void {
  KEY.subject = topic + 8 * party.id;
  KEY.feature = feature;
  KEY.other = other;
  KEY.otherFeature = otherFeature;
}

@inline export function copyKey(to: MemoryKey, from: MemoryKey): void {
  to.subject = from.subject;
  to.feature = from.feature;
  to.other = from.other;
  to.otherFeature = from.otherFeature;
}

@inline function memoryAt(list: usize, index: i32): Memory {
  return changetype<Memory>(list + <usize>index * offsetof<Memory>());
}

/** A power of two, at least twice the count. */
@inline function bucketCount(stage: Stage): i32 {
  return 1 << (32 - clz(2 * stage.memoryCount - 1));
}

@inline function hashOf(key: MemoryKey): i32 {
  const sum =
    key.subject * 0x1b873593 +
    key.feature * 0x2c1b3c6d +
    key.other * 0x297a2d39 +
    key.otherFeature * 0x3d4d51cb;
  return sum ^ (sum >>> 15);
}

/** Before a search. */
export function indexMemories(stage: Stage): void {
  stage.nextMemoryCount = 0;
  if (stage.memoryCount == 0) return;
  const mask = bucketCount(stage) - 1;
  assert(mask < StageRoom.bucketsEach * stage.capacity, 'the table has room for the memories');
  memory.fill(stage.buckets, 0, <usize>(4 * (mask + 1)));
  for (let index = 0; index < stage.memoryCount; index++) {
    const kept = memoryAt(stage.memories, index);
    let bucket = hashOf(kept) & mask;
    while (indexAt(stage.buckets, bucket) != 0) bucket = (bucket + 1) & mask;
    setIndex(stage.buckets, bucket, changetype<i32>(kept));
  }
}

const NOTHING = changetype<Memory>(memory.data(offsetof<Memory>(), 16));

/** One that is not there holds zeros. */
export function recall(stage: Stage): Memory {
  if (stage.memoryCount == 0) return NOTHING;
  const mask = bucketCount(stage) - 1;
  let bucket = hashOf(KEY) & mask;
  for (; indexAt(stage.buckets, bucket) != 0; bucket = (bucket + 1) & mask) {
    const kept = changetype<Memory>(<usize>indexAt(stage.buckets, bucket));
    const differences =
      (kept.subject ^ KEY.subject) |
      (kept.feature ^ KEY.feature) |
      (kept.other ^ KEY.other) |
      (kept.otherFeature ^ KEY.otherFeature);
    if (differences == 0) return kept;
  }
  return NOTHING;
}

export function remember(stage: Stage, first: Row, second: Row, load: f32 = 0): void {
  assert(stage.nextMemoryCount < StageRoom.memoriesEach * stage.capacity, 'a memory has room');
  const kept = memoryAt(stage.nextMemories, stage.nextMemoryCount++);
  copyKey(kept, KEY);
  // Adding 0 turns −0 into 0, and no spare lane gets into a snapshot.
  kept.first = withoutW(first) + zeroRow();
  kept.second = withoutW(second) + f32x4(0, 0, 0, load);
}

/** For a search, which may leave one memory for each contact of `capacity`. */
export function rememberSide(stage: Stage, first: Row, second: Row): void {
  if (stage.nextMemoryCount < stage.capacity) remember(stage, first, second);
  else stage.isFull = 1;
}

@inline export function isRemembered(kept: Memory): bool {
  return kept != NOTHING;
}

/** Drops what is about a party that leaves, and follows those after it to their new places. */
export function worldForgetParty(stage: Stage, id: i32): void {
  let count = 0;
  for (let index = 0; index < stage.memoryCount; index++) {
    const kept = memoryAt(stage.memories, index);
    const hasOther = (kept.subject & 7) != Topic.gain;
    if (kept.subject >> 3 == id || (hasOther && kept.other == id)) continue;
    if (kept.subject >> 3 > id) kept.subject -= 8;
    if (hasOther && kept.other > id) kept.other--;
    memory.copy(
      changetype<usize>(memoryAt(stage.memories, count++)),
      changetype<usize>(kept),
      offsetof<Memory>(),
    );
  }
  stage.memoryCount = count;
}
