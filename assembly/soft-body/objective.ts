import { add, multiply, subtract } from '../lanes/lanes';
import { Solid, Vector, vectorOf } from './body';
import { addElasticity } from './elements';
import { addContact, Blocks } from './obstacles';
import { dropHeld } from './preconditioner';
import { beginStep, Start } from './state';
import { inner } from './vectors';

/** Finds the step's energy and gradient at `Vector.move`. */
export function evaluate(body: Solid): void {
  const move = vectorOf(body, Vector.move), start = vectorOf(body, Vector.startShape), shape = vectorOf(body, Vector.shape);
  const weight = vectorOf(body, Vector.weight), loads = vectorOf(body, Vector.load), gradient = vectorOf(body, Vector.gradient);
  for (let at: usize = 0, end = body.vectorBytes; at < end; at += sizeof<Wide>()) {
    store<Wide>(shape + at, add(load<Wide>(start + at), load<Wide>(move + at)));
    store<Wide>(gradient + at, subtract(multiply(load<Wide>(weight + at), load<Wide>(move + at)), load<Wide>(loads + at)));
  }
  const work = <f64>inner(body, Vector.move, Vector.load), unbalanced = <f64>inner(body, Vector.move, Vector.gradient);
  body.energy = (unbalanced - work) / 2;
  body.magnitude = abs(unbalanced) + abs(work);
  addElasticity(body);
  addContact(body, Blocks.none);
  body.energy += body.contactEnergy;
  body.magnitude += body.contactEnergy;
  dropHeld(body, Vector.gradient);
}

/** Fills in `kinetic` and `potential`. False if the user's arrays hold a value that is not allowed. */
export function softBodyEnergy(body: Solid): bool {
  if (beginStep(body, 1) == Start.invalid) return false;
  memory.fill(vectorOf(body, Vector.move), 0, body.vectorBytes);
  evaluate(body);
  body.potential += body.energy;
  return true;
}
