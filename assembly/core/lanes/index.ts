export { largestIndex } from './lists';
