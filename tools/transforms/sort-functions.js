// An asc transform that orders functions by their source file, where the compiler would order them
// by use. Code that is alike then lies close together, and gzip finds it.
import { Transform } from 'assemblyscript/transform';

export default class SortFunctions extends Transform {
  /** @param {any} module Binaryen's. The compiler has no hook between optimising and emitting. */
  afterCompile(module) {
    module.emitBinary = new Proxy(module.emitBinary, {
      apply(emitBinary, self, args) {
        module.runPasses(['reorder-functions-by-name']);
        return Reflect.apply(emitBinary, self, args);
      },
    });
  }
}
