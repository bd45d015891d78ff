import { ElementKind, FunctionDeclaration, SourceKind } from 'assemblyscript';

/**
 * Lists what each assembly/<subject>/index.ts exports. Only the functions stay exports of the module;
 * classes and enums are there for tools/bindings.js.
 * @param {import('assemblyscript').Program} program
 * @returns {Map<string, import('assemblyscript').DeclaredElement>}
 */
export function takeEntryExports(program) {
  const elements = new Map();
  for (const file of program.filesByName.values()) {
    if (file.source.sourceKind !== SourceKind.UserEntry) continue;
    for (const [name, element] of [...(file.exports ?? [])]) {
      if (elements.has(name)) throw new Error(`${file.name} exports ${name}, as another subject does`);
      elements.set(name, element);
      if (element.kind !== ElementKind.FunctionPrototype) file.exports?.delete(name);
    }
  }
  return elements;
}

/**
 * The project's own top-level functions.
 * @param {import('assemblyscript').Parser} parser
 * @returns {import('assemblyscript').FunctionDeclaration[]}
 */
export function ownFunctions(parser) {
  return parser.sources.filter(({ isLibrary }) => !isLibrary).flatMap(({ statements }) => statements).filter((statement) => statement instanceof FunctionDeclaration);
}

/**
 * @param {import('assemblyscript').Node} node
 * @returns {boolean}
 */
export const hasLoop = (node) => /\b(for|while) \(/.test(node.range.toString());
