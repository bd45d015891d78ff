// node examples/dice-server.js [port]
// The server draws a seed and rolls it. The page plays the same seed, and sees the same dice.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { DT, hasLanded, outcome, table } from './dice-table.js';

const PAGE = `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>carom: a roll that the server checks</title>
<body style="background: #0d131b; color: #e6edf5; font: 16px system-ui; text-align: center">
<canvas width="600" height="420" style="max-width: 100%"></canvas>
<p><button>Roll</button> <output></output></p>
<script type="module" src="page.js"></script>`;

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('dice-page.js', import.meta.url))],
  bundle: true,
  format: 'esm',
  write: false,
});

function roll() {
  const seed = randomUUID();
  table.roll(0, seed);
  while (!hasLanded()) table.step(DT);
  return { seed, ...outcome() };
}

const server = createServer(({ method, url }, response) => {
  /** @type {(type: string, body: string) => void} */
  const send = (type, body) => void response.writeHead(200, { 'Content-Type': type }).end(body);
  if (url === '/') send('text/html', PAGE);
  else if (url === '/page.js') send('text/javascript', outputFiles[0].text);
  else if (url === '/roll' && method === 'POST') send('application/json', JSON.stringify(roll()));
  else response.writeHead(404).end();
});
server.listen(Number(process.argv[2] ?? 8080), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/`);
});
