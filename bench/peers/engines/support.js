/**
 * For the calls that take x, y and z one by one.
 * @type {(vector: ArrayLike<number>) => [number, number, number]}
 */
export const xyz = (vector) => [vector[0], vector[1], vector[2]];

/**
 * Copies `width` floats for each item from an engine's heap.
 * @param {Float32Array} heap
 * @param {Uint32Array} starts Where each item's floats are in the heap.
 * @param {number} width
 * @param {Float32Array} out
 * @param {number} stride
 */
export function gather(heap, starts, width, out, stride) {
  for (let item = 0; item < starts.length; item++) {
    for (let entry = 0; entry < width; entry++)
      out[stride * item + entry] = heap[starts[item] + entry];
  }
}

/**
 * Where the vertices of some edges, faces or tetrahedra start in an array of x, y and z.
 * @type {(elements: number[][]) => Int32Array}
 */
export const offsetsOf = (elements) => Int32Array.from(elements.flat(), (vertex) => 3 * vertex);
