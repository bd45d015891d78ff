// An asc transform that describes the module to src/, so that no offset, constant or signature is written twice.
// From what each assembly/*/index.ts exports, it writes build/generated/bindings.ts:
//   a function -> a member of `Exports`
//   a const enum -> the same enum
//   an unmanaged class -> an enum of its fields' byte offsets, and `byteLength`
import { writeFileSync } from 'node:fs';
import { ElementKind, SourceKind } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

function signature({ name, declaration }) {
  const parameters = declaration.signature.parameters.map((parameter) => `${parameter.name.text}: number`);
  return `  ${name}(${parameters.join(', ')}): ${declaration.signature.returnType.range.toString() === 'void' ? 'void' : 'number'};`;
}

function layout(resolver, prototype) {
  const record = resolver.resolveClass(prototype, null);
  const fields = [...record.members.values()]
    .filter((member) => member.kind === ElementKind.PropertyPrototype && member.isField)
    .map((member) => `${member.name} = ${member.instance.memoryOffset}`);
  return `export const enum ${prototype.name} { ${[...fields, `byteLength = ${record.nextMemoryOffset}`].join(', ')} }`;
}

export default class Bindings extends Transform {
  afterInitialize(program) {
    const functions = [];
    const declarations = [];
    const owners = new Map();
    for (const file of program.filesByName.values()) {
      if (file.source.sourceKind !== SourceKind.UserEntry) continue;
      for (const [name, element] of [...(file.exports ?? [])]) {
        if (owners.has(name)) throw new Error(`${file.name} and ${owners.get(name)} both export ${name}`);
        owners.set(name, file.name);
        if (element.kind === ElementKind.FunctionPrototype) {
          functions.push(signature(element));
          continue;
        }
        if (element.kind === ElementKind.ClassPrototype) declarations.push(layout(program.resolver, element));
        else if (element.kind === ElementKind.Enum) declarations.push(element.declaration.range.toString());
        else throw new Error(`${file.name} exports ${name}, which is no function, class or const enum`);
        file.exports.delete(name);
      }
    }
    writeFileSync('build/generated/bindings.ts', `${declarations.join('\n')}\nexport interface Exports {\n${functions.join('\n')}\n}\n`);
  }
}
