/**
 * AssemblyScript decorates functions, which no TypeScript parser accepts. The linter and the
 * formatter mask these.
 */
export const DECORATOR = /@(?:inline|unmanaged|lazy|external\(.*?\))/g;
