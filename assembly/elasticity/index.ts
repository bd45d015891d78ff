export { neoHookean, NeoHookeanCall } from './kernel';
export { neoHookeanRestShape } from './rest';
