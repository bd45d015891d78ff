// An asc transform for the JS back end that takes `@inline` off all but short functions.
// A row is four floats there, so inlined code is several times as long as in WASM, and a JS engine
// inlines what is hot by itself. A generic law stays inlined: its many floats would each be boxed.
import { ClassDeclaration, DecoratorKind, FunctionDeclaration } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

/** In characters of a function's body, without its comments and spaces. */
const LONGEST_INLINED = 70;

/**
 * A law is generic over `T`, which is one lane or four.
 * @type {(node: FunctionDeclaration) => boolean}
 */
const isLaw = ({ typeParameters }) => typeParameters?.[0].name.text === 'T';

/** @param {import('assemblyscript').Node} node */
function outline(node) {
  if (node instanceof ClassDeclaration) node.members.forEach(outline);
  if (!(node instanceof FunctionDeclaration) || !node.body || isLaw(node)) return;
  const code = node.body.range.toString().replace(/\/\/.*|\s/g, '');
  if (code.length <= LONGEST_INLINED) return;
  node.decorators &&= node.decorators.filter(
    ({ decoratorKind }) => decoratorKind !== DecoratorKind.Inline,
  );
}

export default class Outline extends Transform {
  /** @param {import('assemblyscript').Parser} parser */
  afterParse(parser) {
    for (const source of parser.sources) if (!source.isLibrary) source.statements.forEach(outline);
  }
}
