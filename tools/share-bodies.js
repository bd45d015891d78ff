// An asc transform for the JS back end, which keeps the download small.
import { DecoratorKind, ElementKind, NodeKind, SourceKind } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

const FLOAT_TYPE = /\b(f32|f64|Wide|T)\b/;

export default class ShareBodies extends Transform {
  // A function that is inlined to specialise a loop (by dimension, say) is called here instead.
  // Functions that take or return floats stay inlined: JS engines box the floats that cross a call.
  afterParse(parser) {
    for (const source of parser.sources.filter(({ isLibrary }) => !isLibrary)) {
      for (const statement of source.statements) {
        if (statement.kind !== NodeKind.FunctionDeclaration || !statement.decorators) continue;
        if (FLOAT_TYPE.test(statement.signature.range.toString()) || !/\b(for|while) \(/.test(statement.body?.range.toString())) continue;
        statement.decorators = statement.decorators.filter(({ decoratorKind }) => decoratorKind !== DecoratorKind.Inline);
      }
    }
  }

  // Classes and enums are exported for tools/bindings.js alone.
  afterInitialize(program) {
    for (const file of program.filesByName.values()) {
      if (file.source.sourceKind !== SourceKind.UserEntry) continue;
      for (const [name, element] of [...(file.exports ?? [])]) {
        if (element.kind !== ElementKind.FunctionPrototype) file.exports.delete(name);
      }
    }
  }
}
