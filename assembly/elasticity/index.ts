export { neoHookean, NeoHookeanCall } from './kernel';
export { MaterialKind } from './rest';
