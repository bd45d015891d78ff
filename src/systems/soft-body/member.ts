// What a world needs to know of a soft body.
import { Solid } from '../../../build/generated/bindings.js';
import type { Matter, Member, Span } from '../../collision/members/member.js';
import type { Storage } from '../../core/system/storage.js';
import type { Parts } from './snapshot.js';

export function describeBody(storage: Storage, parts: Parts): Omit<Member, 'check' | 'advance'> {
  const { settings, live, pins, tracker, history } = parts;
  const { dim, friction, elements, position: restPosition, pinStiffness } = settings;
  const { position, velocity, force, gravity, mass, pinTargets } = live;
  const matter: Matter = { kind: 'solid', friction, restPosition, elements };
  return {
    storage,
    tracker,
    history,
    dim,
    maySleep: settings.sleep,
    position,
    velocity,
    force,
    gravity,
    steered: [pinTargets],
    watched: () => [],
    count: () => mass.length,
    matter: () => matter,
    writeInverseMasses(out) {
      for (let vertex = 0; vertex < mass.length; vertex++)
        out[vertex] =
          mass[vertex] > 0 && !pins.holdsExactly(vertex, pinStiffness) ? 1 / mass[vertex] : 0;
    },
    // The implicit solver is stable at any interval, and the explicit one has a span.
    longestBeat: () => Infinity,
  };
}

/** The explicit solver loads and searches once a step. `open` and `close` are the body's own. */
export function spanOf(
  { work, stepper, tracker, live }: Parts,
  open: (call: string, dt: number) => void,
  close: () => boolean,
): Span {
  const { exports, address } = work;
  let step = 0;
  return {
    suits: (dt) => stepper.solverFor(dt) === 'explicit',
    open(call, dt) {
      step = dt;
      open(call, dt);
      stepper.openSpan(dt);
      exports.softBodyShowMotion(address);
      tracker.end();
    },
    longestBeat: () => work.double(Solid.longestSubstep),
    advance(call, until) {
      tracker.begin(call, step, live.gravity);
      exports.softBodyTakePushes(address);
      stepper.advanceTo(until);
      exports.softBodyShowMotion(address);
      tracker.end();
    },
    close(call) {
      tracker.begin(call, step, live.gravity);
      stepper.closeSpan();
      return close();
    },
  };
}
