import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { WebSocket } from 'ws';
import { test as base, expect } from '../../support/browser-fixtures.ts';
import { Desktop } from '../../support/desktop.ts';
import type { Headers, Reply } from '../../support/http.ts';
import { Nginx } from '../../support/nginx.ts';
import { Server } from '../../support/server.ts';
import { SignInService, WITHOUT_EMAIL } from './sign-in-service.ts';

const UPLOAD_LIMIT = 100 * 1024 * 1024;

interface Fixtures {
  nginx: Nginx;
  signInService: SignInService;
  /** Calls a server function through Nginx, as the person whom the sign-in service knows by that name. */
  call: (who: string | undefined, name: string, body?: object, headers?: Headers) => Promise<Reply>;
}

const test = base.extend<Fixtures>({
  serverOptions: { auth: 'proxy' },
  ignoreHTTPSErrors: true,
  // Ignoring is not trusting, which a service worker needs.
  expectedErrors: /^An SSL certificate error occurred when fetching the script/,
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  nginx: async ({}, use) => {
    const nginx = await Nginx.prepare();
    await use(nginx);
    await nginx.stop();
  },
  // eslint-disable-next-line no-empty-pattern -- As above.
  signInService: async ({}, use) => {
    const service = new SignInService();
    await use(service);
    service.stop();
  },
  server: [async ({ nginx, signInService, serverOptions: { auth } }, use) => {
    const server = await Server.start({ auth, args: ['--public-origin', nginx.origin] });
    try {
      await nginx.start(server, auth === 'proxy' ? await signInService.start() : undefined);
      await use(server);
    } finally {
      await server.stop();
    }
  }, { scope: 'test' }],
  call: async ({ nginx, server }, use) => {
    await use((who, name, body = {}, headers = {}) => nginx.request(`/api/v1/${name}`, {
      method: 'POST',
      headers: { Cookie: who && `who=${who}`, Origin: server.origin, 'Content-Type': 'application/json', ...headers },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    }));
  },
});

test('a browser is sent to sign in, comes back to its link, and keeps its shell over a reload', async ({ page, nginx, call }) => {
  const { body: terminal } = await call('alice', 'terminals/create', { scope: 'personal', title: 'Made earlier' });
  const desktop = new Desktop(page);
  await desktop.open(`${nginx.origin}/t/${terminal!.id}`);
  await expect(desktop.tab('Made earlier')).toBeVisible();
  expect(nginx.accessLog).toContain(`/oauth2/start?rd=/t/${terminal!.id}`);
  await desktop.run('echo $((6 * 7))-over-tls');
  await desktop.pane.shows('42-over-tls');
  await page.reload();
  await desktop.pane.shows('42-over-tls');
});

test('the identity is the sign-in service\'s, whatever the client claims', async ({ call, nginx, server, signInService }) => {
  // Even the true secret gets a client nothing.
  const forged = { ...server.person('id-root', { admin: true }).headers, 'X-Neural-Labs-Email': 'root@corp.test' };
  const claims = { ...forged, 'X-Auth-Request-User': 'id-root', 'X-Auth-Request-Email': 'root@corp.test' };
  const { body: hidden } = await call('root', 'terminals/create', { scope: 'personal' });
  expect(JSON.stringify(signInService.heard)).not.toContain(server.proxySecret);

  for (const who of ['bob', WITHOUT_EMAIL]) {
    expect((await call(who, 'terminals/ticket', { terminal_id: hidden!.id }, claims)).status).toBe(404);
    expect((await call(who, 'users/set_disabled', { user_id: 'id-root', disabled: true }, claims)).status).toBe(403);
  }
  const { body: team } = await call('root', 'team/overview', {}, { 'X-Neural-Labs-Proxy-Secret': 'wrong' });
  expect(team!.users).toHaveLength(3);
  expect(team!.users).toEqual(expect.arrayContaining([
    expect.objectContaining({ id: 'id-root', name: 'root', role: 'admin' }),
    expect.objectContaining({ id: 'id-bob', name: 'bob', role: 'member' }),
    expect.objectContaining({ id: `id-${WITHOUT_EMAIL}`, name: `id-${WITHOUT_EMAIL}`, role: 'member' }),
  ]));

  expect(await call(undefined, 'terminals/list', {}, claims)).toMatchObject({ status: 401, body: { code: 'not_signed_in' } });
  expect(await nginx.request('/', { headers: claims })).toMatchObject({ status: 302, headers: { location: '/oauth2/start?rd=/' } });
  expect((await call('root', 'terminals/list', {}, { Origin: 'https://elsewhere.test' })).status).toBe(403);

  signInService.stop();
  expect((await call('root', 'terminals/list', {}, claims)).status, 'with no service to ask').toBe(500);
});

