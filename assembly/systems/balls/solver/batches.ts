// The solver's record of contacts between two balls. A batch has four that share no ball, field by
// field.
import { readAcross, Row, writeAcross } from '../../../core/lanes/rows';
import { Body } from '../state/body';

/**
 * Where each field's four lanes start. A system leaves out the last fields, if it has no use for
 * them.
 */
export const enum BallBatch {
  a = 0,
  b = 16,
  normal = 32,
  gap = 80,
  mass = 96,
  impulse = 112,
  total = 128,
  limit = 144,
  friction = 160,
  twistEase = 208,
  torque = 224,
  inverseRadiusA = 272,
  inverseRadiusB = 288,
  inertia = 304,
  arm = 320,
  easeA = 336,
  easeB = 352,
}

/** Bytes in a batch. */
export const enum BatchSize {
  smooth = 160,
  rough = 224,
  rolling = 368,
}

/** Bytes from one field to the next, and from a batch to the end of its lanes. */
export const FIELD_BYTES: usize = 16;

/** A vector in each lane. */
@unmanaged export class Axes<T> {
  @inline get x(): T {
    return load<T>(changetype<usize>(this));
  }
  @inline set x(value: T) {
    store<T>(changetype<usize>(this), value);
  }
  @inline get y(): T {
    return load<T>(changetype<usize>(this), FIELD_BYTES);
  }
  @inline set y(value: T) {
    store<T>(changetype<usize>(this), value, FIELD_BYTES);
  }
  @inline get z(): T {
    return load<T>(changetype<usize>(this), 2 * FIELD_BYTES);
  }
  @inline set z(value: T) {
    store<T>(changetype<usize>(this), value, 2 * FIELD_BYTES);
  }

  /** That of the first lane. */
  @inline get row(): Row {
    return readAcross(changetype<usize>(this), FIELD_BYTES);
  }
  @inline set row(value: Row) {
    writeAcross(changetype<usize>(this), FIELD_BYTES, value);
  }
}

/** One contact if `T` is `f32`, and as many as a `Wide` has lanes if it is that. */
@unmanaged export class PairContacts<T> {
  /** The first lane's bodies. */
  @inline get a(): Body {
    return changetype<Body>(load<usize>(changetype<usize>(this), BallBatch.a));
  }
  @inline set a(body: Body) {
    store<usize>(changetype<usize>(this), changetype<usize>(body), BallBatch.a);
  }
  @inline get b(): Body {
    return changetype<Body>(load<usize>(changetype<usize>(this), BallBatch.b));
  }
  @inline set b(body: Body) {
    store<usize>(changetype<usize>(this), changetype<usize>(body), BallBatch.b);
  }

  /** From a to b. */
  @inline get normal(): Axes<T> {
    return changetype<Axes<T>>(changetype<usize>(this) + BallBatch.normal);
  }

  /** Before the bodies have moved. */
  @inline get gap(): T {
    return load<T>(changetype<usize>(this), BallBatch.gap);
  }
  @inline set gap(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.gap);
  }

  /** The reduced mass; 0 in an empty lane. */
  @inline get mass(): T {
    return load<T>(changetype<usize>(this), BallBatch.mass);
  }
  @inline set mass(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.mass);
  }

  /** Along the normal, in the latest substep. */
  @inline get impulse(): T {
    return load<T>(changetype<usize>(this), BallBatch.impulse);
  }
  @inline set impulse(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.impulse);
  }

  /** The same, in all substeps so far. */
  @inline get total(): T {
    return load<T>(changetype<usize>(this), BallBatch.total);
  }
  @inline set total(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.total);
  }

  /** The most impulse that it gives in a substep. */
  @inline get limit(): T {
    return load<T>(changetype<usize>(this), BallBatch.limit);
  }
  @inline set limit(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.limit);
  }

  /** Friction's impulse on b in the latest substep. */
  @inline get friction(): Axes<T> {
    return changetype<Axes<T>>(changetype<usize>(this) + BallBatch.friction);
  }

  /**
   * `spinEase`, less the share by which the two overlap. Friction then acts on both at one point,
   * or a heap at rest would put a torque on itself.
   */
  @inline get twistEase(): T {
    return load<T>(changetype<usize>(this), BallBatch.twistEase);
  }
  @inline set twistEase(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.twistEase);
  }

  /** The angular impulse on b that resisted rolling in the latest substep. */
  @inline get torque(): Axes<T> {
    return changetype<Axes<T>>(changetype<usize>(this) + BallBatch.torque);
  }

  @inline get inverseRadiusA(): T {
    return load<T>(changetype<usize>(this), BallBatch.inverseRadiusA);
  }
  @inline set inverseRadiusA(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.inverseRadiusA);
  }
  @inline get inverseRadiusB(): T {
    return load<T>(changetype<usize>(this), BallBatch.inverseRadiusB);
  }
  @inline set inverseRadiusB(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.inverseRadiusB);
  }

  /** The spin that a unit of angular impulse gives each body. */
  @inline get easeA(): T {
    return load<T>(changetype<usize>(this), BallBatch.easeA);
  }
  @inline set easeA(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.easeA);
  }
  @inline get easeB(): T {
    return load<T>(changetype<usize>(this), BallBatch.easeB);
  }
  @inline set easeB(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.easeB);
  }

  /** The pair's reduced moment of inertia. */
  @inline get inertia(): T {
    return load<T>(changetype<usize>(this), BallBatch.inertia);
  }
  @inline set inertia(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.inertia);
  }

  /** The most torque that resists rolling, for each unit of load. */
  @inline get arm(): T {
    return load<T>(changetype<usize>(this), BallBatch.arm);
  }
  @inline set arm(value: T) {
    store<T>(changetype<usize>(this), value, BallBatch.arm);
  }

  // Until the warm start, three fields hold what it needs.

  /** From a to b. */
  @inline get offset(): Axes<T> {
    return this.normal;
  }
  @inline get bothRadii(): T {
    return this.gap;
  }
  @inline set bothRadii(value: T) {
    this.gap = value;
  }
  /** Of a, the smaller. */
  @inline get radius(): T {
    return this.total;
  }
  @inline set radius(value: T) {
    this.total = value;
  }

  @inline lane(index: usize): PairContacts<f32> {
    return changetype<PairContacts<f32>>(changetype<usize>(this) + 4 * index);
  }
}

export type PairContact = PairContacts<f32>;

/** An entry in a region's list of the contacts that have pushed. It is an address in words. */
@inline export function pushedAt(entry: usize): PairContact {
  return changetype<PairContact>(load<usize>(entry) << 2);
}
