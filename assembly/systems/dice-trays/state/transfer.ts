// Between a tray's records and live arrays, and the world that a step works on.
import {
  cross,
  differs,
  norm,
  over,
  readRow,
  Row,
  writeRow,
  zeroRow,
} from '../../../core/lanes/rows';
import {
  compose,
  inverseOf,
  normalised,
  noRotation,
  rotate,
  setAxes,
  turnBetween,
} from '../../../geometry/rotations/quaternions';
import { Body, momentumOf } from './body';
import { carry, fix } from './fixed';
import { DieRecord, DieStatus, TrayBatch, TrayRecord, TraySizes } from './records';
import { World } from './world';

/**
 * As a share of what gravity gives in a step: the largest jump of a tray's velocity that is eased.
 */
const LARGEST_EASED_JUMP: f32 = 2;

@inline function vectorAt(array: usize, index: i32): Row {
  return readRow(array + 12 * <usize>index, 3);
}

@inline function setVector(array: usize, index: i32, vector: Row): void {
  writeRow(array + 12 * <usize>index, 3, vector);
}

@inline function rotationAt(array: usize, index: i32): Row {
  return v128.load(array + 16 * <usize>index);
}

@inline function hasTrayMoved(batch: TrayBatch, index: i32): bool {
  const tray = batch.tray(index);
  return (
    differs(vectorAt(batch.trayPosition, index), tray.seenPosition) ||
    differs(rotationAt(batch.trayRotation, index), tray.seenRotation)
  );
}

@inline function isWritten(batch: TrayBatch, index: i32): bool {
  const record = batch.die(index);
  return (
    differs(vectorAt(batch.position, index), record.seenPosition) ||
    differs(rotationAt(batch.rotation, index), record.seenRotation) ||
    differs(vectorAt(batch.velocity, index), record.seenVelocity) ||
    differs(vectorAt(batch.angularVelocity, index), record.seenSpin)
  );
}

/** Whether the user has changed anything of a tray since the last step. That wakes all its dice. */
@inline export function isTouchedByUser(batch: TrayBatch, index: i32): bool {
  const tray = batch.tray(index);
  if (hasTrayMoved(batch, index) || differs(batch.gravity, tray.seenGravity)) return true;
  for (let die = tray.firstDie; die < tray.firstDie + tray.dieCount; die++) {
    if (isWritten(batch, die)) return true;
  }
  return false;
}

@inline export function isAllAsleep(batch: TrayBatch, tray: TrayRecord): bool {
  for (let die = tray.firstDie; die < tray.firstDie + tray.dieCount; die++) {
    if (batch.die(die).status < DieStatus.asleep) return false;
  }
  return true;
}

/** The tray travels and turns steadily from its last pose to the live one. */
@inline function loadTray(world: World): void {
  const batch = world.batch;
  const record = world.record;
  const tray = world.tray;
  tray.position = tray.velocity = tray.acceleration = tray.spin = tray.torque = zeroRow();
  tray.attitude = normalised(record.seenRotation);
  setAxes(tray.axes, tray.attitude);
  world.isTrayMoving = hasTrayMoved(batch, world.trayIndex);
  if (world.isTrayMoving) {
    const rotation = rotationAt(batch.trayRotation, world.trayIndex);
    tray.velocity = over(
      vectorAt(batch.trayPosition, world.trayIndex) - record.seenPosition,
      <f32>world.end,
    );
    if (differs(rotation, record.seenRotation))
      tray.spin = over(turnBetween(tray.attitude, normalised(rotation)), <f32>world.end);
  }
  tray.solvedVelocity = tray.velocity;
  tray.solvedSpin = tray.momentum = tray.spin;
  tray.time = 0;
  tray.radius = tray.gauge = Infinity;
  tray.status = DieStatus.flying;
  tray.isIsotropic = true;
  tray.isSlow = tray.isSlipping = false;
}

/** Takes from the live arrays what the user has written, and the rest from the record. */
@inline export function loadDie(
  die: Body,
  batch: TrayBatch,
  tray: TrayRecord,
  index: i32,
): void {
  const record = batch.die(index);
  const shape = record.shape;
  const position = vectorAt(batch.position, index);
  const rotation = rotationAt(batch.rotation, index);
  const isTurned = differs(rotation, record.seenRotation);
  die.shape = shape;
  die.isIsotropic = shape.isIsotropic;
  die.size = record.size;
  die.radius = shape.radius * record.size;
  die.gauge = shape.gauge * record.size;
  die.inverseMass = tray.massUnit / record.mass;
  die.inverseInertia = (shape.inverseInertia * die.inverseMass) / (record.size * record.size);
  die.position = record.offset;
  die.attitude = record.attitude;
  if (record.status >= DieStatus.kept) {
    const trayAttitude = normalised(tray.seenRotation);
    die.position = rotate(trayAttitude, die.position);
    die.attitude = compose(trayAttitude, die.attitude);
  }
  if (differs(position, record.seenPosition)) die.position = position - tray.seenPosition;
  if (isTurned) die.attitude = normalised(rotation);
  setAxes(die.axes, die.attitude);
  die.velocity = vectorAt(batch.velocity, index);
  die.spin = vectorAt(batch.angularVelocity, index);
  const isSpun =
    isTurned || differs(die.spin, record.seenSpin) || record.status == DieStatus.placed;
  die.momentum = isSpun ? momentumOf(die, die.spin) : record.momentum;
  die.acceleration = die.torque = zeroRow();
  die.gravity = batch.gravity;
  die.index = index - tray.firstDie;
  die.separated = die.heldPoints = 0;
  die.status = record.status;
  die.calmTime = record.calmTime;
  die.isSlow = record.calmTime > 0;
  die.slipTime = record.slipTime;
  die.isSlipping = record.isSlipping != 0;
  die.nudges = record.nudges;
  die.time = 0;
}

