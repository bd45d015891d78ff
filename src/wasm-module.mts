// Only its declaration ships: the type of `carom/carom.wasm` on hosts that import a .wasm file as a
// compiled module.
declare const compiled: object;
export default compiled;
