import { Person } from '../../support/api.ts';
import { Connection, refusal } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import type { Server } from '../../support/server.ts';
import { until } from '../../support/wait.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: { ...PLAIN_BASH, auth: 'accounts' } });

function printedLink(server: Server): Promise<string> {
  return until('a sign-in link', () => /^Sign in: (\S+)\n/m.exec(server.stdout)?.[1]);
}

function signOut(person: Person, origin = person.server.origin) {
  return person.server.request('/sign-out', { method: 'POST', headers: { ...person.headers, Origin: origin } });
}

test('the link printed at first start leads to a shell', async ({ server }) => {
  const link = await printedLink(server);
  expect(link).toContain(`${server.origin}/sign-in?token=`);
  const admin = await server.signIn(link);
  expect((await server.request('/', { headers: admin.headers })).status).toBe(200);
  expect(await run(await openShell(admin), 'echo hello')).toBe('hello');
});

test('a link survives previews and works once', async ({ server }) => {
  const link = await server.signInLink();
  const { pathname, search } = new URL(link);
  for (const method of ['GET', 'HEAD', 'GET']) {
    const preview = await server.request(pathname + search, { method });
    expect(preview.status).toBe(200);
    expect(preview.headers['set-cookie']).toBeUndefined();
  }

  const replies = await Promise.all([1, 2, 3, 4].map(() => server.redeem(link)));
  expect(replies.map((reply) => reply.status).sort()).toEqual([303, 401, 401, 401]);
  expect(replies.filter((reply) => reply.headers['set-cookie']).map((reply) => reply.headers.location)).toEqual(['/']);
});

test('a link posted from another origin is refused and not spent', async ({ server }) => {
  const link = await server.signInLink();
  expect((await server.redeem(link, 'http://elsewhere.test')).status).toBe(403);
  expect((await server.redeem(link)).status).toBe(303);
});

test('a mistyped link signs nobody in, and its text is not put in the page as markup', async ({ server }) => {
  const link = await server.signInLink();
  expect((await server.redeem(link.slice(0, -1))).status).toBe(401);
  expect((await server.redeem(`${server.origin}/sign-in?token=`)).status).toBe(401);
  const markup = '"><marquee>';
  expect((await server.request(`/sign-in?token=${encodeURIComponent(markup)}`)).text).not.toContain(markup);
});

test('the cookie is HttpOnly and SameSite=Lax', async ({ server }) => {
  const [cookie] = (await server.redeem(await server.signInLink())).headers['set-cookie']!;
  expect(cookie).toMatch(/^neural_session=[^;]{32,};/);
  expect(cookie.split('; ')).toEqual(expect.arrayContaining(['HttpOnly', 'SameSite=Lax', 'Path=/']));
  expect(cookie.split('; ')).not.toContain('Secure');
});

test.describe('behind HTTPS', () => {
  test.use({ serverOptions: { auth: 'accounts', args: ['--public-origin', 'https://terminal.test'] } });

  test('links use the public origin, and the cookie is bound to its host', async ({ server }) => {
    const link = await server.signInLink();
    expect(link).toContain('https://terminal.test/sign-in?token=');
    const [cookie] = (await server.redeem(link)).headers['set-cookie']!;
    expect(cookie).toMatch(/^__Host-neural_session=/);
    expect(cookie.split('; ')).toEqual(expect.arrayContaining(['Secure', 'HttpOnly', 'Path=/']));

    const pair = cookie.split(';')[0];
    expect(await new Person(server, { Cookie: pair }).terminals()).toEqual([]);
    expectError(await new Person(server, { Cookie: pair.replace('__Host-', '') }).callRaw('terminals/list'), 401);
  });
});

test('nothing is served without a true cookie, even on loopback', async ({ server, alice }) => {
  const { id } = await alice.createTerminal();
  const strangers = [
    new Person(server, {}),
    new Person(server, { Cookie: `neural_session=${'0'.repeat(64)}` }),
    server.person('alice', { admin: true }),
  ];
  for (const stranger of strangers) {
    for (const path of ['/', `/t/${id}`]) {
      expect((await server.request(path, { headers: stranger.headers })).status).toBe(401);
    }
    expectError(await stranger.callRaw('terminals/list'), 401);
    expectError(await stranger.callRaw('terminals/create', { scope: 'personal' }), 401);
    expectError(await refusal(Connection.events(stranger)), 401);
    expectError(await refusal(watch(stranger, id, { ticket: await alice.ticket(id) })), 401);
  }
});

test('the cookie is found among others', async ({ server, alice }) => {
  const person = new Person(server, { Cookie: `theme=dark; odd; ${alice.headers.Cookie}; other=a=b` });
  expect(await person.terminals()).toEqual([]);
});

test('signing out voids the cookie and closes its sockets, and the shell lives on', async ({ server, alice }) => {
  const shell = await openShell(alice);
  const pid = await run(shell, 'echo $$');
  const events = await Connection.events(alice);

  expect((await signOut(alice)).status).toBe(303);

  expect(await shell.closed()).toBe(4403);
  expect(await events.closed()).toBe(4403);
  expectError(await alice.callRaw('terminals/list'), 401);
  expect(await run(await watch(await server.signIn(), shell.terminalId), 'echo $$')).toBe(pid);
});

test('another origin cannot sign someone out', async ({ alice }) => {
  expect((await signOut(alice, 'http://elsewhere.test')).status).toBe(403);
  expect(await alice.terminals()).toEqual([]);
});

test('a session outlasts a restart, which then prints no link', async ({ server, alice }) => {
  await server.restart();
  expect(await alice.terminals()).toEqual([]);
  await server.terminate();
  expect(server.stdout).not.toContain('Sign in');
});
