import { Person } from '../../support/api.ts';
import { Connection, refusal } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

test('a user whom the proxy names is approved on first sight', async ({ server }) => {
  const headers = { ...server.person('c4r0l@corp').headers, 'X-Neural-Labs-Email': 'carol@corp.test' };
  expect((await server.request('/', { headers })).status).toBe(200);
  expect(await run(await openShell(new Person(server, headers)), 'echo hello')).toBe('hello');
});

test('first requests that arrive together all succeed', async ({ alice }) => {
  expect(await Promise.all([1, 2, 3, 4].map(() => alice.terminals()))).toEqual([[], [], [], []]);
});

test('a request counts only with the exact secret and a user', async ({ server, alice }) => {
  const { id } = await alice.createTerminal();
  const secret = server.proxySecret;
  const flaws = [
    ...[undefined, '', secret.slice(0, -1), `${secret}0`, `x${secret.slice(1)}`].map((value) => ({
      'X-Neural-Labs-Proxy-Secret': value,
    })),
    ...[undefined, ''].map((value) => ({ 'X-Forwarded-User': value })),
  ];
  for (const headers of flaws) {
    expect((await server.request('/', { headers: { ...alice.headers, ...headers } })).status).toBe(401);
    expectError(await alice.callRaw('terminals/list', {}, headers), 401);
    expectError(await refusal(Connection.events(alice, { headers })), 401);
    expectError(await refusal(watch(alice, id, { headers })), 401);
  }
});
