// `carom` for Node, Bun and Deno without a bundler. Parsing the JS back end would double the time
// of the import, so here it is loaded when a pack first needs it: see tools/generate.js.
export * from './node.js';
