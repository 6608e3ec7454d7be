// A web app that says what it was sent, and tries what it should not.
import { createServer } from 'node:http';
import { argv, stdout } from 'node:process';
import { WebSocketServer } from 'ws';

const app = createServer(async (request, response) => {
  if (request.url === '/stream') return response.write('first\n');
  if (request.url === '/moved') return response.writeHead(302, { Location: `http://localhost:${app.address().port}/there?a=1` }).end();
  if (request.url === '/page') return response.writeHead(200, { 'Content-Type': 'text/html' }).end('<link rel="icon" href="data:,"><h1>The app</h1>');
  response.setHeader('Set-Cookie', ['own=1; Domain=localhost; Path=/', 'neural_session=forged; Domain=localhost; Path=/', 'neural_preview=forged']);
  response.setHeader('Clear-Site-Data', '"cookies"');
  response.setHeader('Content-Type', 'application/json');
  response.end(JSON.stringify({ method: request.method, url: request.url, headers: request.headers, bytes: (await request.toArray()).reduce((sum, chunk) => sum + chunk.length, 0) }));
});
new WebSocketServer({ server: app }).on('connection', (socket) => socket.on('message', (message) => socket.send(`echo ${message}`)));
app.listen(0, argv[2] ?? '127.0.0.1', () => stdout.write(`At http://localhost:${app.address().port}/page\n`));