test('an agent needs its token and no sign-in', async ({ call, nginx }) => {
  const { body: terminal } = await call('alice', 'terminals/create', { scope: 'personal' });
  const { body: created } = await call('alice', 'tokens/create');
  const headers = { Authorization: `Bearer ${created!.token}`, Origin: undefined };

  expect((await call(undefined, 'agent/list_terminals', {}, headers)).body).toMatchObject({ terminals: [{ id: terminal!.id }] });
  const overMcp = await nginx.request('/mcp', {
    method: 'POST',
    headers: { ...headers, 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'list_terminals', arguments: {} } }),
  });
  expect(overMcp.body).toMatchObject({ result: { structuredContent: { terminals: [{ id: terminal!.id }] } } });

  expect((await call('alice', 'agent/list_terminals', {}, { Origin: undefined })).status).toBe(401);
  expect((await call(undefined, 'terminals/list', {}, { ...headers, Origin: nginx.origin })).status).toBe(401);
});

test('a guest needs no sign-in, and their link stays out of the access log', async ({ call, nginx, page }) => {
  const { body: terminal } = await call('alice', 'terminals/create', { scope: 'personal' });
  const { body: guest } = await call('alice', 'guests/invite', { terminal_id: terminal!.id });
  await page.goto(String(guest!.link));
  await expect(page.locator('#state')).toHaveText('Live');
  expect(nginx.accessLog).not.toContain('/guest/');
});

test('an upload of the largest size arrives whole', async ({ call }) => {
  const file = Buffer.alloc(UPLOAD_LIMIT, randomBytes(4099));
  const reply = await call('alice', 'upload?name=big.bin', file, { 'Content-Type': 'application/octet-stream' });
  expect(reply.status).toBe(200);
  expect(readFileSync(String(reply.body!.path)).equals(file)).toBe(true);
});

test('an idle socket outlasts the wait for the server\'s ping', async ({ nginx, server }) => {
  const headers = { Cookie: 'who=alice', Origin: server.origin };
  const socket = new WebSocket(`${nginx.origin.replace('http', 'ws')}/api/v1/events`, { headers, ca: nginx.certificate });
  const heard: string[] = [];
  socket.on('message', (message) => heard.push(JSON.parse(String(message)).type));
  await Promise.race([once(socket, 'ping'), once(socket, 'close')]);
  expect(socket.readyState, nginx.errorLog).toBe(WebSocket.OPEN);
  socket.send(JSON.stringify({ type: 'ping' }));
  await expect.poll(() => heard).toContain('pong');
  socket.terminate();
});

test.describe('with accounts', () => {
  test.use({ serverOptions: { auth: 'accounts' } });

  test('a link signs a browser in over TLS, and stays out of the access log', async ({ page, context, nginx, server }) => {
    const link = await server.signInLink();
    const desktop = new Desktop(page);
    await desktop.open(link);
    await desktop.run('echo $((6 * 7))-over-tls');
    await desktop.pane.shows('42-over-tls');
    expect(await context.cookies()).toMatchObject([{ name: '__Host-neural_session', secure: true }]);
    expect((await nginx.request('/')).headers['strict-transport-security']).toContain('max-age');
    expect(nginx.accessLog).toContain('GET /sign-in');
    expect(nginx.accessLog).not.toContain(new URL(link).searchParams.get('token'));
  });

  test('a client cannot dodge the limit on sign-ins by naming other addresses', async ({ nginx, server }) => {
    const guess = (index: number) => ({ headers: { 'X-Forwarded-For': `203.0.113.${index}` } });
    const replies = await Promise.all(Array.from({ length: 40 }, (_, index) => nginx.request('/sign-in?token=wrong', guess(index))));
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([401, 429]));
    expect((await server.request('/sign-in?token=wrong', guess(1))).status, 'that address itself').toBe(401);
  });
});
