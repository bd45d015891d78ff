// `carom/wasm` for Node and Bun.
export * from './node.js';
