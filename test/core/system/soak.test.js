import { expect, test } from 'vitest';
import { runScript } from '../../support/process.js';

// Each system's own tests check that its soak scene does not drift.
test.each(['balls', 'spring-network', 'soft-body', 'dice', 'dice-trays'])(
  '100,000 steps of %s leave memory flat and make no garbage to speak of',
  async (subject) => {
    const { packGrowth, heapGrowth, garbage } = await runScript(
      `
    import * as carom from 'carom';
    import { soak } from './test/systems/${subject}/scenes.js';
    const pack = carom.createPack(), system = soak.build(carom, pack), heap = () => process.memoryUsage().heapUsed;
    const advance = (steps) => { for (let step = 0; step < steps; step++) system.step(soak.dt); };
    advance(40000);
    gc();
    const bytes = pack.bytesInUse, start = heap();
    advance(60000);
    const garbage = (heap() - start) / 60000;
    gc();
    console.log(JSON.stringify({ packGrowth: pack.bytesInUse - bytes, heapGrowth: heap() - start, garbage }));`,
      // Optimised code counts as heap, so it must not arrive late on a busy machine.
      [
        '--no-concurrent-recompilation',
        '--expose-gc',
        '--min-semi-space-size=256',
        '--max-semi-space-size=256',
      ],
    );
    expect(packGrowth).toBe(0);
    expect(heapGrowth).toBeLessThan(200_000);
    // Bytes a step. The engine may box dt, and SoftBody returns a result.
    expect(garbage).toBeLessThan(subject === 'soft-body' ? 400 : 100);
  },
);
