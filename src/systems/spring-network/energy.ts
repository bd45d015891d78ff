import type { Energy } from '../../core/system/types.js';
import { lengthsOf } from './options.js';
import { Last } from './part.js';
import type { Simulation } from './simulation.js';

/** A projection acts like a spring of about this times the ends' reduced mass over h². */
const PROJECTION_STIFFNESS = 2;

export function energyOf({ model, layout, pins, cuts, parts, gravity }: Simulation): Energy {
  const { dim, mass, springs, stiffness, tensionOnly } = model;
  const { position, velocity, storage } = layout;
  const restLength = layout.restLength.live;
  const inverseMassOf = (particle: number): number => pins.inverseMassOf(particle);
  let kinetic = 0;
  let potential = 0;
  velocity.forEach((speed, entry) => {
    const particle = Math.floor(entry / dim);
    if (inverseMassOf(particle) === 0) return;
    kinetic += (mass[particle] * speed * speed) / 2;
    potential -= mass[particle] * gravity.live[entry % dim] * position[entry];
  });
  // A projected spring is stretched beyond Hooke's law, and holds no more than its solver can.
  const projectedH = new Float32Array(model.count);
  for (const { last, order } of parts) {
    if (!last[Last.projectsSprings]) continue;
    for (const particle of order.particles) projectedH[particle] = last[Last.firmH];
  }
  lengthsOf(position, springs, dim).forEach((length, spring) => {
    const stretch = length - restLength[spring];
    const isSlack = stretch <= 0 && tensionOnly[spring] > 0;
    if (stiffness[spring] === Infinity || cuts.flags[spring] || isSlack) return;
    const first = springs[2 * spring];
    const give = inverseMassOf(first) + inverseMassOf(springs[2 * spring + 1]);
    const stiffest = PROJECTION_STIFFNESS / (give * projectedH[first] * projectedH[first]);
    potential += storage.exports.networkSpringEnergy(
      Math.min(stiffness[spring], stiffest),
      stretch,
    );
  });
  return { kinetic, potential };
}
