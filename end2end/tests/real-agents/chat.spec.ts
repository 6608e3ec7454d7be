// Each real agent in a chat, with a scripted model behind it.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chat, type RowOf } from '../../support/alshival/chat.ts';
import { AGENTS, expect, inOrder, SLOW, test } from '../../support/alshival/real/fixtures.ts';
import { codex } from '../../support/alshival/real/codex.ts';
import { gemini } from '../../support/alshival/real/gemini.ts';
import { until } from '../../support/wait.ts';

/** What the server calls its MCP server in a chat. */
const MCP_SERVER = 'alshival';

/** Waits for the turn to end, and gives the last reply. */
async function reply(chat: Chat): Promise<string> {
  await expect.poll(async () => (await chat.timeline()).phase, SLOW).toBe('idle');
  const { rows } = await chat.timeline();
  expect(rows.filter(({ kind }) => kind === 'error')).toEqual([]);
  return rows.findLast((row) => row.kind === 'agent')?.text ?? '';
}

function asked(chat: Chat): Promise<RowOf<'permission'>> {
  return chat.row('permission', ({ status }) => status === 'open');
}

async function allowOnce(chat: Chat, { id, options }: RowOf<'permission'>): Promise<void> {
  const once = options.find(({ allows, is_lasting }) => allows && !is_lasting)!;
  await chat.call('answer', { row_id: id, option_id: once.id });
}