/**
 * A tray's velocity changes in jumps, one a step, and each would make a die that lies in it hop or
 * slip. Such a die is given a small jump too, and pays it back as a force over the step, so it
 * feels a smooth acceleration.
 */
@inline function easeJump(world: World, die: Body): void {
  const record = world.record;
  const dt = <f32>world.end;
  const jump =
    world.tray.velocity - record.velocity + cross(world.tray.spin - record.spin, die.position);
  const size = norm(jump);
  if (!(size > 0 && size < LARGEST_EASED_JUMP * norm(die.gravity) * dt)) return;
  die.velocity += jump;
  die.gravity -= over(jump, dt);
}

/** A fixed body stays where it is in the tray, unless the user has written another pose. */
function loadHome(world: World, body: Body, index: i32): void {
  const batch = world.batch;
  const record = batch.die(index);
  const back = inverseOf(world.tray.attitude);
  const isMoved = differs(vectorAt(batch.position, index), record.seenPosition);
  const isTurned = differs(rotationAt(batch.rotation, index), record.seenRotation);
  body.homePosition = isMoved ? rotate(back, body.position) : record.offset;
  body.homeAttitude = isTurned ? compose(back, body.attitude) : record.attitude;
}

export function loadWorld(
  world: World,
  batch: TrayBatch,
  trayIndex: i32,
  dt: f32,
  wakes: bool,
): void {
  const record = batch.tray(trayIndex);
  assert(record.dieCount <= TraySizes.mostDice, 'the dice fit in the scratch');
  world.batch = batch;
  world.record = record;
  world.trayIndex = trayIndex;
  world.dieCount = record.dieCount;
  world.halfExtents = record.halfExtents;
  world.origin = record.seenPosition;
  world.now = 0;
  world.start = 0;
  world.end = dt;
  world.fixed = 0;
  world.isDisturbed = world.hasGivenUp = false;
  loadTray(world);
  for (let index = 0; index < world.dieCount; index++) {
    const die = world.die(index);
    loadDie(die, batch, record, record.firstDie + index);
    if (die.status == DieStatus.kept && isWritten(batch, record.firstDie + index))
      die.status = DieStatus.flying;
    if (wakes && die.status == DieStatus.asleep) die.status = DieStatus.supported;
    die.due = die.status < DieStatus.asleep ? 0 : world.end;
    if (die.isFixed) {
      loadHome(world, die, record.firstDie + index);
      fix(world, die);
    } else if (die.status != DieStatus.asleep) {
      if (die.status >= DieStatus.supported) easeJump(world, die);
      die.acceleration = die.gravity;
    }
  }
  if (world.fixed != 0) carry(world, 0);
}

@inline function storeDie(world: World, die: Body, record: DieRecord, index: i32): void {
  const batch = world.batch;
  if (differs(rotationAt(batch.rotation, index), record.seenRotation))
    record.symmetry = noRotation();
  const offset = die.position - world.tray.position;
  record.offset = die.isFixed ? die.homePosition : offset;
  record.attitude = die.isFixed ? die.homeAttitude : die.attitude;
  record.momentum = die.momentum;
  record.status = die.status;
  record.slipTime = die.slipTime;
  record.isSlipping = die.isSlipping ? 1 : 0;
  record.nudges = die.nudges;
  record.calmTime = die.isSlow ? die.calmTime : 0;
  record.seenPosition = world.record.seenPosition + offset;
  record.seenRotation = compose(die.attitude, record.symmetry);
  record.seenVelocity = die.velocity;
  record.seenSpin = die.spin;
  setVector(batch.position, index, record.seenPosition);
  v128.store(batch.rotation + 16 * <usize>index, record.seenRotation);
  setVector(batch.velocity, index, die.velocity);
  setVector(batch.angularVelocity, index, die.spin);
}

export function storeWorld(world: World): void {
  const batch = world.batch;
  const record = world.record;
  record.seenPosition = vectorAt(batch.trayPosition, world.trayIndex);
  record.seenRotation = rotationAt(batch.trayRotation, world.trayIndex);
  record.velocity = world.tray.velocity;
  record.spin = world.tray.spin;
  record.seenGravity = batch.gravity;
  if (world.hasGivenUp) record.hasGivenUp = 1;
  for (let index = 0; index < world.dieCount; index++) {
    storeDie(world, world.die(index), batch.die(record.firstDie + index), record.firstDie + index);
  }
}
