// What moves whatever it meets could wind a trapped ball up without end, and then fire it. So it
// pushes a jam no harder than it takes to drive it and to bear it. Past that, a ball sinks into it.
import { maximum } from '../../../core/lanes/lanes';
import { norm, Row, square } from '../../../core/lanes/rows';
import { Ball, Mode } from '../state/ball';
import { WORLD } from '../state/world';

/** How deep a ball may sink into what drives it, in radii, while a row behind it gathers speed. */
const DRIVEN_DEPTH: f32 = 0.25;
/** It can bear the whole jam at this many times its weight. */
const BORNE_WEIGHTS: f32 = 2;

/** The most force with which something that has this velocity pushes a ball. */
export function driveLimit(ball: Ball, velocity: Row): f32 {
  if (ball.mode != Mode.jammed || square(velocity) == 0) return Infinity;
  const jammedMass = maximum(WORLD.jammedMass, ball.mass);
  const speed = norm(velocity) + WORLD.jammedDrift;
  const rowMass = sqrt<f32>(jammedMass * ball.mass);
  const driving = (rowMass * speed * speed) / (DRIVEN_DEPTH * 2 * ball.radius);
  return driving + BORNE_WEIGHTS * jammedMass * WORLD.weight;
}

/**
 * Besides that, it may give this impulse in a slice, which stops any blow that lands on the ball.
 */
@inline export function blowAllowance(ball: Ball): f32 {
  const rowMass = sqrt<f32>(WORLD.jammedMass * ball.mass);
  return maximum(rowMass, WORLD.mostMass) * (WORLD.mostSpeed + WORLD.fallSpeed) * 2;
}
