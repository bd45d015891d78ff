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
  giveImpulse,
  givePush,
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

/** The impulse that would stop the slip. */
@inline function findSticking(batch: PairContacts<Wide>, exchange: Exchange): void {
  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const nz = batch.normal.z;
  const slipMass = batch.mass * splat<Wide>(WORLD.slipShare);
  const x = batch.friction.x - slipMass * exchange.slip.x;
  const y = batch.friction.y - slipMass * exchange.slip.y;
  const z = batch.friction.z - slipMass * exchange.slip.z;
  const along = dot<Wide>(x, y, z, nx, ny, nz);
  exchange.sticking.x = x - along * nx;
  exchange.sticking.y = y - along * ny;
  exchange.sticking.z = z - along * nz;
}

@inline function findShare(batch: PairContacts<Wide>, exchange: Exchange): void {
  const sticking = exchange.sticking;
  const size = squareRoot(lengthSquared<Wide>(sticking.x, sticking.y, sticking.z));
  const load = maximum(splat<Wide>(0), batch.impulse);
  exchange.share = coulombShare<Wide>(splat<Wide>(WORLD.friction), load, size);
}

@inline function rubSolid(batch: PairContacts<Wide>, exchange: Exchange): void {
  const x = exchange.sticking.x * exchange.share;
  const y = exchange.sticking.y * exchange.share;
  const z = exchange.sticking.z * exchange.share;
  const friction = batch.friction;
  giveImpulse(batch, exchange, exchange.push, x - friction.x, y - friction.y, z - friction.z);
  friction.x = x;
  friction.y = y;
  friction.z = z;
}

/** In one loop with the rest of the law, all would wait for the root and the quotient. */
function rubSpheres(begin: usize, end: usize): void {
  const stride = WORLD.batchBytes;
  let exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange))
    findShare(changetype<PairContacts<Wide>>(at), exchange);
  exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange))
    rubSolid(changetype<PairContacts<Wide>>(at), exchange);
}

/** The first two flags are constants. */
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
      givePush(batch, exchange, push, isSolid);
    } else if (isSolid) {
      exchange.push = push;
      findSticking(batch, exchange);
    } else {
      rubFlat(batch, exchange, push, load);
    }
  }
  if (isSolid && isRough) rubSpheres(begin, end);
  applyImpulses(begin, end, spins);
}

function solveDiscs(begin: usize, end: usize): void {
  if (!pairsRub()) solveRun(begin, end, false, false, false);
  else solveRun(begin, end, false, true, true);
}

function solveSpheres(begin: usize, end: usize): void {
  if (!pairsRub()) solveRun(begin, end, true, false, false);
  else solveRun(begin, end, true, true, hasSpin());
}

export function solvePairs(index: i32): void {
  if (WORLD.dim == 2) forRuns(index, solveDiscs);
  else forRuns(index, solveSpheres);
  if (resistsRolling()) forRuns(index, resistRolling);
}
