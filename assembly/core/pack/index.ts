export { Address, Sizes } from './memory';
export { KernelCall, Layout, Operand } from './operand';
