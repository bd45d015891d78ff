/* global AudioWorkletProcessor, registerProcessor */
import * as carom from './node_modules/carom/build/dist/index.js';
import { example } from './example.js';

class Processor extends AudioWorkletProcessor {
  constructor() {
    super();
    example(carom, {})
      .catch((error) => ({ error: String(error) }))
      .then((outcome) => this.port.postMessage(outcome));
  }

  process() {
    return true;
  }
}

registerProcessor('carom', Processor);
