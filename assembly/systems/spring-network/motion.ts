// What each particle does by itself in a substep. Each factor here has a w of 0, which leaves the
// inverse mass in the w of `shift` and `velocity` as it is.
import { maximum } from '../../core/lanes/lanes';
import { Row, times, uniformRow, zeroRow } from '../../core/lanes/rows';
import { drift, kick } from '../../kernels/verlet/law';
import { groupIn, Particle, particleIn, ParticleLayout, particleOf } from './particles';
import { NetworkPart, Patch } from './records';

/**
 * Notes what dampers and drag will read, since the forces change the velocity as they go. Verlet's
 * velocities lag its positions by half a substep, which would make damping first order, so they are
 * carried on by `lead` times their last change.
 */
export function noteForDampers(part: NetworkPart, tile: Patch, lead: f32): void {
  const network = part.network;
  const source: usize = part.projectsSprings ? ParticleLayout.shift : ParticleLayout.velocity;
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const particle = network.particleAt(slot);
    const value = particle.rowAt(source);
    particle.forDampers = value + times(value - particle.memory, lead);
    if (part.isVerlet) particle.memory = value;
  }
}

/** Kicks with gravity and the outside force. */
function kickFromOutside(part: NetworkPart, tile: Patch, time: f32): void {
  const blocks = part.network.blocks;
  const kickFor = uniformRow(time, 3);
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot++) {
    const particle = particleOf(blocks, slot);
    particle.velocity = kick(particle.velocity, particle.acceleration, kickFor);
  }
}

/** The same with drag. */
function kickWithDrag(part: NetworkPart, tile: Patch, time: f32): void {
  const network = part.network;
  const dragged: usize = part.projectsSprings ? ParticleLayout.velocity : ParticleLayout.forDampers;
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const particle = network.particleAt(slot);
    const rate = particle.drag * particle.inverseMass;
    // Drag too strong for the substep leads to the terminal velocity, and not past it.
    const kickFor = time / maximum<f32>(1, rate * time);
    const outside = particle.acceleration - times(particle.rowAt(dragged), rate);
    particle.velocity = kick(particle.velocity, outside, uniformRow(kickFor, 3));
  }
}

@inline function advance(
  particle: Particle,
  fall: Row,
  time: Row,
  warmth: Row,
  echo: Row,
  willProject: bool,
): void {
  const last = particle.memory;
  let velocity = particle.velocity + last * echo;
  if (particle.inverseMass > 0) velocity += fall;
  particle.velocity = velocity;
  const shift = drift(particle.shift, velocity, time);
  particle.shift = shift + last * warmth;
  if (willProject) particle.memory = shift;
}

/** The springs have had their kick. A projection sets out from a share of the last one. */
export function kickAndDrift(part: NetworkPart, tile: Patch, kickTime: f32, driftTime: f32): void {
  const network = part.network;
  const isDetailed = network.hasForce || part.hasDrag;
  if (part.hasDrag) kickWithDrag(part, tile, kickTime);
  else if (network.hasForce) kickFromOutside(part, tile, kickTime);
  const fall = isDetailed ? zeroRow() : times(network.gravity, kickTime);
  const time: v128 = uniformRow(driftTime, 3);
  const warmth = uniformRow(part.warmth, 3);
  const echo = uniformRow(part.echo / part.h, 3);
  const willProject = !part.isVerlet;
  const blocks = network.blocks;
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot += 4) {
    const at = groupIn(blocks, slot);
    advance(particleIn(at, 0), fall, time, warmth, echo, willProject);
    advance(particleIn(at, 1), fall, time, warmth, echo, willProject);
    advance(particleIn(at, 2), fall, time, warmth, echo, willProject);
    advance(particleIn(at, 3), fall, time, warmth, echo, willProject);
  }
}

/** Takes `react` back, so that the substep's projection can go on. */
export function reopenProjection(part: NetworkPart, tile: Patch): void {
  const inverseH = uniformRow(<f32>1 / part.h, 3);
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const particle = part.network.particleAt(slot);
    particle.velocity -= particle.memory * inverseH;
    particle.memory = particle.shift - particle.memory;
  }
}

@inline function takeUp(particle: Particle, inverseH: Row): void {
  const moved = particle.shift - particle.memory;
  particle.memory = moved;
  particle.velocity += moved * inverseH;
}

/**
 * Changes the velocity by what the projection moved. Taking it from whole positions would lose its
 * digits.
 */
export function react(part: NetworkPart, tile: Patch): void {
  const network = part.network;
  const inverseH: v128 = uniformRow(<f32>1 / part.h, 3);
  const blocks = network.blocks;
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot += 4) {
    const at = groupIn(blocks, slot);
    takeUp(particleIn(at, 0), inverseH);
    takeUp(particleIn(at, 1), inverseH);
    takeUp(particleIn(at, 2), inverseH);
    takeUp(particleIn(at, 3), inverseH);
  }
}
