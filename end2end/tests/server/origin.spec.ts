import { Connection, refusal } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import type { Headers } from '../../support/http.ts';
import type { Person } from '../../support/api.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

/** Every request goes to the test's own server; only the headers differ. */
async function expectRefusedEverywhere(person: Person, terminalId: string, headers: Headers): Promise<void> {
  const replies = [
    await person.callRaw('terminals/end', { terminal_id: terminalId }, headers),
    await refusal(watch(person, terminalId, { headers })),
    await refusal(Connection.events(person, { headers })),
  ];
  for (const reply of replies) {
    expectError(reply, 403);
    expect(reply.text).toContain('--public-origin');
  }
}

test('calls and sockets need the exact Origin', async ({ server, alice }) => {
  const shell = await openShell(alice);
  const origins = [
    undefined,
    'null',
    'http://elsewhere.test',
    'http://127.0.0.1',
    `https://127.0.0.1:${server.port}`,
    `http://127.0.0.1:${server.port + 1}`,
    `http://localhost.elsewhere.test:${server.port}`,
  ];
  for (const Origin of origins) {
    await test.step(String(Origin), () => expectRefusedEverywhere(alice, shell.terminalId, { Origin }));
  }
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');
});

test('a wrong Host is refused, even with an Origin that agrees with it', async ({ server, alice }) => {
  const { id } = await alice.createTerminal();
  const Host = `rebound.test:${server.port}`;
  await expectRefusedEverywhere(alice, id, { Host });
  await expectRefusedEverywhere(alice, id, { Host, Origin: `http://${Host}` });

  const page = await server.request('/', { headers: { ...alice.headers, Host } });
  expect(page.status).toBe(403);
  expect(page.text).toContain('--public-origin');
});

test('the health check takes any Host', async ({ server }) => {
  expect((await server.request('/healthz', { headers: { Host: 'pod.test' } })).status).toBe(200);
});

test('each loopback name of the port is accepted', async ({ server, alice }) => {
  for (const name of ['127.0.0.1', 'localhost', '[::1]']) {
    const Host = `${name}:${server.port}`;
    expect((await alice.callRaw('terminals/list', {}, { Host, Origin: `http://${Host}` })).status, name).toBe(200);
  }
});

test.describe('with a public origin', () => {
  test.use({ serverOptions: { args: [...PLAIN_BASH.args!, '--public-origin', 'https://terminal.test'] } });

  test('that origin is accepted, and its near misses are not', async ({ alice }) => {
    const Host = 'terminal.test';
    const shell = await openShell(alice, { headers: { Host } });
    for (const Origin of ['http://terminal.test', 'https://terminal.test:8443', 'https://a.terminal.test']) {
      await expectRefusedEverywhere(alice, shell.terminalId, { Host, Origin });
    }
    expect(await run(shell, 'echo unharmed')).toBe('unharmed');
  });
});
