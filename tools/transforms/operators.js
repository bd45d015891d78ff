// An asc transform that gives `v128` the arithmetic of four floats, so that a law on lanes or rows
// can be written `a + b * c`. Each operator is inlined to the one instruction that it stands for.
import { Parser } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

/** @typedef {import('assemblyscript').ClassDeclaration} ClassDeclaration */

const MEMBERS = `class V128 {
  @inline @operator('+') static add(a: v128, b: v128): v128 { return f32x4.add(a, b); }
  @inline @operator('-') static subtract(a: v128, b: v128): v128 { return f32x4.sub(a, b); }
  @inline @operator('*') static multiply(a: v128, b: v128): v128 { return f32x4.mul(a, b); }
  @inline @operator('/') static divide(a: v128, b: v128): v128 { return f32x4.div(a, b); }
  @inline @operator.prefix('-') static negate(a: v128): v128 { return f32x4.neg(a); }
  @inline get x(this: v128): f32 { return f32x4.extract_lane(this, 0); }
  @inline get y(this: v128): f32 { return f32x4.extract_lane(this, 1); }
  @inline get z(this: v128): f32 { return f32x4.extract_lane(this, 2); }
  @inline get w(this: v128): f32 { return f32x4.extract_lane(this, 3); }
}`;

/** @type {(parser: Parser) => ClassDeclaration} */
const vectorClass = ({ sources }) =>
  /** @type {ClassDeclaration} */ (
    sources.find((source) => source.internalPath === '~lib/vector')?.statements[0]
  );

export default class Operators extends Transform {
  /** @param {Parser} parser */
  afterParse(parser) {
    const additions = new Parser();
    additions.parseFile(MEMBERS, '~lib/vector.ts', false);
    vectorClass(parser).members.push(...vectorClass(additions).members);
  }
}
