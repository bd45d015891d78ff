/** Bytes from a matrix to its cofactors. */
export const COFACTORS: usize = 72;

/** Entry (row, column) of a 3×3 matrix of f64, counted round and round. */
function entryOf(matrix: usize, row: i32, column: i32): f64 {
  return load<f64>(matrix + <usize>(24 * (row % 3) + 8 * (column % 3)));
}

/** Writes the nine cofactors of a 3×3 matrix of f64 right after it, and returns the determinant. */
export function findCofactors(matrix: usize): f64 {
  let thrice: f64 = 0;
  for (let entry = 0; entry < 9; entry++) {
    const row = entry / 3;
    const cofactor =
      entryOf(matrix, row + 1, entry + 1) * entryOf(matrix, row + 2, entry + 2) -
      entryOf(matrix, row + 1, entry + 2) * entryOf(matrix, row + 2, entry + 1);
    store<f64>(matrix + 8 * entry, cofactor, COFACTORS);
    thrice += cofactor * load<f64>(matrix + 8 * entry);
  }
  return thrice / 3;
}
