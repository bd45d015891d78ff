export { neoHookean, NeoHookeanCall } from './kernel';
