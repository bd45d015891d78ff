// For workerd: the first pack is made inside a handler, where nothing can be compiled.
import * as carom from 'carom';
import { example } from './example.js';

export default {
  async test() {
    console.log(`outcome ${JSON.stringify(await example(carom, { maxBytes: 32 << 20 }))}`);
  },
};
