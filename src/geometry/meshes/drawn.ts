// Writes back to a model: to an array of floats, or to an attribute in any layout and format.
import { checkLength, checkOutput } from '../../core/arguments/arrays.js';
import { typedArrayName, wrongType } from '../../core/arguments/errors.js';
import type { DrawnFloats, Floats } from '../../core/arguments/types.js';
import { isAttribute, plainFloatsOf, type VertexAttribute } from './model.js';

/** A {@link VertexAttribute} that can be written to. @public */
export interface DrawnAttribute extends VertexAttribute {
  setXYZ(vertex: number, x: number, y: number, z: number): unknown;
}

/** Three numbers a vertex, to be drawn. @public */
export type Drawn = DrawnFloats | DrawnAttribute;

/** What three.js tells of an attribute's number format. */
interface Format {
  readonly array?: unknown;
  readonly normalized?: boolean;
  readonly isFloat16BufferAttribute?: boolean;
}

/** A checked place for `count` vertices. An attribute of plain floats becomes its array. */
export function checkDrawn(
  call: string,
  name: string,
  value: unknown,
  count: number,
): Floats | DrawnAttribute {
  if (!isAttribute(value)) {
    const array = checkOutput(call, name, value);
    checkLength(call, name, array.length, count, 3);
    return array;
  }
  const attribute = value as DrawnAttribute;
  if (typeof attribute.setXYZ !== 'function')
    throw wrongType(call, `${name}.setXYZ`, 'a function, since it is written to', attribute.setXYZ);
  if (attribute.count !== count)
    throw new RangeError(`${call}: ${name}.count must be ${count}, got ${attribute.count}`);
  return plainFloatsOf(attribute, 3) ?? attribute;
}

/** The least and the most that a quantised attribute holds, and the step between its values. */
function rangeOf(drawn: object): [least: number, most: number, step: number] | undefined {
  const { array, normalized, isFloat16BufferAttribute } = drawn as Format;
  const [, kind, bits] = /^(Int|Uint)(\d+)/.exec(typedArrayName(array) ?? '') ?? [];
  if (!kind || isFloat16BufferAttribute) return undefined;
  const most = 2 ** (Number(bits) - (kind === 'Int' ? 1 : 0)) - 1;
  const step = normalized ? 1 / most : 1;
  return [kind === 'Int' ? -most * step : 0, most * step, step];
}

/** Refuses values that a quantised attribute cannot hold, since it would wrap them round. */
export function checkFit(call: string, name: string, drawn: object, values: Floats): void {
  const range = rangeOf(drawn);
  if (!range) return;
  const [least, most, step] = range;
  for (let at = 0; at < values.length; at++) {
    if (values[at] > least - step / 2 && values[at] < most + step / 2) continue;
    throw new RangeError(
      `${call}: ${name} is quantised and holds only ${least} to ${most}, but vertex ${Math.floor(at / 3)} needs ${values[at]}; ` +
        'give the geometry an attribute of floats in its place',
    );
  }
}

export function writeDrawn(drawn: Floats | DrawnAttribute, values: Floats): void {
  if (!isAttribute(drawn)) {
    if (drawn !== values) drawn.set(values);
    return;
  }
  // An array of integers would cut the fraction off. An attribute that is normalised rounds.
  const isWhole = rangeOf(drawn)?.[2] === 1;
  const at = (entry: number): number => (isWhole ? Math.round(values[entry]) : values[entry]);
  for (let vertex = 0; vertex < drawn.count; vertex++)
    drawn.setXYZ(vertex, at(3 * vertex), at(3 * vertex + 1), at(3 * vertex + 2));
}

/** Has `fill` write `count` vertices: straight into an array, or by way of one for an attribute. */
export function fillDrawn(
  call: string,
  value: unknown,
  count: number,
  fill: (out: Floats) => void,
): void {
  const drawn = checkDrawn(call, 'out', value, count);
  const out = isAttribute(drawn) ? new Float32Array(3 * count) : drawn;
  fill(out);
  checkFit(call, 'out', drawn, out);
  writeDrawn(drawn, out);
}
