// The limits that no other folder reaches. `scripts/soak limits` goes past them all, and times each answer.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { COUNTS } from '../../soak/limits/counts.ts';
import { ask } from '../../soak/limits/probe.ts';
import { exhaustTickets, tryToken } from '../../soak/limits/rates.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { openShell, PLAIN_BASH, run } from '../server/shell.ts';

test.use({ serverOptions: PLAIN_BASH });

for (const probe of [COUNTS.personalTerminals, COUNTS.endedTerminals, COUNTS.unusedTickets]) {
  test(`the limit of ${probe.limit} holds`, async () => {
    expect((await ask(probe)).text).toBe(probe.expected);
  });
}

test('an upload that gives no length is stopped at 100 MiB, and leaves nothing', async ({ server, alice }) => {
  const headers = { ...alice.headers, Origin: server.origin, 'Transfer-Encoding': 'chunked' };
  const reply = await server.request('/api/v1/upload?name=large', { method: 'POST', headers, body: Buffer.alloc(100 * 2 ** 20 + 1) });
  expect(reply).toMatchObject({ status: 413, body: { code: 'too_large' } });
  expect(readdirSync(join(server.workspace, 'uploads'))).toEqual([]);
});

test('a flood of tickets is refused for that person alone, and only for a moment', async ({ server, alice }) => {
  const shell = await openShell(server.person('bob'));
  const { id } = await alice.createTerminal();
  expect((await exhaustTickets(alice, id)).text).toMatch(/^429 over_limit after \d{4}$/);

  expect(await run(await Viewer.connect(server.person('bob'), shell.terminalId, { emulator: true }), 'echo unharmed')).toBe('unharmed');
  await until('another ticket', async () => (await alice.callRaw('terminals/ticket', { terminal_id: id })).status === 200);
});

test.describe('signing in', () => {
  test.use({ serverOptions: { auth: 'accounts' } });

  test('failures from one address are limited, and nobody else is held up', async ({ server, alice }) => {
    const newToken = async () => new URL((await alice.call<{ link: string }>('devices/link')).link).searchParams.get('token')!;
    const [guesser, neighbour] = ['192.0.2.1', '192.0.2.2'];
    for (let count = 0; count < 25; count++) expect((await tryToken(server, await newToken(), guesser)).status).toBe(303);

    // Only the last address is the proxy's word. Looking at a link counts as trying it.
    const attempts = Array.from({ length: 60 }, (_, count) => {
      const from = `198.51.100.${count}, ${guesser}`;
      return count % 2 ? tryToken(server, 'wrong', from) : server.request('/sign-in?token=wrong', { headers: { 'X-Forwarded-For': from } });
    });
    const statuses = (await Promise.all(attempts)).map(({ status }) => status).sort();
    expect(statuses.slice(0, 20)).toEqual(Array(20).fill(401));
    expect(statuses.slice(-31)).toEqual(Array(31).fill(429));

    expect((await tryToken(server, await newToken(), neighbour)).status).toBe(303);
    // A link that meets the limit is not spent.
    const token = await newToken();
    await until('the limit to ease', async () => (await tryToken(server, token, guesser)).status === 303);
  });
});
