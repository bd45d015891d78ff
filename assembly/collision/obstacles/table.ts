// The obstacles of the current call or step. src/collision/obstacles/ writes what the user gave,
// and prepare.ts works out the rest.
import { Row } from '../../core/lanes/rows';
import { Address } from '../../core/pack/memory';
import { Shape } from './shape';

export const enum TableLayout {
  capacity = 4096,
  /** Bytes from `Address.obstacles` to the table's header, its first record, and its tree. */
  header = 0,
  records = 0x80,
  tree = 0x160080,
  /** Bytes from one record to the next. */
  stride = 352,
}

/** Where an obstacle is. It is always in 3D: a 1D or 2D one has zeros on the axes that it lacks. */
@unmanaged export class Pose {
  /** A centre, a point of a plane, the start of a capsule or the origin of a grid. */
  position: Row;
  /** A plane's unit normal, or a capsule's end − start. */
  direction: Row;
  /** The own axes of a box, a mesh or a sphere, in world coordinates. */
  axisX: Row;
  axisY: Row;
  axisZ: Row;
}

/** Its own pose is the one at the end of the step. */
@unmanaged export class Obstacle extends Pose {
  /** A box's half extents, or a grid's spacing. */
  size: Row;
  /** The normal at a point that has no nearest surface point, such as a sphere's centre. */
  wayOut: Row;
  conveyor: Row;
  /** Of its pivot, and its angular velocity about that. */
  velocity: Row;
  spin: Row;
  /** The box that it stays in for the whole step. It may be infinite, or empty. */
  low: Row;
  high: Row;
  /** How far pushes have moved and turned its last pose since `hasDrifted` said so. */
  drift: Row;
  driftTurn: Row;
  /** The velocity that its weight gives it in this step. See coupling.ts. */
  weight: Row;

  /** src/ writes whole words, so each flag of its own is followed by a word. */
  hasConveyor: bool;
  shape: Shape;
  /** 1, or −1 for a container. */
  side: f32;
  radius: f32;
  /** These two are negative where the system's own apply. */
  friction: f32;
  restitution: f32;
  inverseMass: f32;
  isSensor: bool;
  group: u32;
  mask: u32;
  /** A grid's samples along each axis. */
  samplesX: i32;
  samplesY: i32;
  samplesZ: i32;
  /** The address of a grid's values, or of a mesh. */
  data: usize;
  /** It jumps to its pose, and does not travel there. */
  jumps: bool;
  /** Its index in the last step, or −1. */
  previous: i32;
  /** An open mesh that lets through what comes from behind. */
  isOneWay: bool;
  /** The pivot is this share of `direction` from `position`. It is 0 but for a capsule. */
  pivot: f32;
  /** The share of its last length by which a capsule grows in a second. */
  growth: f32;
  /** No point of its surface is faster. For a plane, it leaves turning out. */
  speed: f32;
  /** The address of its lane in the tree. */
  slot: usize;

  isMoving: bool;
  isTurning: bool;
  /** See changes.ts. */
  isChanged: bool;
  /** It has one contact at most and no joins, so its nearest point is the whole truth. */
  isPlain: bool;
  /** One feature of it can curve towards a point that moves along it. */
  isConcave: bool;
  /** The normal of one feature can jump. */
  isRough: bool;
}

@unmanaged export class TableHeader {
  /** Infinity on the axes that the scene lacks, else 0. */
  lacking: Row;
  /** The system's, which another engine's bodies are taken to share. */
  gravity: Row;
  /** The system sees sensors, and obstacles with an empty group or mask. */
  hasSensors: bool;
  count: i32;
  dim: i32;
  dt: f32;
  /** For coupling.ts: the share of the way to its aim that an obstacle makes up in a step. */
  catchUp: f32;
  /** And how many steps ahead it aims. */
  lead: f32;
  /** And the share of its body's coming weight that it starts a step with. */
  weight: f32;
  /** In a world, which takes a step in intervals: what is left of it after this one. */
  later: f32;
  /** Arrays of `KeptPose`: one to read, and one to fill. Either may be 0. */
  lastPoses: usize;
  nextPoses: usize;
  /** Where reactions are summed, or 0. */
  reactions: usize;
  /** Of the tree, when it was built. */
  treeCost: f32;
  /** Changes whenever a grid gives a value that is not finite, so that src/ scans it again. */
  badSamples: u32;
  /** The table is for `contact`, to which an open mesh is solid at any depth. */
  isPenalty: bool;
  anyMoves: bool;
  anyYields: bool;
  /** A solid box may lie against another, or against a plane. */
  hasJoins: bool;
}

export const TABLE = changetype<TableHeader>(<usize>Address.obstacles + TableLayout.header);

@inline export function obstacleAt(index: i32): Obstacle {
  const first = <usize>Address.obstacles + TableLayout.records;
  return changetype<Obstacle>(first + <usize>index * TableLayout.stride);
}

@inline export function obstacleCount(): i32 {
  return TABLE.count;
}

@inline export function anyObstacleMoves(): bool {
  return TABLE.anyMoves;
}

@inline export function anyObstacleYields(): bool {
  return TABLE.anyYields;
}

@inline export function frictionWith(index: i32, own: f32): f32 {
  const friction = obstacleAt(index).friction;
  return friction < 0 ? own : friction;
}

@inline export function restitutionWith(index: i32, own: f32): f32 {
  const restitution = obstacleAt(index).restitution;
  return restitution < 0 ? own : restitution;
}

@inline export function meetsGroups(index: i32, group: u32, mask: u32): bool {
  const obstacle = obstacleAt(index);
  return (obstacle.group & mask) != 0 && (obstacle.mask & group) != 0;
}

@inline export function isSolidBox(obstacle: Obstacle): bool {
  return obstacle.shape == Shape.box && obstacle.side > 0;
}

@inline export function isHollowBox(obstacle: Obstacle): bool {
  return obstacle.shape == Shape.box && obstacle.side < 0;
}

@inline export function isMesh(obstacle: Obstacle): bool {
  return obstacle.shape == Shape.mesh;
}
