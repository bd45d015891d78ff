export { Address, Sizes } from './memory';
export { KernelCall, Layout, Operand } from './operand';
export { anyBeyond } from './range';
