// The springs' tensions and the forces on pins over the last step, worked out when first asked for.
import { Bundle, Network, ParticleHistory } from '../../../build/generated/bindings.js';
import type { Layout } from './layout.js';
import type { Part } from './part.js';

export interface Loads {
  /** N, one a spring. */
  readonly tension: Float32Array;
  /** N, interleaved. It is zero for a particle that was free. */
  readonly pinForce: Float32Array;
}

export function noLoads({ model }: Layout): Loads {
  return {
    tension: new Float32Array(model.restLength.length),
    pinForce: new Float32Array(model.position.length),
  };
}

/**
 * The pins, the tethers and the sums of pulls must be as the last step left them. All but `parts`
 * keep their `former` loads.
 */
export function findLoads(layout: Layout, parts: Part[], former: Loads): Loads {
  const { model, order, ends, lanes, items, inverseMasses, tethers } = layout;
  const { dim, springs, stiffness } = model;
  const { floats } = layout.storage.core;
  const tension = former.tension.slice();
  const pinForce = former.pinForce.slice();
  const position = layout.readHistory(ParticleHistory.position);

  function pullPin(pin: number, towards: number, force: number): void {
    const spanOn = (axis: number): number =>
      position[dim * towards + axis] - position[dim * pin + axis];
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) squared += spanOn(axis) * spanOn(axis);
    for (let axis = 0; axis < dim && squared > 0; axis++)
      pinForce[dim * pin + axis] += (force * spanOn(axis)) / Math.sqrt(squared);
  }

  const tetherScales = new Float64Array(model.count);
  for (const { order: part, springScale, rodScale, tetherScale } of parts) {
    for (const particle of part.particles) {
      const isPin = inverseMasses[order.slots[particle]] === 0;
      tetherScales[particle] = tetherScale;
      pinForce.fill(0, dim * particle, dim * (particle + 1));
      for (let at = ends.starts[particle]; at < ends.starts[particle + 1]; at++) {
        const end = ends.items[at];
        const scale = stiffness[end >> 1] < Infinity ? springScale : rodScale;
        tension[end >> 1] = scale * floats[(lanes[end >> 1] + Bundle.pulls) >> 2];
        if (isPin) pullPin(particle, springs[end ^ 1], tension[end >> 1]);
      }
    }
  }
  if (!tethers) return { tension, pinForce };

  // A tether stands for the rods on its way to the pin, so they bear what it bore.
  const borne = new Float64Array(2 * order.slotCount);
  for (let place = layout.record.word(Network.tetherCount) - 1; place >= 0; place--) {
    const entry = tethers.order[place];
    const slot = entry % order.slotCount;
    const own = (tetherScales[items[slot]] * tethers.pulls[entry]) / inverseMasses[slot];
    if (own > 0) pullPin(items[tethers.pins[entry]], items[slot], own);
    borne[entry] += own;
    borne[tethers.parents[entry]] += borne[entry];
    tension[layout.linkEnds.items[tethers.links[entry]] >> 1] += borne[entry];
  }
  return { tension, pinForce };
}
