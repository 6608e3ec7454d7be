// The OSC 133 and OSC 7 marks, read from the bytes that a viewer receives.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';

const ESC = '\x1b';
const BEL = '\x07';
const MARK = new RegExp(`${ESC}](?:133;|(?=7;))(.*?)${BEL}`, 'g');

/** The marks in some output, such as `D;0`, with `7` alone for a folder report. */
function marksIn(output: string): string[] {
  return [...output.matchAll(MARK)].map(([, mark]) => (mark.startsWith('7;') ? '7' : mark));
}

/** Types, and gives the output up to the end of the next prompt. */
function untilPrompt(viewer: Viewer, keys: string, start = viewer.bytes().length): Promise<string> {
  const output = () => viewer.bytes().subarray(start).toString();
  viewer.type(keys);
  return until(
    () => `a prompt after ${JSON.stringify(output())}`,
    () => marksIn(output()).includes('B') && output(),
  );
}

async function openShell(person: Person): Promise<Viewer> {
  const { id } = await person.createTerminal({ cols: 80, rows: 24 });
  // A snapshot holds no marks, so ask for the output from its first byte.
  const viewer = await Viewer.connect(person, id, { after: 0 });
  await untilPrompt(viewer, '', 0);
  return viewer;
}

const CUSTOM_PROMPTS = {
  zsh: {
    'a fixed prompt': `PROMPT='mine-%?> '`,
    'a precmd function': `precmd() { PROMPT="mine-$?> " }`,
    'a theme hook': `theme() { PROMPT="mine-$?> " }; autoload add-zsh-hook; add-zsh-hook precmd theme`,
    'replaced hook lists': `theme() { PROMPT="mine-$?> " }; precmd_functions=(theme) preexec_functions=()`,
    'no partial-line marker': `unsetopt prompt_sp; PROMPT='mine-%?> '`,
  },
  bash: {
    'a fixed prompt': `PS1='mine-$?> '`,
    'a PROMPT_COMMAND': `PROMPT_COMMAND='PS1="mine-$?> "'`,
  },
};

for (const shell of ['zsh', 'bash'] as const) {
  test.describe(shell, () => {
    test.use({ serverOptions: { args: ['--shell', shell] } });

    test('a command is marked with its line and exit code', async ({ alice }) => {
      const viewer = await openShell(alice);
      expect(marksIn(viewer.text())).toEqual(['7', 'A', 'B']);

      const output = await untilPrompt(viewer, 'printf é; (exit 7)\r');
      expect(marksIn(output)).toEqual(['C;cmdline_url=printf%20%C3%A9%3B%20%28exit%207%29', 'D;7', '7', 'A', 'B']);
      // Nothing else lies between the two marks, not even Zsh's partial-line marker.
      expect(output).toContain(`${BEL}é${ESC}]133;D;7`);
      await expect
        .poll(async () => (await alice.terminal(viewer.terminalId))?.last_command)
        .toMatchObject({ command: 'printf é; (exit 7)', exit_code: 7 });
    });

    test('a long command line is cut to 200 characters', async ({ alice }) => {
      const output = await untilPrompt(await openShell(alice), `: ${'é'.repeat(300)}\r`);
      expect(marksIn(output)[0]).toBe(`C;cmdline_url=%3A%20${'%C3%A9'.repeat(198)}`);
    });

    test('a line that runs nothing gets no command marks', async ({ alice }) => {
      const viewer = await openShell(alice);
      await untilPrompt(viewer, 'false\r');
      for (const keys of ['\r', '# a comment\r', ')\r']) {
        expect(marksIn(await untilPrompt(viewer, keys)), JSON.stringify(keys)).toEqual(['7', 'A', 'B']);
      }
    });

    test('an interrupted command ends with 130', async ({ alice }) => {
      const viewer = await openShell(alice);
      viewer.type(`sh -c 'echo up-$((1 + 1)); exec cat'\r`);
      await viewer.waitForText('up-2');
      expect(marksIn(await untilPrompt(viewer, '\x03'))).toEqual(['D;130', '7', 'A', 'B']);
    });

    test('the folder is reported percent-encoded', async ({ alice, server }) => {
      const folder = join(server.workspace, 'é 50%;#?');
      mkdirSync(folder);
      const viewer = await openShell(alice);
      const output = await untilPrompt(viewer, 'cd ./*50*\r');
      expect(output).toMatch(new RegExp(`]7;file://[^/]+/\\S*/workspace/%C3%A9%2050%25%3B%23%3F${BEL}`));
      await expect.poll(async () => (await alice.terminal(viewer.terminalId))?.cwd).toBe(folder);
    });

    test('the hooks leave $? and $_ alone', async ({ alice }) => {
      const viewer = await openShell(alice);
      await untilPrompt(viewer, `sh -c 'exit 9' last\r`);
      expect(await untilPrompt(viewer, 'echo "[$? $_]"\r')).toContain('[9 last]');
    });

    for (const [name, setup] of Object.entries(CUSTOM_PROMPTS[shell])) {
      for (const typed of [false, true]) {
        test(`marks survive ${name}, ${typed ? 'typed later' : 'set at start'}`, async ({ alice, server }) => {
          if (!typed) writeFileSync(join(server.home, shell === 'zsh' ? '.zshrc.local' : '.bashrc'), setup);
          const viewer = await openShell(alice);
          if (typed) expect(marksIn(await untilPrompt(viewer, `${setup}\r`))).toContain('D;0');

          for (const code of [3, 4]) {
            const output = await untilPrompt(viewer, `(exit ${code})\r`);
            expect(marksIn(output)).toEqual([`C;cmdline_url=%28exit%20${code}%29`, `D;${code}`, '7', 'A', 'B']);
            expect(output).toContain(`133;A${BEL}mine-${code}> ${ESC}]133;B`);
          }
        });
      }
    }
  });
}

