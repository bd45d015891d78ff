// An asc transform for profiling: keeps function names in the binary without changing its code.
import binaryen from 'assemblyscript/binaryen';
import { Transform } from 'assemblyscript/transform';

export default class KeepNames extends Transform {
  /** @param {binaryen.Module} module */
  afterCompile(module) {
    module.emitBinary = new Proxy(module.emitBinary, {
      apply(emitBinary, self, args) {
        binaryen.setDebugInfo(true);
        return Reflect.apply(emitBinary, self, args);
      },
    });
  }
}
