// An asc transform that moves the test of each innermost vector loop to its end.
// V8 places a value where it is first used, and lifts it out of a loop only if every turn reaches that place before
// an exit. In a loop that tests first, every splat and division written above it is done again at each turn.
import { Node, NodeKind } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

const USES_LANES = /\b(Wide|v128|T)\b/;
const hasLoop = (statement) => /\b(for|while) \(/.test(statement.range.toString());

/** `for (start; test; next) body` becomes `start; if (test) do body while (next, test)`, which keeps `continue` right. */
function rotated({ initializer, condition, incrementor, body, range }) {
  const again = incrementor ? Node.createCommaExpression([incrementor, condition], range) : condition;
  const loop = Node.createIfStatement(condition, Node.createDoStatement(body, again, range), null, range);
  return Node.createBlockStatement(initializer ? [initializer, loop] : [loop], range);
}

function rewrite(statement) {
  if (!statement) return statement;
  if (statement.kind === NodeKind.For && statement.condition && !hasLoop(statement.body)) return rotated(statement);
  if (statement.statements) statement.statements = statement.statements.map(rewrite);
  for (const child of ['body', 'ifTrue', 'ifFalse']) {
    if (statement[child]) statement[child] = rewrite(statement[child]);
  }
  return statement;
}

export default class RotateLoops extends Transform {
  afterParse(parser) {
    for (const source of parser.sources.filter(({ isLibrary }) => !isLibrary)) {
      for (const statement of source.statements) {
        if (statement.kind === NodeKind.FunctionDeclaration && USES_LANES.test(statement.range.toString())) rewrite(statement);
      }
    }
  }
}
