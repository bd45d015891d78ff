export { neoHookean, type NeoHookeanArguments } from './neo-hookean.js';
