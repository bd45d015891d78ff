// Grain against the literature: `node bench/systems/balls/grain.js`, after a build.
import { angleOfRepose, hopperFlow } from '../../../test/systems/balls/grain.js';

// By Beverloo's law in 2D, the last column rises in a straight line.
console.table(
  [8, 10, 12, 14, 16].map((slot) => {
    const flow = hopperFlow(slot);
    return {
      'slot, in diameters': slot,
      'discs a second': flow,
      'to the 2/3': +(flow ** (2 / 3)).toFixed(1),
    };
  }),
);
console.table(
  [0.02, 0.05, 0.1, 0.2, 0.3].map((rollingFriction) => ({
    rollingFriction,
    'angle of repose, in degrees': +angleOfRepose(rollingFriction).toFixed(1),
  })),
);
