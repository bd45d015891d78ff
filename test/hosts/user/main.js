// What a bundler starts from.
import { createPack, impact } from 'carom';
import { example } from './example.js';
import { show } from './show.js';

show(example({ createPack, impact }, { threads: 2 }));
