// An asc transform that describes the module to src/, so that no offset, constant or signature is written twice.
// From what each assembly/<subject>/index.ts exports, it writes build/generated/bindings.ts:
//   a function -> a member of `Exports`
//   a const enum -> the same enum
//   an unmanaged class -> an enum of its fields' byte offsets, and `byteLength`
import { writeFileSync } from 'node:fs';
import { ClassPrototype, Enum, FunctionPrototype, PropertyPrototype } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';
import { takeEntryExports } from './program.js';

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
  const fields = [...(record?.members?.values() ?? [])]
    .flatMap((member) => (member instanceof PropertyPrototype && member.isField ? [`${member.name} = ${member.instance?.memoryOffset}`] : []));
  return `export const enum ${prototype.name} { ${[...fields, `byteLength = ${record?.nextMemoryOffset}`].join(', ')} }`;
}

export default class Bindings extends Transform {
  /** @param {import('assemblyscript').Program} program */
  afterInitialize(program) {
    const functions = [], declarations = [];
    for (const [name, element] of takeEntryExports(program)) {
      if (element instanceof FunctionPrototype) functions.push(signature(element));
      else if (element instanceof ClassPrototype) declarations.push(layout(element));
      else if (element instanceof Enum) declarations.push(element.declaration.range.toString());
      else throw new Error(`${name} is exported, and is no function, class or const enum`);
    }
    writeFileSync('build/generated/bindings.ts', `${declarations.join('\n')}\nexport interface Exports {\n${functions.join('\n')}\n}\n`);
  }
}
