/** Numbers to read: a plain array or any numeric typed array. @public */
export type Numbers = ArrayLike<number>;

/** Numbers to write. @public */
export type Floats = Float32Array | Float64Array;

/** One number for every item, or an array with one number an item. @public */
export type Scalars = number | Numbers;

/** One interleaved array (`xyzxyz…`), or a list of one array an axis (`[x, y, z]`). @public */
export type Vectors = Numbers | readonly Numbers[];

/** {@link Vectors} that a call writes to. @public */
export type OutputVectors = Floats | readonly Floats[];
