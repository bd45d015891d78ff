import type { Operand } from './operand.js';

/**
 * An in-place output may be the same array as a vector input, axis for axis: each item is read
 * before it is written.
 */
function isInPlace(output: Operand, axis: number, other: Operand, otherAxis: number): boolean {
  const part = output.parts[axis];
  const otherPart = other.parts[otherAxis];
  return (
    output.spec.inPlace === true &&
    !other.spec.output &&
    other.spec.kind === 'vectors' &&
    axis === otherAxis &&
    output.partCount === other.partCount &&
    part.begin === otherPart.begin &&
    part.end === otherPart.end
  );
}

/** Refuses an output that shares bytes with an array that is no operand. */
export function checkApart(
  call: string,
  name: string,
  array: Float32Array,
  operands: readonly Operand[],
): void {
  for (const output of operands) {
    for (let axis = 0; output.spec.output && axis < output.partCount; axis++) {
      const { buffer, begin, end } = output.parts[axis];
      if (
        buffer === array.buffer &&
        begin < array.byteOffset + array.byteLength &&
        array.byteOffset < end
      ) {
        throw new RangeError(
          `${call}: ${name} overlaps ${output.labelOf(axis)}; it must be apart from every output`,
        );
      }
    }
  }
}

/** Refuses outputs that share bytes with another argument, or with each other. */
export function checkOverlaps(call: string, operands: readonly Operand[]): void {
  for (const output of operands) {
    if (!output.spec.output) continue;
    for (let axis = 0; axis < output.partCount; axis++) {
      const { buffer, begin, end } = output.parts[axis];
      for (const other of operands) {
        for (let otherAxis = 0; otherAxis < other.partCount; otherAxis++) {
          const part = other.parts[otherAxis];
          if (
            part.buffer !== buffer ||
            part.begin >= end ||
            begin >= part.end ||
            (other === output && otherAxis === axis)
          )
            continue;
          if (isInPlace(output, axis, other, otherAxis)) continue;
          const allowed = output.spec.inPlace
            ? 'be the very same array as an input, or apart from every other argument'
            : 'be apart from every other argument';
          throw new RangeError(
            `${call}: ${output.labelOf(axis)} overlaps ${other.labelOf(otherAxis)}; it must ${allowed}`,
          );
        }
      }
    }
  }
}
