// Who reaches a terminal's web app, and what passes between the two.
import { once } from 'node:events';
import { get } from 'node:http';
import { WebSocket } from 'ws';
import { Agent } from '../../support/agent.ts';
import { openShell } from '../server/shell.ts';
import { expect, test } from './fixtures.ts';
import { startApp, Visitor } from './web-app.ts';

test('a port shows while it is listened on, and only that terminal\'s own are reached', async ({ admin, shell, server }) => {
  const terminal_id = shell.terminalId;
  const other = await openShell(admin);
  const [port, othersPort] = [await startApp(shell), await startApp(other, '127.0.0.2')];
  await expect.poll(() => admin.terminal(terminal_id)).toMatchObject({ ports: [port] });
  expect(JSON.stringify(await (await Agent.of(admin)).terminals())).not.toContain('"ports"');
  for (const port of [othersPort, server.port, 0]) expect((await admin.callRaw('previews/open', { terminal_id, port })).status).toBe(404);
  expect((await (await Visitor.of(admin, other.terminalId, othersPort)).request('/')).status).toBe(200);

  const visitor = await Visitor.of(admin, terminal_id, port);
  expect(visitor.url.origin).toBe(`http://${port}-${terminal_id}.localhost:${server.port}`);
  expect((await visitor.enter()).status).toBe(401);
  for (const Host of [`${othersPort}-${terminal_id}`, `${othersPort}-${other.terminalId}`].map((name) => `${name}.localhost:${server.port}`)) {
    expect((await visitor.request('/', { headers: { Host } })).status).toBe(401);
  }
  shell.type('\x03');
  await expect.poll(() => admin.terminal(terminal_id)).not.toHaveProperty('ports');
  expect(await visitor.request('/')).toMatchObject({ status: 502, text: expect.stringContaining(`listens on port ${port}`) });
});

test('the app thinks that it is on localhost, and learns and changes nothing of ours', async ({ admin, shell }) => {
  const port = await startApp(shell);
  const visitor = await Visitor.of(admin, shell.terminalId, port);
  const Cookie = `own=1; ${admin.headers.Cookie}; ${visitor.cookie}`;
  const headers = { Cookie, Origin: visitor.url.origin, 'X-Neural-Labs-Proxy-Secret': 'secret', 'X-Forwarded-User': 'ada' };
  const reply = await visitor.request('/api/v1/terminals/list?a=%20', { method: 'POST', headers, body: Buffer.alloc(3_000_000) });
  expect(reply.body).toMatchObject({ method: 'POST', url: '/api/v1/terminals/list?a=%20', bytes: 3_000_000, headers: { host: `localhost:${port}`, origin: `http://localhost:${port}`, cookie: 'own=1' } });
  expect(reply.text).not.toMatch(/neural|secret|ada"/);
  expect(reply.headers['set-cookie']).toEqual(['own=1; Path=/']);
  expect(reply.headers).not.toHaveProperty('clear-site-data');
  expect((await visitor.request('/healthz')).body).toMatchObject({ url: '/healthz' });
  expect((await visitor.request('/moved')).headers.location).toBe(`${visitor.url.origin}/there?a=1`);
  expect((await visitor.request('/', { headers: { Origin: 'http://1-other.localhost' } })).status).toBe(403);
  expect((await visitor.request('/', { headers: { Cookie: admin.headers.Cookie } })).status).toBe(401);
});

test('streams and sockets work, and end when the person may no longer type', async ({ admin, enrol, shell, server }) => {
  const terminal_id = shell.terminalId;
  const [ada, port] = [await enrol('Ada'), await startApp(shell)];
  expect((await ada.callRaw('previews/open', { terminal_id, port })).status).toBe(404);
  await admin.call('terminals/share', { terminal_id, may_type: true });
  const visitor = await Visitor.of(ada, terminal_id, port);
  const [stream] = await once(get(`${server.address}/stream`, { headers: visitor.headers, agent: false }), 'response');
  expect(String((await once(stream, 'data'))[0])).toBe('first\n');
  const socket = new WebSocket(server.address.replace('http', 'ws'), { headers: visitor.headers });
  await once(socket, 'open');
  socket.send('hello');
  expect(String((await once(socket, 'message'))[0])).toBe('echo hello');

  const ends = [new Promise((resolve) => stream.on('error', resolve).on('close', resolve)), once(socket, 'close')];
  await admin.call('terminals/share', { terminal_id, may_type: false });
  await Promise.all(ends);
  expect((await visitor.request('/')).status).toBe(403);
  expect((await ada.callRaw('previews/open', { terminal_id, port })).status).toBe(403);
  expect(await ada.terminal(terminal_id)).not.toHaveProperty('ports');

  const own = await Visitor.of(admin, terminal_id, port);
  await server.request('/sign-out', { method: 'POST', headers: { ...admin.headers, Origin: server.origin } });
  expect((await own.request('/')).status).toBe(401);
});

const PUBLIC = ['--public-origin', 'https://terminal.example.com'];
const FROM_AFAR = { Host: 'terminal.example.com' };

test.describe('behind a proxy', () => {
  test.use({ auth: 'proxy', serverOptions: { args: PUBLIC } });

  test('it says what to set', async ({ admin, shell }) => {
    const refusal = await admin.callRaw('previews/open', { terminal_id: shell.terminalId, port: await startApp(shell) }, FROM_AFAR);
    expect(refusal.body).toMatchObject({ code: 'wrong_state', message: expect.stringContaining('--preview-origin') });
  });
});

test.describe('with --preview-origin', () => {
  test.use({ auth: 'proxy', serverOptions: { args: [...PUBLIC, '--preview-origin', ' https://*.Preview.example.com/ '] } });

  test('an app is at a name under it, with a cookie that no neighbour can set', async ({ admin, shell }) => {
    const port = await startApp(shell);
    const visitor = await Visitor.of(admin, shell.terminalId, port, FROM_AFAR);
    expect(visitor.url.origin).toBe(`https://${port}-${shell.terminalId}.preview.example.com`);
    expect(visitor.cookie).toMatch(/^__Host-/);
    expect((await visitor.request('/page')).text).toContain('The app');
  });
});
