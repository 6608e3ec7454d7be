// What "Connect an agent" offers, given to each real command-line agent.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS, expect, inOrder, SLOW, test } from '../../support/alshival/real/fixtures.ts';
import { Program } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';

interface Use {
  /** Does as the dialog says. */
  paste(settings: string, server: Server, shell: (line: string) => Promise<string>): unknown;
  /** Answers one prompt and ends, with nobody to give permission. */
  command: string;
}

const USES: Record<string, Use> = {
  opencode: {
    paste: (settings, { workspace }) => writeFileSync(join(workspace, 'opencode.json'), settings),
    command: 'opencode run Go',
  },
  Codex: {
    paste: (settings, { home }) => appendFileSync(join(home, '.codex/config.toml'), settings),
    command: 'codex exec --skip-git-repo-check Go',
  },
  'Claude Code': {
    paste: (settings, _server, shell) => shell(settings),
    command: 'claude --print Go --allowedTools mcp__neural-terminal',
  },
  'Gemini CLI': {
    paste(settings, { home }) {
      const file = join(home, '.gemini/settings.json');
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...JSON.parse(settings) }));
    },
    command: 'gemini --prompt Go --allowed-tools mcp_neural-terminal_list_terminals',
  },
};

for (const agent of AGENTS) {
  test.describe(agent.name, () => {
    test.use({ agent });

    test('the Connect an agent settings work as pasted', async ({ server, alice, desktop, model, path }) => {
      async function shell(line: string): Promise<string> {
        const variables = { ...agent.variables(model), HOME: server.home, PATH: path };
        // With `exec`, a program that overstays is the one that gets the signal.
        const program = new Program(['-c', `exec ${line}`], variables, server.workspace, '/bin/sh');
        try {
          await program.changes.until(() => `${agent.name} to end:\n${program.stderr}`, () => program.exit, SLOW.timeout);
        } finally {
          await program.signal('SIGTERM');
        }
        expect(program.exit, program.stderr).toMatchObject({ code: 0 });
        return program.stdout;
      }

      const sheet = desktop.dialog('Connect an agent');
      await desktop.button('Settings').click();
      await desktop.button('Connect an agent').click();
      await desktop.button('Create token').click();
      await sheet.getByLabel('Settings for').selectOption(agent.name);
      const { paste, command } = USES[agent.name];
      await paste(await sheet.locator('pre').innerText(), server, shell);

      await alice.createTerminal({ title: 'Lighthouse' });
      model.script = inOrder(agent.callTool('neural-terminal', 'list_terminals', {}));
      expect(await shell(command)).toContain('Lighthouse');
    });
  });
}
