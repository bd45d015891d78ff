// JavaScript lets `balls.friction = 0.5` pass without a word, and without effect. A sealed system
// refuses it by name.
import type { Keys } from '../arguments/values.js';
import { makeDisposable } from '../pack/disposable.js';
import { defineReadOnly } from './live.js';

const sealedPrototypes = new WeakSet<object>();

function refusalOf(className: string, name: string, options: Keys): string {
  const reason =
    name === 'obstacles'
      ? `change the array that this ${className} was built with, which it reads at every step`
      : options.known.includes(name)
        ? `it is fixed when a ${className} is built, so build another`
        : 'it is read-only';
  return `${className}.${name} cannot be assigned; ${reason}`;
}

/** Gives a refusing setter to each option and each getter that has no setter of the class's own. */
function sealPrototype(prototype: object, className: string, options: Keys): void {
  const members = Object.getOwnPropertyDescriptors(prototype);
  const getters = Object.keys(members).filter((name) => members[name].get);
  for (const name of [...options.known, ...getters]) {
    const { get, set, value } = members[name] ?? {};
    if (set) continue;
    Object.defineProperty(prototype, name, {
      configurable: true,
      get: get ?? (() => value),
      set() {
        throw new TypeError(refusalOf(className, name, options));
      },
    });
  }
}

/** The prototype of carom's own class, under any that a user has derived from it. */
function basePrototypeOf(object: object): object {
  const prototype = Object.getPrototypeOf(object);
  return prototype === Object.prototype ? object : basePrototypeOf(prototype);
}

/**
 * Ends the constructor of a system or a prepared mesh, and lets `using` dispose of it. From here on
 * an option can be assigned only if the class has a setter for it. `fixed` has the public values
 * that never change: `declare` them in the class. No field may have an option's name.
 */
export function seal(
  system: { dispose(): void; [Symbol.dispose]: () => void },
  className: string,
  options: Keys,
  fixed: Record<string, unknown> = {},
): void {
  const prototype = basePrototypeOf(system);
  if (!sealedPrototypes.has(prototype)) sealPrototype(prototype, className, options);
  sealedPrototypes.add(prototype);
  for (const [name, value] of Object.entries(fixed))
    defineReadOnly(system, name, value, refusalOf(className, name, options));
  makeDisposable(system);
}
