// A real agent, opencode, with a scripted model behind it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { noAgentRuns } from '../../support/alshival/chat.ts';
import type { Conversation, Move } from '../../support/alshival/model.ts';
import { expect, SLOW, test as base } from '../../support/alshival/real/fixtures.ts';

const test = base.extend({
  serverOptions: ({ serverOptions }, use) => use({ ...serverOptions, args: ['--agent-idle-timeout', '1'] }),
});

/** Reads the terminal that the snapshot names, then quotes the error in it. Asked again, it quotes its earlier read. */
function diagnose({ messages, tools }: Conversation): Move {
  const read = messages.find(({ role }) => role === 'tool');
  if (!read) {
    const terminal_id = /<terminal id="(\w+)"/.exec(messages.at(-1)!.text)?.[1];
    return { call: tools.find((name) => name.endsWith('read_terminal'))!, input: { terminal_id, after: 0 } };
  }
  const missing = /cannot find (\S+)/.exec(JSON.parse(read.text).output)?.[1];
  return { say: `${messages.at(-1) === read ? 'The build needs' : 'As I read before, install'} \`${missing}\`.` };
}

test('opencode reads the terminal to say why a command failed, and remembers it after an idle stop', async ({ server, desktop, alice, model }) => {
  model.script = diagnose;
  // What follows the error pushes it out of the snapshot, so only a read can find it.
  writeFileSync(join(server.workspace, 'build'), 'echo "ld: cannot find libquux.so"; seq -f "note %g" 900; exit 2\n');
  await desktop.run('sh build');
  await desktop.pane.shows('note 900');

  const window = await ChatWindow.open(desktop);
  await window.send('why?');
  await expect(window.rows('agent')).toContainText('The build needs libquux.so.', SLOW);
  await expect(window.rows('agent').locator('code')).toHaveText('libquux.so');
  await expect(window.rows('tool')).toContainText('Read a terminal');

  await noAgentRuns(alice);
  await window.send('What should I do?');
  await expect(window.rows('agent').last()).toContainText('As I read before, install libquux.so.', SLOW);
  await expect(window.log.locator('.chat-row')).toHaveCount(5);
});
