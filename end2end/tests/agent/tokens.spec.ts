// What a token reaches, and for how long.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, atWork, expect, test } from '../../support/agent.ts';
import { Person } from '../../support/api.ts';
import { Connection, refusal } from '../../support/connection.ts';
import { expectError } from '../server/refusals.ts';

const TERMINAL_TOOLS = ['read_terminal', 'read_screen', 'send_terminal_input', 'wait_terminal'];
const MCP_LIST = { jsonrpc: '2.0', id: 1, method: 'tools/list' };

test.use({ plainShell: true });

async function expectVoid(agent: Agent): Promise<void> {
  for (const reply of [await agent.callRaw('list_terminals'), await agent.post('/mcp', MCP_LIST)]) {
    expectError(reply, 401);
    expect(reply.text).toMatch(/Connect an agent/);
  }
}

test('a token survives a restart, is not stored, and is its owner’s to revoke', async ({ agent, admin, enrol, server }) => {
  const bob = await enrol('Bob');
  await server.restart();
  const listed = await admin.callRaw('tokens/list');
  expect(listed.body).toMatchObject({ tokens: [{ id: agent.tokenId, name: 'Agent', channel_id: null }] });
  const files = readdirSync(server.dataDir, { withFileTypes: true }).filter((file) => file.isFile());
  const kept = [listed.text, ...files.map(({ name }) => readFileSync(join(server.dataDir, name), 'latin1'))];
  expect(kept.filter((text) => text.includes(agent.token))).toHaveLength(0);
  expect(await bob.call('tokens/list')).toEqual({ tokens: [] });
  expectError(await bob.callRaw('tokens/revoke', { token_id: agent.tokenId }), 404);
  expect(await agent.terminals()).toEqual([]);
  await admin.call('tokens/revoke', { token_id: agent.tokenId });
  await expectVoid(agent);
  await expect(agent.connectMcp()).rejects.toThrow(/expired or revoked/);
});

test('a token expires, in the middle of a wait too', async ({ admin, id }) => {
  const brief = await Agent.of(admin, { ttl_s: 1 });
  expectError(await brief.callRaw('wait_terminal', { terminal_id: id, after: 0, timeout_ms: 600_000 }), 401);
  await expectVoid(brief);
  expect(await admin.call('tokens/list')).toEqual({ tokens: [] });
  for (const ttl_s of [0, -1, 1e9]) expectError(await admin.callRaw('tokens/create', { ttl_s }), 400);
});

test('disabling a person voids their tokens for good', async ({ admin, enrol }) => {
  const bob = await enrol('Bob');
  const agent = await Agent.of(bob);
  for (const disabled of [true, false]) {
    await admin.call('users/set_disabled', { user_id: bob.id, disabled });
    await expectVoid(agent);
  }
});

test('a token reaches what its person may join, or only its channel', async ({ agent, admin, enrol }) => {
  const bob = await enrol('Bob');
  const [ours, everyone, bobs] = [await bob.restrictedChannel('Ours', [admin]), await bob.channel(), await bob.restrictedChannel('His', [])];
  const joinable = [await bob.teamTerminal(ours), await bob.teamTerminal(everyone), await bob.teamTerminal(), await admin.createTerminal()];
  const all = [...joinable, await bob.teamTerminal(bobs), await bob.createTerminal()].map(({ id }) => id);
  for (const [holder, count] of [[agent, joinable.length], [await Agent.of(admin, { channel_id: ours.id }), 1]] as const) {
    expect((await holder.terminals()).map(({ id }) => id)).toEqual(all.slice(0, count));
    for (const [index, terminal_id] of all.entries()) {
      const replies = await Promise.all(TERMINAL_TOOLS.map((tool) => holder.callRaw(tool, { terminal_id, after: 0, timeout_ms: 0, text: ' ' })));
      expect(replies.map(({ status }) => status)).toEqual(TERMINAL_TOOLS.map(() => (index < count ? 200 : 404)));
    }
  }
  expectError(await admin.callRaw('tokens/create', { channel_id: bobs.id }), 404);
});

for (const [loss, status] of [['channels/remove_member', 404], ['users/set_disabled', 401], ['tokens/revoke', 401]] as const) {
  test(`${loss} ends a wait with an error`, async ({ admin, enrol }) => {
    const bob = await enrol('Bob');
    const channel = await admin.restrictedChannel('Ours', [bob]);
    const [{ id }, agent] = [await admin.teamTerminal(channel), await Agent.of(bob, { channel_id: channel.id })];
    const waiting = agent.callRaw('wait_terminal', { terminal_id: id, after: 0, timeout_ms: 600_000 });
    await atWork(admin, id);
    await (loss === 'tokens/revoke' ? bob : admin).call(loss, { channel_id: channel.id, user_id: bob.id, disabled: true, token_id: agent.tokenId });
    expectError(await waiting, status);
    expectError(await agent.callRaw('open_terminal', { request_id: 'late' }), status);
  });
}

for (const auth of ['accounts', 'proxy'] as const) {
  test.describe(auth, () => {
    test.use({ auth });

    test('the tools take only a token, and a token opens only the tools', async ({ agent, admin, id, server }) => {
      for (const path of ['/api/v1/agent/list_terminals', '/mcp']) {
        expect((await agent.post(path, MCP_LIST)).status).toBe(200);
        expectError(await agent.post(path, MCP_LIST, { Origin: server.origin }), 403);
        expectError(await agent.post(path, MCP_LIST, { ...admin.headers, Authorization: undefined }), 401);
      }
      const holder = new Person(server, { Authorization: `Bearer ${agent.token}` });
      for (const name of ['terminals/list', 'terminals/ticket', 'terminals/set_agent_mode', 'tokens/create', 'chats/context', 'launches/claim']) {
        expectError(await holder.callRaw(name, { terminal_id: id, mode: 'shared' }), 401);
      }
      expect((await refusal(Connection.events(holder))).status).toBe(401);
      expect((await server.request('/', { headers: holder.headers })).status).toBe(401);
    });
  });
}
