// The runner's `test` for a server whose agent the test plays.
import type { Environment } from '../program.ts';
import { test as base } from '../team.ts';
import { Chat } from './chat.ts';
import { ScriptedAgent } from './scripted-agent.ts';

interface Fixtures {
  /** Options for `test.use`: further variables for the server. */
  settings: Environment;
  /** Leaves out `--agent-command`, and makes `agent.bin` the whole PATH. */
  searchesPath: boolean;

  agent: ScriptedAgent;
  /** A new chat of `admin`'s. */
  chat: Chat;
}

export const test = base.extend<Fixtures>({
  settings: [{}, { option: true }],
  searchesPath: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  agent: async ({}, use) => {
    const agent = await ScriptedAgent.start();
    await use(agent);
    await agent.close();
  },
  serverOptions: async ({ serverOptions, agent, settings, searchesPath }, use) => {
    const finding = searchesPath ? { PATH: agent.bin, NEURAL_LABS_SHELL: '/bin/bash' } : { NEURAL_LABS_AGENT_COMMAND: agent.command };
    await use({ ...serverOptions, env: { ...serverOptions.env, ...finding, ...settings } });
  },
  plainShell: false,
  chat: async ({ admin }, use) => use(await Chat.create(admin)),
});

export { expect } from '@playwright/test';
