import { createPack, impact, type Pack } from 'carom';
import { forceLink, forceManyBody } from 'carom/d3';
import { createPack as createPlainPack } from 'carom/js';

const packs: Pack[] = [createPack(), createPlainPack()];
const velocityA = packs[0].f32([2, 2]);
const velocityB = packs[0].f32([0, 0]);
impact(packs[0], { massA: 1, velocityA, massB: 3, velocityB, restitution: [1, 0.5] });
// @ts-expect-error The types are real, so a misspelt key does not compile.
impact(packs[0], { massA: 1, velocityA, massB: 3, velocityB, restitution: 1, dims: 1 });
forceManyBody<{ size: number; x?: number }>().strength(({ size }) => -size);
forceLink([{ source: 0, target: 1 }]).distance(20);
