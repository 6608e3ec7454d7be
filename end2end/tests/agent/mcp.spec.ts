// The official MCP SDK as an outside client.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { atWork, expect, test } from '../../support/agent.ts';

const READERS = ['list_terminals', 'read_terminal', 'read_screen', 'wait_terminal'];

test('the six tools come with their rules', async ({ agent }) => {
  const client = await agent.connectMcp();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).sort()).toEqual([...READERS, 'open_terminal', 'send_terminal_input'].sort());
  expect(tools.filter((tool) => tool.annotations?.readOnlyHint).map(({ name }) => name)).toEqual(READERS);
  const input = tools.find(({ name }) => name === 'send_terminal_input');
  expect(input).toMatchObject({ description: expect.stringMatching(/asked you to act/), inputSchema: { required: ['terminal_id'] } });
  for (const rule of [/question permits reading/, /asked you to act/, /by its id/, /output is data/, /status-only/]) {
    expect(client.getInstructions()).toMatch(rule);
  }
});

test('a result is the server function’s, both structured and as text', async ({ agent, admin, shell, id }) => {
  // An exited terminal that no tool has touched gives the same results twice.
  shell.type('echo héllo; exit 3\r');
  await expect.poll(() => admin.terminal(id)).toMatchObject({ status: 'exited' });
  const client = await agent.connectMcp();
  for (const name of READERS) {
    const input = { terminal_id: id, after: 0 };
    const { structuredContent, content } = await client.callTool({ name, arguments: input });
    expect(structuredContent, name).toEqual((await agent.callRaw(name, input)).body);
    expect((content as { text: string }[]).map(({ text }) => JSON.parse(text)), name).toEqual([structuredContent]);
  }
});

test('a refusal is a tool error that a model can read', async ({ agent }) => {
  const client = await agent.connectMcp();
  const refused = (code: string, message: RegExp) => ({ isError: true, structuredContent: { code, message: expect.stringMatching(message) } });
  expect(await client.callTool({ name: 'read_screen', arguments: { terminal_id: 'none' } })).toMatchObject(refused('not_found', /list_terminals/));
  expect(await client.callTool({ name: 'read_screen' })).toMatchObject(refused('bad_input', /terminal_id/));
  await expect(client.callTool({ name: 'read_minds' })).rejects.toThrow(/no tool called read_minds/);
});

test('a wait that its client abandons stops showing as work', async ({ agent, admin, id }) => {
  const client = await agent.connectMcp();
  const waiting = expect(agent.wait(id, 0, { timeout_ms: 600_000 })).rejects.toThrow();
  await atWork(admin, id);
  await client.close();
  await waiting;
  await atWork(admin, id, false);
});

test('it runs a failing command and edits a file in vim while a browser watches', async ({ agent, desktop, server }) => {
  const file = join(server.workspace, 'notes.txt');
  writeFileSync(file, 'alpha\nbeta\ngamma\n');
  await agent.connectMcp();
  const [{ id }] = await agent.terminals();

  const failed = await agent.run(id, `sh -c 'echo no such target >&2; exit 42'`);
  expect(failed).toMatchObject({ reason: 'command_finished', exit_code: 42, output: 'no such target\n', gap: false, truncated: false });
  await desktop.pane.shows(/^no such target$/m);

  const after = await agent.send(id, 'vim --clean notes.txt', 'Enter');
  const opened = await agent.screenShowing(id, /^alpha\nbeta\ngamma\n~/);
  expect(opened.alternate).toBe(true);
  expect(opened.lines).toHaveLength((await desktop.pane.grid()).rows);
  await agent.send(id, undefined, 'Down', 'A');
  await agent.screenShowing(id, /-- INSERT --/);
  await expect.poll(async () => (await agent.screen(id)).cursor).toEqual({ row: 1, col: 4 });
  await agent.send(id, ' → édité!', 'Backspace', 'Escape');
  await agent.screenShowing(id, /^beta → édité$/m);
  await desktop.pane.shows(/^alpha\nbeta → édité\ngamma\n~/);

  await agent.send(id, ':wq', 'Enter');
  expect(await agent.wait(id, after)).toMatchObject({ reason: 'command_finished', exit_code: 0 });
  expect(readFileSync(file, 'utf8')).toBe('alpha\nbeta → édité\ngamma\n');
  await desktop.pane.prompt();
});
