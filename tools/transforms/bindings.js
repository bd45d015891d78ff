// An asc transform that describes the module to src/, so that no offset, constant or signature is
// written twice. From what assembly/<subject>/index.ts exports, it makes that subject's part of
// build/generated/bindings.ts:
//   a function -> a member of the subject's interface of exports
//   a const enum -> the same enum
//   an unmanaged class -> an enum of its fields' byte offsets, and `byteLength`
import {
  ClassPrototype,
  Enum,
  FunctionPrototype,
  PropertyPrototype,
  SourceKind,
} from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

/**
 * @param {FunctionPrototype} prototype
 * @returns {string}
 */
function signature({ name, functionTypeNode: { parameters, returnType } }) {
  return `  ${name}(${parameters.map((parameter) => `${parameter.name.text}: number`).join(', ')}): ${returnType.range.toString() === 'void' ? 'void' : 'number'};`;
}

/**
 * @param {ClassPrototype} prototype
 * @returns {string}
 */
function layout(prototype) {
  const record = prototype.program.resolver.resolveClass(prototype, null);
  const fields = [...(record?.members?.values() ?? [])].flatMap((member) =>
    member instanceof PropertyPrototype && member.isField
      ? [`${member.name} = ${member.instance?.memoryOffset}`]
      : [],
  );
  return `export const enum ${prototype.name} { ${[...fields, `byteLength = ${record?.nextMemoryOffset}`].join(', ')} }`;
}

export default class Bindings extends Transform {
  /** @type {string[]} */
  functions = [];
  /** @type {string[]} */
  declarations = [];

  /** @param {import('assemblyscript').Program} program */
  afterInitialize(program) {
    for (const { source, exports } of program.filesByName.values()) {
      if (source.sourceKind !== SourceKind.UserEntry || !exports) continue;
      for (const [name, element] of [...exports]) {
        if (element instanceof FunctionPrototype) {
          this.functions.push(signature(element));
          continue;
        }
        if (element instanceof ClassPrototype) this.declarations.push(layout(element));
        else if (element instanceof Enum)
          this.declarations.push(element.declaration.range.toString());
        else throw new Error(`${name} is exported, and is no function, class or const enum`);
        // Only functions stay exports of the module.
        exports.delete(name);
      }
    }
  }
}