for (const agent of AGENTS) {
  test.describe(agent.name, () => {
    test.use({ agent });

    test('answers, calls a tool of ours, and asks before a command and an edit', async ({ server, alice, model }) => {
      const chat = await Chat.create(alice);

      await test.step('a question', async () => {
        model.script = ({ messages }) => ({
          thought: 'An easy one.',
          say: messages.some(({ text }) => text.includes('six times seven')) ? 'It is 42.' : 'I heard nothing.',
        });
        await chat.send('What is six times seven?');
        expect(await reply(chat)).toBe('It is 42.');
      });

      await test.step('a tool of ours', async () => {
        await alice.createTerminal({ title: 'Lighthouse' });
        model.script = inOrder(agent.callTool(MCP_SERVER, 'list_terminals', {}));
        await chat.send('Which terminals are open?');
        // Some agents ask even about a tool that only reads.
        await until('the turn to end', async () => {
          const { rows, phase } = await chat.timeline();
          if (rows.some((row) => row.kind === 'permission' && row.status === 'open')) await allowOnce(chat, await asked(chat));
          return phase === 'idle';
        });
        expect(await reply(chat)).toContain('Lighthouse');
        expect(await chat.row('tool')).toMatchObject({ status: 'completed' });
      });

      await test.step('a request to type', async () => {
        const [{ id: terminal_id }] = await alice.terminals();
        model.script = inOrder(agent.callTool(MCP_SERVER, 'send_terminal_input', { terminal_id, text: 'echo beacon' }));
        await chat.send('Type it.');
        const permission = await chat.row('permission', ({ status, input }) => status === 'open' && input.includes('echo beacon'));
        expect(permission.title).toBe('Type in Lighthouse');
        expect(permission.input).not.toContain(terminal_id);
        await allowOnce(chat, permission);
        expect(await reply(chat)).toContain('sequence');
      });

      await test.step('a command', async () => {
        const made = join(server.workspace, 'made');
        model.script = inOrder(agent.runCommand('touch made && expr 1000 + 234 && sh -c "exit 3"'));
        await chat.send('Make a file.');
        const permission = await asked(chat);
        expect(JSON.stringify(permission)).toContain('touch made');
        expect(existsSync(made)).toBe(false);
        await allowOnce(chat, permission);
        expect(await reply(chat)).toContain('1234');
        expect(existsSync(made)).toBe(true);
        // Gemini reports no exit code.
        const exit_code = agent.name.startsWith('Gemini') ? null : 3;
        expect(await chat.row('tool')).toMatchObject({ is_command: true, output: expect.stringContaining('1234'), exit_code });
      });

      await test.step('an edit', async () => {
        const file = join(server.workspace, 'colours.txt');
        writeFileSync(file, 'red\ngren\nblue\n');
        model.script = inOrder(...agent.editFile(file, 'gren', 'green'));
        await chat.send('Mend the spelling.');
        const permission = await asked(chat);
        const diffs = [{ path: 'colours.txt', change: 'edited', patch: expect.stringContaining('-gren\n+green\n'), added: 1, removed: 1 }];
        expect(permission.diffs).toMatchObject(diffs);
        expect(readFileSync(file, 'utf8')).toBe('red\ngren\nblue\n');
        await allowOnce(chat, permission);
        await reply(chat);
        expect(readFileSync(file, 'utf8')).toBe('red\ngreen\nblue\n');
        expect((await chat.timeline()).rows.at(-1)).toMatchObject({ kind: 'changes', diffs });
      });

      await test.step('its options and commands', async () => {
        const { offers } = await chat.timeline();
        expect(offers!.commands).not.toEqual([]);
        const mode = offers!.options.find(({ name }) => /^(Session )?mode$/i.test(name))!;
        const { value } = mode.choices.find((choice) => choice.value !== mode.value)!;
        await chat.call('set_option', { option_id: mode.id, value });
        await chat.call('start_agent');
        await reply(chat);
        expect((await chat.timeline()).offers!.options).toContainEqual({ ...mode, value });
      });

      await test.step('a model that refuses', async () => {
        model.script = () => ({ status: 400 });
        await chat.send('Again.');
        const { text } = await chat.row('error');
        expect(text).toContain('The script refuses');
        expect(text).not.toContain('{');
      });
    });

    if (agent.ask) {
      test('asks a question as a form', async ({ alice, model }) => {
        const chat = await Chat.create(alice);
        const moves = [agent.ask!('Which colour?', ['Teal', 'Ochre'])];
        const hasChoice = ({ role, text }: { role: string; text: string }) => role !== 'assistant' && text.includes('Ochre') && !text.includes('Teal');
        model.script = ({ messages }) => moves.shift() ?? { say: messages.some(hasChoice) ? 'Ochre it is.' : 'Take your time.' };
        await chat.send('Paint it.');
        const { id, fields } = await chat.row('question');
        await chat.call('fill', { row_id: id, answers: fields.map(({ kind }) => (kind === 'one_of' ? ['Ochre'] : [])) });
        await chat.row('agent', ({ text }) => text.includes('Ochre it is.'));
      });
    }
  });
}

test.describe(() => {
  test.use({ agent: codex });

  test('an entry that someone pasted into Codex’s settings serves no chat', async ({ server, alice, model }) => {
    const { token } = await alice.call<{ token: string }>('tokens/create');
    const entry = `\n[mcp_servers.neural-terminal]\nurl = "${server.address}/mcp"\nhttp_headers = { Authorization = "Bearer ${token}" }\n`;
    appendFileSync(join(server.home, '.codex/config.toml'), entry);
    const chat = await Chat.create(alice);
    for (const [name, works] of [['neural-terminal', false], [MCP_SERVER, true]] as const) {
      model.script = inOrder(codex.callTool(name, 'list_terminals', {}));
      await chat.send('Which terminals are open?');
      expect(/terminals\\*":/.test(await reply(chat)), name).toBe(works);
    }
  });
});

test.describe(() => {
  test.use({ agent: gemini, settings: { GEMINI_CLI_TRUST_WORKSPACE: 'false' } });

  test('Gemini in a folder that it does not trust is said to have no tools', async ({ alice, model }) => {
    model.script = () => ({ say: 'Hello.' });
    const chat = await Chat.create(alice);
    await chat.send('Hello?');
    await reply(chat);
    expect((await chat.row('notice')).text).toContain('does not trust this folder');
  });
});
