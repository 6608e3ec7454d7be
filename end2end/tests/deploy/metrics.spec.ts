import { randomBytes } from 'node:crypto';
import { Agent } from '../../support/agent.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { refusal } from '../../support/connection.ts';
import type { Server } from '../../support/server.ts';
import { Viewer } from '../../support/socket.ts';
import { openShell, run } from '../server/shell.ts';

const TOKEN = randomBytes(16).toString('hex');
const SCRAPER = { Authorization: `Bearer ${TOKEN}` };

/** Each sample's value, by its name without the prefix. */
async function scrape(server: Server): Promise<Record<string, number>> {
  const { status, text } = await server.request('/metrics', { headers: SCRAPER });
  expect(status).toBe(200);
  const samples = text.trimEnd().split('\n').filter((line) => !line.startsWith('#'));
  return Object.fromEntries(samples.map((line) => {
    const [, name, value] = /^neural_terminal_(\w+(?:\{\w+="\w+"\})?) (\d+)$/.exec(line) ?? [];
    expect(name, line).toBeDefined();
    return [name, Number(value)];
  }));
}

test('with no token set, only an administrator reads them', async ({ server, admin }) => {
  expect((await server.request('/metrics', { headers: admin.headers })).status).toBe(200);
  for (const Authorization of [undefined, 'Bearer', 'Bearer ', SCRAPER.Authorization]) {
    expect((await server.request('/metrics', { headers: { Authorization } })).status, Authorization).toBe(401);
  }
});

test.describe('with a token', () => {
  test.use({ settings: { NEURAL_LABS_METRICS_TOKEN: TOKEN, NEURAL_LABS_SHELL: 'bash --norc' } });

  test('it reads them under any host name, and opens nothing else', async ({ server, admin, enrol }) => {
    const status = async (headers: Record<string, string>) => (await server.request('/metrics', { headers })).status;
    const reply = await server.request('/metrics', { headers: SCRAPER });
    expect(reply.headers['content-type']).toContain('application/openmetrics-text');
    expect(reply.text).toMatch(/^# TYPE neural_terminal_terminals gauge$[^]*\n# EOF\n$/m);
    expect(await status({ ...SCRAPER, Host: 'workspace.test:18790' }), 'as Prometheus addresses a pod').toBe(200);
    expect(await status({ ...admin.headers, Host: 'workspace.test:18790' })).toBe(403);

    expect(await status(admin.headers)).toBe(200);
    expect(await status((await enrol('Bob')).headers)).toBe(403);
    for (const token of [TOKEN.slice(1), `${TOKEN}0`, (await Agent.of(admin)).token]) {
      expect(await status({ Authorization: `Bearer ${token}` })).toBe(401);
    }
    expect((await new Agent(server, TOKEN).callRaw('list_terminals')).status).toBe(401);
  });

  test('they follow terminals, viewers, bytes and skips', async ({ server, admin }) => {
    const idle = { terminals: 0, viewers: 0, agents: 0, sent_bytes_total: 0, received_bytes_total: 0, skips_total: 0 };
    expect(await scrape(server)).toEqual(idle);

    const typist = await openShell(admin);
    const stalled = await Viewer.connect(admin, typist.terminalId);
    const before = await scrape(server);
    expect(before).toMatchObject({ terminals: 1, viewers: 2, skips_total: 0 });

    const line = 'echo $((6 * 7))-counted\r';
    typist.type(line);
    await typist.waitForText('42-counted');
    const shown = typist.bytes().length + stalled.bytes().length;
    const after = await scrape(server);
    expect(after.received_bytes_total - before.received_bytes_total).toBe(line.length);
    expect(after.sent_bytes_total).toBeGreaterThanOrEqual(shown);

    // More than the log holds, so that the stalled viewer cannot resume.
    stalled.pauseAcks();
    await run(typist, `head -c 3000000 /dev/zero | tr '\\0' '\\r'`);
    stalled.resumeAcks();
    await expect.poll(async () => (await scrape(server)).skips_total).toBeGreaterThan(0);

    stalled.drop();
    await expect.poll(() => scrape(server)).toMatchObject({ terminals: 1, viewers: 1 });
    await admin.endTerminal(typist.terminalId);
    await expect.poll(() => scrape(server)).toMatchObject({ terminals: 0, viewers: 0 });
  });

  test('they count each refusal once, by its code', async ({ server, admin }) => {
    const { terminalId } = await openShell(admin);
    await admin.callRaw('terminals/end', { terminal_id: 'unknown' });
    await admin.callRaw('terminals/end', { terminal_id: 'unknown' });
    await admin.callRaw('terminals/end', '{');
    await admin.callRaw('terminals/list', {}, { Origin: 'https://elsewhere.test' });
    await new Agent(server, 'unknown').callRaw('list_terminals');
    await refusal(Viewer.upgrade(admin, terminalId, { ticket: 'unknown' }));
    const viewer = await Viewer.connect(admin, terminalId);
    viewer.socket.send(Buffer.alloc(64 * 1024 + 1));
    await viewer.waitForMessage('error');

    const counts = { not_found: 2, bad_input: 1, wrong_origin: 1, not_signed_in: 1, not_allowed: 1, too_large: 1 };
    const expected = Object.entries(counts).map(([code, count]) => [`refusals_total{code="${code}"}`, count]);
    expect(await scrape(server)).toMatchObject(Object.fromEntries(expected));
  });

  test('they count an agent from its start to its end', async ({ server, agent, chat }) => {
    await chat.send('Hello');
    await agent.answer('Hello to you');
    expect(await scrape(server)).toMatchObject({ agents: 1 });
    await chat.person.call('chats/delete', { chat_id: chat.id });
    await expect.poll(() => scrape(server)).toMatchObject({ agents: 0 });
  });
});
