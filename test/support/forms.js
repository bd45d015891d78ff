// Every form in which a kernel's arguments can come.
import { createPack } from 'carom';
import { expect } from 'vitest';
import { BACKENDS } from './expect.js';

const LENGTHS = [0, 1, 3, 4, 5, 1023];
const GUARD = 12345;

/** Makes arguments in one form, and reads them back as flat lists. */
class Form {
  constructor(pack, place, layout, scalars) {
    Object.assign(this, {
      pack,
      place,
      layout,
      hasArrayScalars: scalars === 'arrays',
      guarded: [],
      turn: 0,
    });
  }

  array(values, Type = Float32Array) {
    const inPack = (source) =>
      Type === Float32Array ? this.pack.f32(source) : this.pack.u32(source);
    const place =
      this.place === 'any' ? ['pack', 'foreign', 'offset'][this.turn++ % 3] : this.place;
    if (place === 'pack') return inPack(values);
    if (place === 'foreign') return Type.from(values);
    const whole = inPack([GUARD, ...values, GUARD, GUARD, GUARD, GUARD]);
    this.guarded.push(whole);
    return whole.subarray(1, 1 + values.length);
  }

  indices(values) {
    return this.array(values, Uint32Array);
  }

  vectors(values, dim) {
    this.isPlanar = this.layout === 'mixed' ? !this.isPlanar : this.layout === 'planar';
    if (!this.isPlanar) return this.array(values);
    return Array.from({ length: dim }, (_, axis) =>
      this.array(values.filter((_, index) => index % dim === axis)),
    );
  }

  /** The argument, and the value that each item then has. */
  scalars(count, draw) {
    const values = this.hasArrayScalars
      ? Float32Array.from({ length: count }, draw)
      : new Float32Array(count + 1).fill(draw());
    return [this.hasArrayScalars ? this.array(values) : values[0], values];
  }

  read(vectors) {
    return Array.isArray(vectors)
      ? Array.from(vectors[0]).flatMap((_, item) => vectors.map((axis) => axis[item]))
      : Array.from(vectors);
  }
}

export const FORMS = BACKENDS.flatMap((backend) =>
  ['pack', 'foreign', 'offset', 'any'].flatMap((place) =>
    ['interleaved', 'planar', 'mixed'].flatMap((layout) =>
      ['numbers', 'arrays'].map((scalars) => ({ backend, place, layout, scalars })),
    ),
  ),
);

export const FORM_TITLE =
  'matches float64 on $backend, with $place arrays, $layout vectors and $scalars as scalars';

/**
 * Runs `check(form, dim, count)` at every length, and sees that nothing was written beside a
 * subarray.
 */
export function atEveryLength({ backend, place, layout, scalars }, dims, check) {
  const pack = createPack({ backend, maxBytes: 1 << 23 });
  for (const dim of dims) {
    for (const count of LENGTHS) {
      const form = new Form(pack, place, layout, scalars);
      check(form, dim, count);
      for (const whole of form.guarded)
        expect([whole[0], ...whole.subarray(-4)]).toEqual(Array(5).fill(GUARD));
    }
  }
}
