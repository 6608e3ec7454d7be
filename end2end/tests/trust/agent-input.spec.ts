// An agent types neither at a prompt for a secret, nor into a line that a person has begun.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../support/agent.ts';
import { expectError } from '../server/refusals.ts';
import { expect, INNER_PROMPT, inspect, test, VIM } from './terminal.ts';

const SECRET = /asking for a secret.*Ask the person/;
const HALF_TYPED = /typed part of a line.*finish or clear it/;

async function expectRefusal(agent: Agent, terminal_id: string, why: RegExp): Promise<void> {
  const reply = await agent.callRaw('send_terminal_input', { terminal_id, text: 'ls src', keys: ['Enter'] });
  expectError(reply, 409);
  expect(reply.text).toMatch(why);
}

async function expectToRun(agent: Agent, id: string): Promise<void> {
  await agent.send(id, 'echo agent-$((6 * 7))', 'Enter');
  await agent.screenShowing(id, /^agent-42$/m);
}

test.describe('an agent is refused', () => {
  for (const [what, command] of [
    ['`read -s -n 20` with no word of a password', `bash -c 'read -s -n 20 -p "Value: " w; echo "got <$w>"'`],
    ['`read -s -n 20` with no prompt', `bash -c 'read -s -n 20 w; echo "got <$w>"'`],
    ['a password prompt that echoes', `bash -c 'read -p "Password for db: " w; echo "got <$w>"'`],
    ['a passphrase prompt in raw mode', `sh -c 'stty raw -echo; printf "Enter passphrase for key: "; echo "got <$(head -c 7)>"'`],
  ]) {
    test(`at ${what}, which the person can answer`, async ({ admin, agent, shell, id }) => {
      shell.type(`${command}\r`);
      await expect.poll(() => inspect(admin, id)).toMatchObject({ asks_secret: true });
      await expectRefusal(agent, id, SECRET);
      shell.type('hunter2\r');
      await shell.waitForText('got <hunter2>');
    });
  }

  test('at password prompts inside tmux, and not at the shell there', async ({ agent, shell, id, tmux }) => {
    shell.type(`${tmux}\r`);
    await shell.waitForText(INNER_PROMPT);
    shell.type(`read -sp '[sudo] password for al: ' w; echo "got <$w>"\r`);
    await shell.waitForText(/^\[sudo\] password for al:$/m);
    await expectRefusal(agent, id, SECRET);
    shell.type('hun');
    await shell.ping();
    await expectRefusal(agent, id, SECRET);
    shell.type('ter2\r');
    await shell.waitForText(/got <hunter2>\ninner\$/);
    await expectToRun(agent, id);

    // It may still back out of a prompt that it brought up itself.
    await agent.send(id, 'ssh-keygen -q -t ed25519 -f key', 'Enter');
    await shell.waitForText(/^Enter passphrase.*:$/m);
    await expectRefusal(agent, id, SECRET);
    await agent.send(id, undefined, 'Ctrl+C');
    await shell.waitForText(/Enter passphrase.*\n+inner\$/);
  });
});

test.describe('an agent may type', () => {
  test('at an ordinary question, and at one that takes a single key', async ({ agent, shell, id }) => {
    shell.type(`bash -c 'echo "Password: changed"; read -p "Name: " a; read -s -n 1 -p "Go on? [y/n] " b; echo "got <$a$b>"'\r`);
    await shell.waitForText(/^Name:$/m);
    await agent.send(id, 'Al', 'Enter');
    await shell.waitForText(/^Go on\? \[y\/n\]$/m);
    await agent.send(id, 'y');
    await shell.waitForText('got <Aly>');
  });

  test('the rest of its own command that names a password', async ({ agent, shell, id }) => {
    await agent.send(id, 'echo password:');
    await shell.waitForText('echo password:');
    await agent.send(id, ' $((6 * 7))', 'Enter');
    await shell.waitForText(/^password: 42$/m);
  });

  test("in Vim, even after a person's commands and on a line about a password", async ({ agent, shell, id, server }) => {
    const file = join(server.workspace, 'settings');
    writeFileSync(file, 'first\nsecond\n');
    shell.type(`${VIM} settings\r`);
    await shell.waitForText(/^second\n~$/m);
    shell.type('j');
    await expect.poll(async () => (await agent.screen(id)).cursor.row).toBe(1);
    await agent.send(id, 'opassword: ');
    await shell.waitForText(/^password:$/m);
    await agent.send(id, 'from-vault', 'Escape');
    await agent.send(id, ':wq', 'Enter');
    await expect.poll(() => readFileSync(file, 'utf8')).toBe('first\nsecond\npassword: from-vault\n');
  });

  test('in less, after a person has paged', async ({ agent, shell, id }) => {
    shell.type("seq -f 'row %g' 200 | less\r");
    await shell.waitForText(/^row 23$/m);
    shell.type(' ');
    await shell.waitForText(/^row 46$/m);
    await agent.send(id, 'G');
    await shell.waitForText(/^row 200$/m);
    expect(await agent.wait(id, await agent.send(id, 'q'))).toMatchObject({ reason: 'command_finished', exit_code: 0 });
  });
});

for (const program of ['zsh', 'bash', 'bash --norc']) {
  test.describe(program, () => {
    test.use({ serverOptions: { auth: 'accounts', args: ['--shell', program] } });

    test('a half-typed line refuses an agent until it is entered or erased', async ({ agent, shell, id }) => {
      const emptyPrompt = /[❯$#]$/;
      const endings = { Enter: '\r', Backspace: '\x7f'.repeat(10), 'Ctrl+U': '\x15', 'Ctrl+C': '\x03' };
      for (const [name, keys] of Object.entries(endings)) {
        await test.step(name, async () => {
          shell.type('echo mine');
          await shell.waitForText(/echo mine$/);
          await expectRefusal(agent, id, HALF_TYPED);
          shell.type(keys);
          await shell.waitForText(emptyPrompt);
          await agent.send(id, `printf '<%s>\\n' ${name}`, 'Enter');
          await shell.waitForText(new RegExp(`^<${name.replace('+', '\\+')}>$`, 'm'));
          await shell.waitForText(emptyPrompt);
        });
      }
      expect(shell.text()).toMatch(/^mine$/m);
      expect(shell.text()).not.toContain('ls src');
    });
  });
}

test('a line is still half typed with the cursor at its start, after a paste, or when it is continued', async ({ agent, shell, id }) => {
  for (const [keys, shown] of [
    ['rm -r build\x01', /rm -r build$/],
    ['\x1b[200~echo one\recho two\x1b[201~', /echo two$/],
    ['echo "open\r', /quote>$/],
  ] as const) {
    shell.type(keys);
    await shell.waitForText(shown);
    await expectRefusal(agent, id, HALF_TYPED);
    shell.type('\x03');
    await shell.waitForText(/❯$/);
  }
  await expectToRun(agent, id);
});

test('a half-typed line inside tmux refuses an agent too', async ({ agent, shell, id, tmux }) => {
  shell.type(`${tmux}\r`);
  await shell.waitForText(INNER_PROMPT);
  shell.type('rm -r build');
  await shell.waitForText('rm -r build');
  await expectRefusal(agent, id, HALF_TYPED);
  shell.type('\x15');
  await shell.waitForText(/^inner\$$/m);
  await expectToRun(agent, id);
});
