/** The README's first kernel call, and then one large enough for threads. */
export async function example({ createPack, impact }, options) {
  const pack = createPack(options);
  const velocityA = pack.f32([2, 2]);
  const velocityB = pack.f32([0, 0]);
  impact(pack, { massA: 1, velocityA, massB: 3, velocityB, restitution: [1, 0.5] });

  await pack.ready;
  const manyA = pack.f32(1 << 18).fill(2);
  const manyB = pack.f32(1 << 18);
  for (let swap = 0; swap < 5; swap++)
    impact(pack, { massA: 1, velocityA: manyA, massB: 1, velocityB: manyB, restitution: 1 });
  const isSwapped = manyA.every((value) => value === 0) && manyB.every((value) => value === 2);
  return {
    result: [...velocityA, ...velocityB, isSwapped],
    backend: pack.backend,
    threads: pack.threads,
    reason: pack.fallbackReason,
  };
}
