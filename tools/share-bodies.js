// An asc transform for the JS back end, which keeps the download small.
// A loop that is inlined to specialise it (by dimension, say) is called here instead.
// Functions that take or return floats stay inlined: JS engines box the floats that cross a call.
import { DecoratorKind } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';
import { hasLoop, ownFunctions, takeEntryExports } from './program.js';

const FLOAT_TYPE = /\b(f32|f64|Wide|T)\b/;

export default class ShareBodies extends Transform {
  /** @param {import('assemblyscript').Parser} parser */
  afterParse(parser) {
    for (const declaration of ownFunctions(parser)) {
      if (!declaration.decorators || !hasLoop(declaration) || FLOAT_TYPE.test(declaration.signature.range.toString())) continue;
      declaration.decorators = declaration.decorators.filter(({ decoratorKind }) => decoratorKind !== DecoratorKind.Inline);
    }
  }

  /** @param {import('assemblyscript').Program} program */
  afterInitialize(program) {
    takeEntryExports(program);
  }
}
