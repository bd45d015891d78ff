/** Numbers to read: a plain array or any numeric typed array. @public */
export type Numbers = ArrayLike<number>;

/** Numbers to write. @public */
export type Floats = Float32Array | Float64Array;

/**
 * A renderer's array to write. It must be {@link Floats}; the type is wider because three.js types
 * every attribute's array as any typed array.
 * @public
 */
export type DrawnFloats = ArrayBufferView & Numbers;

/** One number for every item, or an array with one number an item. @public */
export type Scalars = number | Numbers;

/**
 * One vector: an array of `dim` numbers, or an object such as three.js's. Components past `dim` are
 * not read.
 * @public
 */
export type VectorLike = Numbers | { readonly x: number; readonly y?: number; readonly z?: number };

/** One quaternion: the array (x, y, z, w), or an object such as three.js's. @public */
export type QuaternionLike =
  Numbers | { readonly x: number; readonly y: number; readonly z: number; readonly w: number };

/**
 * One interleaved array (`xyzxyz…`), a list of one array an axis (`[x, y, z]`), or a list of
 * points.
 * @public
 */
export type Vectors = VectorLike | readonly VectorLike[];

/** {@link Vectors} that a call writes to. @public */
export type OutputVectors = Floats | readonly Floats[];

/** The bytes of a snapshot, as they were made or as a socket or a file gives them. @public */
export type SnapshotBytes = ArrayBufferLike | ArrayBufferView;

/* eslint-disable @typescript-eslint/no-explicit-any */
// A pack's buffer is shared only if its user asks. Typed as either kind, it would be refused by
// WebGL's and WebGPU's types; typed as unshared, a variable that holds a pack's array could not be
// given an ordinary `Float32Array`.

/** A `Float32Array` in a pack's memory. WebGL and WebGPU take it without a cast. @public */
export interface PackFloats extends Float32Array {
  readonly buffer: any;
  subarray(begin?: number, end?: number): PackFloats;
}

/** A `Uint32Array` in a pack's memory. WebGL and WebGPU take it without a cast. @public */
export interface PackIndices extends Uint32Array {
  readonly buffer: any;
  subarray(begin?: number, end?: number): PackIndices;
}

/** An `Int32Array` in a pack's memory. WebGL and WebGPU take it without a cast. @public */
export interface PackIntegers extends Int32Array {
  readonly buffer: any;
  subarray(begin?: number, end?: number): PackIntegers;
}
