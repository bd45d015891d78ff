import { Solid, Vector, vectorOf } from './body';
import { addElasticity } from './elements';
import { ContactBlocks, softBodyContact } from './obstacles';
import { dropHeld } from './preconditioner';
import { softBodyInner } from './vectors';

/** Finds the step's energy and gradient at `Vector.move`. */
export function softBodyEvaluate(body: Solid): void {
  const move = vectorOf(body, Vector.move);
  const start = vectorOf(body, Vector.startShape);
  const shape = vectorOf(body, Vector.shape);
  const weight = vectorOf(body, Vector.weight);
  const loads = vectorOf(body, Vector.load);
  const gradient = vectorOf(body, Vector.gradient);
  for (let at: usize = 0, end = body.vectorBytes; at < end; at += sizeof<Wide>()) {
    store<Wide>(shape + at, load<Wide>(start + at) + load<Wide>(move + at));
    store<Wide>(
      gradient + at,
      load<Wide>(weight + at) * load<Wide>(move + at) - load<Wide>(loads + at),
    );
  }
  const work = <f64>softBodyInner(body, Vector.move, Vector.load);
  const unbalanced = <f64>softBodyInner(body, Vector.move, Vector.gradient);
  body.energy = (unbalanced - work) / 2;
  body.magnitude = abs(unbalanced) + abs(work);
  addElasticity(body);
  softBodyContact(body, ContactBlocks.none);
  body.energy += body.contactEnergy;
  dropHeld(body, Vector.gradient);
}
