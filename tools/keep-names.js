// An asc transform for profiling: keeps function names in the binary without changing its code.
import binaryen from 'assemblyscript/binaryen';
import { Transform } from 'assemblyscript/transform';

export default class KeepNames extends Transform {
  afterCompile(module) {
    const emitBinary = module.emitBinary.bind(module);
    module.emitBinary = (...args) => {
      binaryen.setDebugInfo(true);
      return emitBinary(...args);
    };
  }
}
