// One substep of the contacts between balls: a single pass of projected Gauss-Seidel, four contacts
// at a time. More substeps stiffen a pile faster than more passes do, so there is no second pass.
import { coulombShare } from '../../../collision/contacts/friction';
import {
  clamp,
  dot,
  lengthSquared,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { hasSpin, pairsRub, resistsRolling, WORLD } from '../state/world';
import { PairContacts } from './batches';
import {
  applyImpulses,
  Exchange,
  firstExchange,
  forRuns,
  nextExchange,
  nextLanes,
  readMotion,
} from './exchange';
import { resistRolling } from './rolling';
import { OVER_RELAXATION } from './substeps';

/** Above 0, and far below any real impulse. */
const TRACE: f32 = 1e-24;

/** The impulse along the normal in this substep, in place of the one that the bodies have had. */
@inline function normalImpulse(batch: PairContacts<Wide>, exchange: Exchange): Wide {
  const zero = splat<Wide>(0);
  const mass = batch.mass * splat<Wide>(OVER_RELAXATION);
  const gap = exchange.gap;
  const stopping = batch.impulse - mass * exchange.opening;
  // A gap may close within the substep, and an overlap opens slowly.
  const allowedSpeed = maximum(
    gap * splat<Wide>(WORLD.substepRate),
    gap * splat<Wide>(WORLD.recoveryRate),
  );
  const pushing = stopping - mass * allowedSpeed;
  // The warm start overshoots, which would be a bounce. So it is the sum over the slice that may
  // not pull, as it is the sum over the passes in sequential impulses.
  const wanted = maximum(pushing, minimum(zero, stopping)) * splat<Wide>(WORLD.keptShare);
  return minimum(maximum(wanted, zero - batch.total), batch.limit);
}

/** Friction stops the slip, as far as Coulomb allows. Along a line, his cone is a clamp. */
@inline function rubFlat(
  batch: PairContacts<Wide>,
  exchange: Exchange,
  push: Wide,
  load: Wide,
): void {
  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const oldX = batch.friction.x;
  const oldY = batch.friction.y;
  const before = oldX * ny - oldY * nx;
  const stopping = before - batch.mass * splat<Wide>(WORLD.slipShare) * exchange.slip.x;
  const grip = splat<Wide>(WORLD.friction) * load;
  const friction = clamp<Wide>(stopping, splat<Wide>(0) - grip, grip);
  const x = friction * ny;
  const y = splat<Wide>(0) - friction * nx;
  batch.friction.x = x;
  batch.friction.y = y;
  exchange.impulse.x = push * nx + (x - oldX);
  exchange.impulse.y = push * ny + (y - oldY);
  exchange.twist.z = (friction - before) * batch.twistEase;
}

@inline function rubSolid(
  batch: PairContacts<Wide>,
  exchange: Exchange,
  push: Wide,
  load: Wide,
  spins: bool,
): void {
  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const nz = batch.normal.z;
  const oldX = batch.friction.x;
  const oldY = batch.friction.y;
  const oldZ = batch.friction.z;
  const slipMass = batch.mass * splat<Wide>(WORLD.slipShare);
  let x = oldX - slipMass * exchange.slip.x;
  let y = oldY - slipMass * exchange.slip.y;
  let z = oldZ - slipMass * exchange.slip.z;
  const along = dot<Wide>(x, y, z, nx, ny, nz);
  x -= along * nx;
  y -= along * ny;
  z -= along * nz;
  const size = squareRoot(lengthSquared<Wide>(x, y, z));
  const share = coulombShare<Wide>(splat<Wide>(WORLD.friction), load, size);
  x *= share;
  y *= share;
  z *= share;
  batch.friction.x = x;
  batch.friction.y = y;
  batch.friction.z = z;
  const changeX = x - oldX;
  const changeY = y - oldY;
  const changeZ = z - oldZ;
  exchange.impulse.x = push * nx + changeX;
  exchange.impulse.y = push * ny + changeY;
  exchange.impulse.z = push * nz + changeZ;
  if (!spins) return;
  const spinEase = batch.twistEase;
  exchange.twist.x = (changeY * nz - changeZ * ny) * spinEase;
  exchange.twist.y = (changeZ * nx - changeX * nz) * spinEase;
  exchange.twist.z = (changeX * ny - changeY * nx) * spinEase;
}

/** The three flags are constants. */
@inline function solveRun(
  begin: usize,
  end: usize,
  isSolid: bool,
  isRough: bool,
  spins: bool,
): void {
  readMotion(begin, end, isSolid, isRough, spins);
  const stride = WORLD.batchBytes;
  const trace = splat<Wide>(TRACE);
  let exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange)) {
    const batch = changetype<PairContacts<Wide>>(at);
    const impulse = normalImpulse(batch, exchange);
    const push = impulse - batch.impulse;
    const load = maximum(splat<Wide>(0), impulse);
    batch.impulse = impulse;
    // What friction gave is not taken back with the rest, so such a contact still has to count.
    const total = batch.total;
    batch.total = isRough ? maximum(total + impulse, minimum(total, trace)) : total + impulse;
    if (!isRough) {
      exchange.impulse.x = push * batch.normal.x;
      exchange.impulse.y = push * batch.normal.y;
      if (isSolid) exchange.impulse.z = push * batch.normal.z;
    } else if (isSolid) {
      rubSolid(batch, exchange, push, load, spins);
    } else {
      rubFlat(batch, exchange, push, load);
    }
  }
  applyImpulses(begin, end, isSolid, spins);
}

function solveDiscs(begin: usize, end: usize): void {
  if (!pairsRub()) solveRun(begin, end, false, false, false);
  else if (!hasSpin()) solveRun(begin, end, false, true, false);
  else solveRun(begin, end, false, true, true);
}

function solveSpheres(begin: usize, end: usize): void {
  if (!pairsRub()) solveRun(begin, end, true, false, false);
  else if (!hasSpin()) solveRun(begin, end, true, true, false);
  else solveRun(begin, end, true, true, true);
}

export function solvePairs(index: i32): void {
  if (WORLD.dim == 2) forRuns(index, solveDiscs);
  else forRuns(index, solveSpheres);
  if (resistsRolling()) forRuns(index, resistRolling);
}
