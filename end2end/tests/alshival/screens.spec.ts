// Alshival's screens, audited on a laptop and on phones.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { PlanEntry } from '@agentclientprotocol/sdk';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { audit } from '../../support/audit.ts';
import { Pane } from '../../support/desktop.ts';
import { SETUPS } from '../../support/phone.ts';

const QUESTION = 'Why does the nightly build of the payments service fail on the staging cluster?';
/** It has no link, because the audit would ask a line of text to be as tall as a button. */
const ANSWER = `## The linker cannot find OpenSSL

The build stops at \`ld: cannot find -lssl\`, so the **development package** is missing.

1. Install it.
2. Clear the cache in \`target/${'0123456789abcdef'.repeat(3)}\`.

\`\`\`sh
sudo apt-get install --yes --no-install-recommends libssl-dev pkg-config && make release
\`\`\`

| System | Package | Version | Provides | State |
|-|-|-|-|-|
| Debian | libssl-dev | 3.0.17 | libssl.so | missing |`;
const INSTALL = { command: 'sudo apt-get install --yes --no-install-recommends libssl-dev pkg-config' };
const LAUNCH = { request_id: 'build', title: 'Release build', command: 'echo Compiling payments; read line' };
const select = (name: string, category: string, ...names: string[]) =>
  ({ id: name, name, category, type: 'select', currentValue: names[0], options: names.map((name) => ({ name, value: name })) }) as const;
const OPTIONS = [
  select('Model', 'model', 'Large (recommended)', 'Small'),
  select('Mode', 'mode', 'Ask first', 'Accept edits'),
  select('Effort', 'thought_level', 'Medium', 'High'),
];
const PLAN: PlanEntry[] = [
  { content: 'Read the build’s log', status: 'completed', priority: 'high' },
  { content: 'Add the missing package to the image that the staging cluster builds in', status: 'in_progress', priority: 'high' },
  { content: 'Build again', status: 'pending', priority: 'high' },
];
const FORM = {
  cluster: { type: 'string', title: 'Cluster', oneOf: [{ const: 's', title: 'Staging', description: 'Safe to break' }, { const: 'p', title: 'Production' }] },
  other: { type: 'string', title: 'Other', description: 'Or type your own answer' },
};

