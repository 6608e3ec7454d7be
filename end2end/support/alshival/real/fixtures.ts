// The runner's `test` for a server whose agent is real, with a scripted model behind it.
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test as base } from '../../browser-fixtures.ts';
import type { Environment } from '../../program.ts';
import { Model, type Conversation, type Move } from '../model.ts';
import { opencode } from '../opencode.ts';
import { NPM_CI_OPTIONAL, passedOn, type RealAgent } from './agent.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';

export const AGENTS = [opencode, codex, claude, gemini];

/** A real agent takes seconds to start, and many more on a busy machine. */
export const SLOW = { timeout: 60_000 };

interface Fixtures {
  /** Options for `test.use`: which agent, and further variables for it. */
  agent: RealAgent;
  settings: Environment;

  model: Model;
  /** A short PATH, so that a developer's own agent is not found first. */
  path: string;
}

export const test = base.extend<Fixtures>({
  agent: [opencode, { option: true }],
  settings: [{}, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await Model.start();
    await use(model);
    await model.close();
  },
  path: async ({ agent }, use, testInfo) => {
    if (!Object.values(agent.programs).every(existsSync)) {
      const reason = `${agent.name} is not installed. Run: ${agent.install}`;
      testInfo.skip(agent.install === NPM_CI_OPTIONAL, reason);
      throw new Error(reason);
    }
    testInfo.slow();
    const bin = mkdtempSync(join(tmpdir(), 'real-agent-'));
    for (const [name, target] of Object.entries({ ...agent.programs, node: process.execPath })) symlinkSync(target, join(bin, name));
    await use(`${bin}:/usr/bin:/bin`);
    rmSync(bin, { recursive: true });
  },
  serverOptions: ({ agent, settings, model, path }, use) =>
    use({ auth: 'accounts', env: { ...passedOn({ ...agent.variables(model), ...settings }), PATH: path } }),
  server: async ({ server, agent, model }, use) => {
    for (const [name, text] of Object.entries(agent.files(model))) {
      mkdirSync(dirname(join(server.home, name)), { recursive: true });
      writeFileSync(join(server.home, name), text);
    }
    await use(server);
  },
});

/** A script that makes these moves in order, then says `Result: ` and what the last tool gave. */
export function inOrder(...moves: Move[]): (conversation: Conversation) => Move {
  return ({ messages }) => moves.shift() ?? { say: `Result: ${messages.findLast(({ role }) => role === 'tool')?.text}` };
}

export { expect } from '@playwright/test';
