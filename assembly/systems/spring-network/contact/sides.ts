// A network's sides of a contact, as collision/contacts/contact.ts describes them. Each can also
// `move`, by a mass times a shift.
import { Contact } from '../../../collision/contacts/contact';
import { inner, makeRow, Row, times, withoutW } from '../../../core/lanes/rows';
import { pointOfTriangle } from '../../../geometry/primitives/closest';
import { Particle } from '../particles';

/** It has the particle's own address. */
@unmanaged export class ParticleSide extends Particle {
  @inline velocityAt(_contact: Contact): Row {
    return withoutW(this.velocity);
  }

  @inline inverseMassAlong(_contact: Contact, _direction: Row): f32 {
    return this.inverseMass;
  }

  @inline push(_contact: Contact, impulse: Row): void {
    this.velocity += times(impulse, this.inverseMass);
  }

  @inline move(massTimesShift: Row): void {
    this.shift += times(massTimesShift, this.inverseMass);
  }
}

/** A point of a triangle or of an edge, whose third corner is its second again with no weight. */
@unmanaged export class FaceSide {
  weights: Row;
  a: ParticleSide;
  b: ParticleSide;
  c: ParticleSide;

  @inline get inverseMasses(): Row {
    return makeRow(this.a.inverseMass, this.b.inverseMass, this.c.inverseMass);
  }

  @inline velocityAt(_contact: Contact): Row {
    return withoutW(
      pointOfTriangle(this.weights, this.a.velocity, this.b.velocity, this.c.velocity),
    );
  }

  @inline inverseMassAlong(_contact: Contact, _direction: Row): f32 {
    return inner(this.weights * this.weights, this.inverseMasses);
  }

  @inline push(contact: Contact, impulse: Row): void {
    this.a.push(contact, times(impulse, this.weights.x));
    this.b.push(contact, times(impulse, this.weights.y));
    this.c.push(contact, times(impulse, this.weights.z));
  }

  @inline move(massTimesShift: Row): void {
    this.a.move(times(massTimesShift, this.weights.x));
    this.b.move(times(massTimesShift, this.weights.y));
    this.c.move(times(massTimesShift, this.weights.z));
  }
}
