// Each real agent in a chat, with a scripted model behind it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chat, type RowOf } from '../../support/alshival/chat.ts';
import { AGENTS, expect, inOrder, SLOW, test } from '../../support/alshival/real/fixtures.ts';
import { until } from '../../support/wait.ts';

/** What the server calls its MCP server in a chat. */
const MCP_SERVER = 'neural-terminal';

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
  const once = options.find((option) => /once$/.test(option.id))!;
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

      await test.step('a command', async () => {
        const made = join(server.workspace, 'made');
        model.script = inOrder(agent.runCommand('touch made && expr 1000 + 234'));
        await chat.send('Make a file.');
        const permission = await asked(chat);
        expect(JSON.stringify(permission)).toContain('touch made');
        expect(existsSync(made)).toBe(false);
        await allowOnce(chat, permission);
        expect(await reply(chat)).toContain('1234');
        expect(existsSync(made)).toBe(true);
      });

      await test.step('an edit', async () => {
        const file = join(server.workspace, 'colours.txt');
        writeFileSync(file, 'red\ngren\nblue\n');
        model.script = inOrder(...agent.editFile(file, 'gren', 'green'));
        await chat.send('Mend the spelling.');
        const permission = await asked(chat);
        expect(readFileSync(file, 'utf8')).toBe('red\ngren\nblue\n');
        await allowOnce(chat, permission);
        await reply(chat);
        expect(readFileSync(file, 'utf8')).toBe('red\ngreen\nblue\n');
        expect(await chat.row('tool')).toMatchObject({ status: 'completed' });
      });
    });
  });
}
