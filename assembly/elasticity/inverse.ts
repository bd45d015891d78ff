/** Entry (row, column) of a 3×3 matrix of f64, counted round and round. */
function entryOf(matrix: usize, row: i32, column: i32): usize {
  return matrix + <usize>(24 * (row % 3) + 8 * (column % 3));
}

/** One cofactor of a 3×3 matrix of f64. Divided by the determinant, it is entry (column, row) of the inverse. */
export function cofactorOf(matrix: usize, row: i32, column: i32): f64 {
  return load<f64>(entryOf(matrix, row + 1, column + 1)) * load<f64>(entryOf(matrix, row + 2, column + 2))
    - load<f64>(entryOf(matrix, row + 1, column + 2)) * load<f64>(entryOf(matrix, row + 2, column + 1));
}