for (const { name, device, colorScheme } of SETUPS.filter(({ name }) => name !== '844x390')) {
  test.describe(name, () => {
    test.use({ ...device, colorScheme, searchesPath: true, settings: { NEURAL_LABS_SHELL: '/usr/bin/zsh' } });

    test('diffs, plans, forms and options', async ({ server, desktop, agent }) => {
      test.slow();
      const { page } = desktop;
      agent.install('claude-agent-acp');
      agent.install('codex-acp');
      Object.assign(agent.manner, { start: 'signed_out', offers: { configOptions: OPTIONS }, commands: ['compact', 'init', 'review'] });
      const window = await ChatWindow.open(desktop);
      await window.root.locator('input[type="file"]').setInputFiles(fileURLToPath(new URL('../../../public/icon-512.png', import.meta.url)));
      await expect(window.button('Remove the image')).toBeVisible();
      await audit(page, 'image');
      await window.send(QUESTION);
      await expect(window.button('Log in')).toBeVisible();
      await audit(page, 'sign-in');

      agent.manner.start = 'well';
      await window.button('Retry').click();
      const turn = await agent.nextTurn();
      await turn.update({ sessionUpdate: 'usage_update', used: 41_000, size: 200_000 });
      await turn.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'The linker is to blame.' } });
      await turn.update({ sessionUpdate: 'plan', entries: PLAN });
      const _meta = { terminal_output_delta: { data: 'Compiling payments v0.4.1\nld: cannot find -lssl\n' } };
      await turn.update({ sessionUpdate: 'tool_call', toolCallId: 'build', title: 'cargo build --release', kind: 'execute', _meta });
      await expect(window.log.getByText('Compiling payments')).toBeVisible();
      await turn.update({ sessionUpdate: 'tool_call_update', toolCallId: 'build', status: 'failed', _meta: { terminal_exit: { exit_code: 101 } } });
      await audit(page, 'plan and command');

      const path = join(server.workspace, 'services/payments/deploy/staging/Dockerfile');
      const oldText = 'FROM debian:13\nRUN apt-get install --yes --no-install-recommends build-essential\nCOPY . .\n';
      const content = [{ type: 'diff', path, oldText, newText: oldText.replace('essential', 'essential libssl-dev') } as const];
      await turn.update({ sessionUpdate: 'tool_call', toolCallId: 'edit', title: 'Edit Dockerfile', content });
      void turn.askAbout({ toolCallId: 'edit' });
      await expect(window.button('Allow once')).toBeInViewport();
      await audit(page, 'diff');
      await window.button('Allow once').click();
      await turn.update({ sessionUpdate: 'tool_call_update', toolCallId: 'edit', status: 'completed' });
      void turn.question('Where should it go first?', FORM);
      await expect(window.button('Send answer')).toBeInViewport();
      await audit(page, 'form');
      await window.button('Send answer').click();
      await turn.end('It builds now.');
      await window.rows('changes').locator('summary').click();
      await audit(page, 'changes');
      await window.box.fill('/');
      await expect(window.root.getByRole('option')).toContainText(['compact']);
      await audit(page, 'commands');
      await window.button(/^Chat settings/).click();
      await expect(page.getByRole('combobox', { name: 'Agent' })).toBeVisible();
      await audit(page, 'chat settings');
    });

    test('a private chat and a channel', async ({ desktop, agent }) => {
      test.slow();
      const { page } = desktop;
      const window = await ChatWindow.open(desktop);
      await audit(page, 'empty');
      await window.send(QUESTION);
      await expect(window.button('Retry')).toBeVisible();
      await audit(page, 'no agent');

      agent.install('codex-acp');
      await window.button('Retry').click();
      const turn = await agent.nextTurn();
      await turn.useTool('list_terminals');
      await turn.say(ANSWER);
      await expect(window.log.getByRole('table')).toBeVisible();
      await audit(page, 'answer');
      await window.rows('tool').locator('summary').click();
      void turn.ask('Install the OpenSSL headers', INSTALL);
      await window.send(QUESTION);
      await window.send('And the tests?');
      await window.button('Allow once').scrollIntoViewIfNeeded();
      await audit(page, 'permission and queue');
      await window.button('Allow once').click();

      await turn.useTool('open_terminal', LAUNCH);
      await turn.end();
      await agent.answer('It is building now.');
      await agent.answer('They come next.');
      await ChatWindow.open(desktop);
      await window.button('Show here').click();
      await new Pane(window.rows('terminal')).shows('Compiling');
      await expect.soft(window.button('Hide')).toBeInViewport();
      await audit(page, 'terminal');

      await window.send(`!echo Linking ${'payments/'.repeat(12)}; echo 'ld: cannot find -lssl' >&2; exit 2`);
      await agent.answer('The same error.');
      await window.send('!echo Waiting for the sign-in; /bin/sleep 600');
      await expect(window.rows('shell')).toHaveText([/Exit code 2/, /Running/]);
      await expect(window.button('Cancel')).toBeInViewport();
      await audit(page, 'shell');
      await window.showList();
      await audit(page, 'chats');
      await page.keyboard.press('Escape');

      const channel = page.locator('.window[aria-label="Team Chat"]');
      await desktop.button('Team Chat').click();
      await channel.getByRole('textbox', { name: 'Message' }).fill('@Alshival start the release build');
      await channel.getByRole('button', { name: 'Send message' }).click();
      const shared = await agent.nextTurn();
      await shared.say('Starting it in a Team Terminal.');
      await shared.useTool('open_terminal', LAUNCH);
      await desktop.button(/^Team Chat/).click();
      void shared.ask('Install the OpenSSL headers', INSTALL);
      await expect(channel.getByRole('button', { name: 'Allow once' })).toBeVisible();
      await audit(page, 'team turn');
      await channel.getByRole('button', { name: 'Show here' }).click();
      await new Pane(channel.locator('[data-kind="terminal"]')).shows('Compiling');
      await audit(page, 'team terminal');
    });
  });
}
