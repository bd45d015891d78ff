// A whole Verlet particle engine, twice: with its three loops written by hand, and with a kernel
// for each. Discs of radius 0.5 fall into a box, and a chain of them falls on top. Both copies keep
// the walls in JS.
import { seeded } from '../../../test/support/random.js';

/** @import { Pack } from 'carom' */
/** @import { Carom } from '../../support/cases.js' */
/** @typedef {{ position: Float32Array, frame: () => void }} Engine */
/** @typedef {{ start: Float32Array, links: number, width: number }} Scene */

const HEIGHT = 80;
const SUBSTEPS = 8;
const DT = 1 / 60 / SUBSTEPS;
const GRAVITY = -9.81;
const STRENGTH = 0.75;

/** @type {(x: Float32Array, width: number) => void} */
function confine(x, width) {
  for (let at = 0; at < x.length; at += 2) {
    if (x[at] < 0.5) x[at] = 0.5;
    else if (x[at] > width - 0.5) x[at] = width - 0.5;
    if (x[at + 1] < 0.5) x[at + 1] = 0.5;
    else if (x[at + 1] > HEIGHT - 0.5) x[at + 1] = HEIGHT - 0.5;
  }
}

/** @type {(scene: Scene) => Engine} */
function buildByHand({ start, links, width }) {
  const count = start.length / 2;
  const x = start.slice();
  const previous = start.slice();
  const line = width + 2;
  const starts = new Int32Array(line * (HEIGHT + 2) + 1);
  const cellOf = new Int32Array(count);
  const sorted = new Int32Array(count);

  /** @type {(a: number, b: number, strength: number, isLink: boolean) => void} */
  function move(a, b, strength, isLink) {
    const dx = x[b] - x[a];
    const dy = x[b + 1] - x[a + 1];
    const squared = dx * dx + dy * dy;
    if ((squared >= 1 && !isLink) || squared === 0) return;
    const share = 0.5 * strength * (1 - 1 / Math.sqrt(squared));
    x[a] += share * dx;
    x[a + 1] += share * dy;
    x[b] -= share * dx;
    x[b + 1] -= share * dy;
  }

  function substep() {
    for (let at = 0; at < x.length; at += 2) {
      const nowX = x[at];
      const nowY = x[at + 1];
      x[at] = 2 * nowX - previous[at];
      x[at + 1] = 2 * nowY - previous[at + 1] + GRAVITY * DT * DT;
      previous[at] = nowX;
      previous[at + 1] = nowY;
    }
    confine(x, width);
    starts.fill(0);
    for (let item = 0; item < count; item++) {
      cellOf[item] = ((x[2 * item + 1] | 0) + 1) * line + (x[2 * item] | 0) + 1;
      starts[cellOf[item]]++;
    }
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    for (let item = 0; item < count; item++) sorted[--starts[cellOf[item]]] = 2 * item;
    for (let index = 0; index < count; index++) {
      const a = sorted[index];
      const cell = cellOf[a >> 1];
      for (let other = index + 1, end = starts[cell + 2]; other < end; other++)
        move(a, sorted[other], STRENGTH, false);
      for (let other = starts[cell + line - 1], end = starts[cell + line + 2]; other < end; other++)
        move(a, sorted[other], STRENGTH, false);
    }
    for (let link = 0; link < links; link++) move(2 * link, 2 * link + 2, 1, true);
  }

  return {
    position: x,
    frame() {
      for (let done = 0; done < SUBSTEPS; done++) substep();
    },
  };
}

/** @type {(carom: Carom, pack: Pack, scene: Scene) => Engine} */
function buildByKernels({ projectDistances, separate, verletStep }, pack, { start, links, width }) {
  const position = pack.f32(start);
  const previous = pack.f32(start);
  const pairs = pack.u32(Array.from({ length: 2 * links }, (_, entry) => (entry + 1) >> 1));
  const gravity = [0, GRAVITY];
  return {
    position,
    frame() {
      for (let done = 0; done < SUBSTEPS; done++) {
        verletStep(pack, { dim: 2, position, previous, gravity, dt: DT });
        confine(position, width);
        separate(pack, { dim: 2, position, radius: 0.5, strength: STRENGTH });
        projectDistances(pack, { dim: 2, position, pairs, restLength: 1 });
      }
    },
  };
}

/**
 * @param {Carom} carom
 * @param {Pack} pack
 * @param {{ count?: number, width?: number }} [options]
 * @returns {{ byHand: Engine, byKernels: Engine }}
 */
export function buildEngines(carom, pack, { count = 8000, width = 220 } = {}) {
  const random = seeded(16);
  const links = Math.floor(0.64 * width);
  const across = Math.floor((width - 4) / 1.2);
  const start = new Float32Array(2 * count);
  for (let item = 0; item < count; item++) {
    const x = 1 + 1.2 * (item % across) + random(-0.09, 0.09);
    const y = 1 + 1.2 * Math.floor(item / across) + random(-0.09, 0.09);
    start.set(item <= links ? [0.18 * width + item, 64] : [x, y], 2 * item);
  }
  const scene = { start, links, width };
  return { byHand: buildByHand(scene), byKernels: buildByKernels(carom, pack, scene) };
}

/**
 * In radii, by a sweep along x that owes nothing to either engine's search.
 * @param {Float32Array} position
 * @returns {number}
 */
export function worstOverlap(position) {
  const discs = Array.from({ length: position.length / 2 }, (_, item) => ({
    x: position[2 * item],
    y: position[2 * item + 1],
  })).sort((a, b) => a.x - b.x);
  let nearest = 1;
  discs.forEach(({ x, y }, index) => {
    for (let other = index + 1; discs[other]?.x < x + 1; other++)
      nearest = Math.min(nearest, Math.hypot(discs[other].x - x, discs[other].y - y));
  });
  return 2 * (1 - nearest);
}

/**
 * Runs both engines for five seconds of their time, frame about.
 * @param {Carom} carom
 * @param {Pack} pack
 * @param {{ count?: number, width?: number }} [options]
 * @returns {{ ms: number, overlap: number }[]} By hand, and then with kernels. The worst overlap
 *   varies twofold from frame to frame, so this is its mean over the last second.
 */
export function raceEngines(carom, pack, options) {
  const frames = 300;
  const warming = 10;
  const { byHand, byKernels } = buildEngines(carom, pack, options);
  const engines = [byHand, byKernels];
  const times = [0, 0];
  /** @type {number[][]} */
  const overlaps = [[], []];
  for (let frame = 0; frame < frames; frame++) {
    engines.forEach((engine, index) => {
      const begin = performance.now();
      engine.frame();
      if (frame >= warming) times[index] += performance.now() - begin;
      if (frame >= frames - 60 && frame % 5 === 4)
        overlaps[index].push(worstOverlap(engine.position));
    });
  }
  return overlaps.map((samples, index) => ({
    ms: times[index] / (frames - warming),
    overlap: samples.reduce((sum, value) => sum + value) / samples.length,
  }));
}
