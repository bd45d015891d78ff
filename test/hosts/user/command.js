// For Node, Bun and Deno: prints the outcome of a job, and must then end by itself.
import * as carom from 'carom';
import { example } from './example.js';

const [job, options] = process.argv.slice(2);
const run = job === 'suite' ? (await import('./test/determinism/suite.js')).runSuite : example;
console.log(JSON.stringify(await run(carom, JSON.parse(options))));
// In Deno, Web Workers keep the process alive.
if (globalThis.Deno && options.includes('threads')) process.exit();