test('exec zsh keeps the profile', async ({ alice }) => {
  const viewer = await openShell(alice);
  expect(await untilPrompt(viewer, 'exec zsh\r')).toContain('❯');
  expect(marksIn(await untilPrompt(viewer, 'false\r'))).toEqual(['C;cmdline_url=false', 'D;1', '7', 'A', 'B']);
});

test('Bash started from Zsh is plain Bash', async ({ alice }) => {
  const viewer = await openShell(alice);
  const output = await untilPrompt(viewer, `bash -i <<<'echo "[\${HISTFILE##*/}]"; false'\r`);
  expect(output).toContain('[.bash_history]');
  expect(marksIn(output)).toEqual([expect.stringMatching(/^C;cmdline_url=bash/), 'D;1', '7', 'A', 'B']);
});

test.describe('bash', () => {
  test.use({ serverOptions: { args: ['--shell', 'bash'] } });

  test('marks survive an unset PROMPT_COMMAND', async ({ alice }) => {
    const viewer = await openShell(alice);
    expect(marksIn(await untilPrompt(viewer, 'unset PROMPT_COMMAND\r')).slice(1)).toEqual(['D;0', 'A', 'B']);
    expect(marksIn(await untilPrompt(viewer, '\r'))).toEqual(['7', 'A', 'B']);
  });

  // Nothing of the profile's is left to mark the prompt in between.
  test('marks return one command after both the hook and PS1 were replaced', async ({ alice }) => {
    const viewer = await openShell(alice);
    viewer.type(`unset PROMPT_COMMAND; PS1='mine-$?> '\r`);
    await viewer.waitForText('mine-0> ');
    expect(marksIn(await untilPrompt(viewer, 'false\r'))).toEqual(['C;cmdline_url=false', 'D;1', '7', 'A', 'B']);
  });

  test('a line kept out of the history is not mistaken for the one before', async ({ alice }) => {
    const viewer = await openShell(alice);
    await untilPrompt(viewer, 'true\r');
    expect(marksIn(await untilPrompt(viewer, ' false\r'))).toEqual(['C', 'D;1', '7', 'A', 'B']);
  });
});
