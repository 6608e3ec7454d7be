// Alshival's screens, audited on a laptop and on phones.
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

for (const { name, device, colorScheme } of SETUPS.filter(({ name }) => name !== '844x390')) {
  test.describe(name, () => {
    test.use({ ...device, colorScheme, searchesPath: true, settings: { NEURAL_LABS_SHELL: '/usr/bin/zsh' } });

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
