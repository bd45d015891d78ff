// `carom/wasm`: the same API without the JS back end. tools/entries.js leaves that out of whatever
// is imported from here.
export * from './index.js';
