// An asc transform that moves the test of each innermost vector loop to its end.
// V8 places a value where it is first used, and lifts it out of a loop only if every turn reaches
// that place before an exit. In a loop that tests first, every splat and division written above it
// is done again at each turn.
import {
  BlockStatement,
  DoStatement,
  ForStatement,
  FunctionDeclaration,
  IfStatement,
  Node,
  WhileStatement,
} from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

/** @typedef {import('assemblyscript').Statement} Statement */

const USES_LANES = /\b(Wide|v128|T)\b/;

/** @type {(node: Node) => boolean} */
const hasLoop = (node) => /\b(for|while) \(/.test(node.range.toString());

/**
 * `for (start; test; next) body` becomes `start; if (test) do body while (next, test)`, which keeps
 * `continue` right.
 * @param {Statement} statement
 * @returns {Statement}
 */
function rotated(statement) {
  if (statement instanceof ForStatement && statement.condition && !hasLoop(statement.body)) {
    const { initializer, condition, incrementor, body, range } = statement;
    const again = incrementor
      ? Node.createCommaExpression([incrementor, condition], range)
      : condition;
    const loop = Node.createIfStatement(
      condition,
      Node.createDoStatement(body, again, range),
      null,
      range,
    );
    return Node.createBlockStatement(initializer ? [initializer, loop] : [loop], range);
  }
  if (statement instanceof BlockStatement) statement.statements = statement.statements.map(rotated);
  if (
    statement instanceof ForStatement ||
    statement instanceof WhileStatement ||
    statement instanceof DoStatement
  )
    statement.body = rotated(statement.body);
  if (statement instanceof IfStatement) {
    statement.ifTrue = rotated(statement.ifTrue);
    statement.ifFalse &&= rotated(statement.ifFalse);
  }
  return statement;
}

export default class RotateLoops extends Transform {
  /** @param {import('assemblyscript').Parser} parser */
  afterParse(parser) {
    const ownSources = parser.sources.filter(({ isLibrary }) => !isLibrary);
    for (const declaration of ownSources.flatMap(({ statements }) => statements)) {
      if (!(declaration instanceof FunctionDeclaration)) continue;
      if (USES_LANES.test(declaration.range.toString()))
        declaration.body &&= rotated(declaration.body);
    }
  }
}
