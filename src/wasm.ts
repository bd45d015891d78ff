// `carom/wasm`: the same API without the JS back end. tools/bundle.js leaves that out of whatever
// is imported from here.
export * from './index.js';
