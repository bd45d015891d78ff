import * as carom from './node_modules/carom/build/dist/index.js';
import { example } from './example.js';

onmessage = async ({ data }) => postMessage(await example(carom, data));
