// A network as a member of a world.
import type { Matter, Member } from '../../collision/members/member.js';
import type { Storage } from '../../core/system/storage.js';
import { linkSpringsOf } from './edges.js';
import { Kept } from './governor.js';
import type { Simulation } from './simulation.js';

export function memberOf(storage: Storage, simulation: Simulation): Member {
  const { model, layout, surface, cuts, pins, parts, tracker, history } = simulation;
  let linkSprings: number[] | undefined;
  let matter: Matter | undefined;
  let knownCuts = 0;

  function findMatter(): Matter {
    const whole = (linkSprings ??= linkSpringsOf(layout, surface)).filter(
      (spring) => !cuts.flags[spring],
    );
    const links = Uint32Array.from(
      whole.flatMap((spring) => [model.springs[2 * spring], model.springs[2 * spring + 1]]),
    );
    const { radius, friction, position: restPosition } = model;
    knownCuts = cuts.version;
    return {
      kind: 'sheet',
      radius,
      friction,
      restPosition,
      triangles: surface.wholeTriangles(),
      links,
    };
  }

  return {
    storage,
    tracker,
    history,
    dim: model.dim,
    maySleep: model.sleep,
    position: layout.position,
    velocity: layout.velocity,
    force: layout.force.live,
    gravity: simulation.gravity.live,
    steered: [layout.restLength.live, ...(model.slack ? [layout.pose.live] : [])],
    watched: () => [simulation.wind.live, cuts.count],
    count: () => model.count,
    matter: () => (matter = matter && knownCuts === cuts.version ? matter : findMatter()),
    writeInverseMasses(out) {
      if (!pins.hasChanged) out.set(pins.inverseMass);
      else out.forEach((_, particle) => (out[particle] = pins.inverseMassOf(particle)));
    },
    check: (call) => simulation.readArrays(call, 0),
    longestBeat(dt) {
      const rates = parts.map(({ pace, governor }) =>
        Math.max(pace.beats, governor.state[Kept.rate] * Number(simulation.solver === 'xpbd')),
      );
      return model.substeps ? dt / model.substeps : 1 / Math.max(0, ...rates);
    },
    advance(call, { seconds, elapsed, share }) {
      const before = cuts.broken;
      const converged = simulation.step(call, seconds, share);
      if (elapsed > 0 && before.length > 0)
        cuts.broken = Uint32Array.of(...before, ...cuts.broken).sort();
      return converged;
    },
  };
}
