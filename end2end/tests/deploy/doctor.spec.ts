import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '../../support/fixtures.ts';
import { Program, type Environment } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';

const CHECKS = ['shell', 'plugins', 'workspace', 'origin', 'sign-in', 'data folder', 'relay', 'agent'];
const NEWER_DATABASE = fileURLToPath(new URL('../../databases/newer', import.meta.url));
const SECRET = randomBytes(32).toString('hex');
/** Neither the relay nor the agent is tried. */
const HEALTHY = { NEURAL_LABS_TURN_URLS: 'turn:127.0.0.1:3478', NEURAL_LABS_TURN_SECRET: SECRET, NEURAL_LABS_AGENT_COMMAND: '/bin/false acp' };

/** Runs it beside a live server, on that server's data folder, and gives the lines that are not `ok`. */
async function doctor(server: Server, args: string[], env: Environment = {}) {
  const program = new Program(args, { HOME: server.home, NEURAL_LABS_DATA_DIR: server.dataDir, ...HEALTHY, ...env }, server.workspace);
  const { code } = await program.finished();
  const lines = program.stdout.trimEnd().split('\n');
  expect(lines.map((line) => /^(?:ok|warn|FAIL) +([^:]+): \S/.exec(line)?.[1]), program.stdout + program.stderr).toEqual(CHECKS);
  expect(program.stdout + program.stderr).not.toContain(SECRET);
  return { code, findings: lines.filter((line) => !line.startsWith('ok')) };
}

test('good settings pass, and nothing is created', async ({ server }) => {
  expect(await doctor(server, ['doctor'])).toEqual({ code: 0, findings: [] });
  const dataDir = join(server.root, 'not', 'yet');
  const args = ['--data-dir', dataDir, 'doctor', '--listen', '0.0.0.0:0', '--public-origin', 'https://terminal.test', '--auth', 'proxy'];
  expect(await doctor(server, args, { NEURAL_LABS_PROXY_SECRET: SECRET })).toEqual({ code: 0, findings: [] });
  expect(existsSync(join(server.root, 'not'))).toBe(false);
});

test('each fault fails its own check, and says what to change', async ({ server }) => {
  const [file, newer, damaged] = ['file', 'newer', 'damaged'].map((name) => join(server.root, name));
  writeFileSync(file, '');
  cpSync(NEWER_DATABASE, newer, { recursive: true });
  mkdirSync(damaged, 0o700);
  writeFileSync(join(damaged, 'neural-terminal.db'), 'This is not a database. '.repeat(100));

  const cases: [string[], Environment, RegExp][] = [
    [['--shell', '/no/such/shell'], {}, /shell: .*--shell/],
    [['--workspace-root', file], {}, /workspace: .*--workspace-root/],
    [['--listen', '0.0.0.0:0'], {}, /origin: .*--public-origin/],
    [['--auth', 'proxy'], {}, /sign-in: .*NEURAL_LABS_PROXY_SECRET/],
    [[], { NEURAL_LABS_METRICS_TOKEN: 'short' }, /sign-in: .*NEURAL_LABS_METRICS_TOKEN/],
    [['--data-dir', join(file, 'data')], {}, /data folder: .*--data-dir/],
    [['--data-dir', newer], {}, /data folder: .*newer .*upgrade/],
    [['--data-dir', damaged], {}, /data folder: .*not a database/],
    [[], { NEURAL_LABS_TURN_SECRET: undefined }, /relay: .*NEURAL_LABS_TURN_SECRET/],
    [['--turn-urls', 'http://127.0.0.1'], {}, /relay: .*such as turn:/],
    [['--agent-command', 'no-such-agent acp'], {}, /agent: .*no-such-agent.*--agent-command/],
  ];
  for (const [args, env, advice] of cases) {
    const findings = [expect.stringMatching(new RegExp(`^FAIL +${advice.source}`))];
    expect(await doctor(server, ['doctor', ...args], env)).toEqual({ code: 1, findings });
  }
});

test('what merely limits the server is a warning with a remedy', async ({ server }) => {
  const bin = join(server.root, 'bin');
  mkdirSync(bin);
  symlinkSync('/bin/bash', join(bin, 'bash'));
  chmodSync(server.dataDir, 0o755);
  const bare = { PATH: bin, NEURAL_LABS_TURN_URLS: undefined, NEURAL_LABS_AGENT_COMMAND: undefined };
  const advice = [/shell: .*install zsh/, /origin: .*HTTPS/, /data folder: .*chmod 700/, /relay: .*--turn-urls/, /agent: .*npm install/];
  const findings = advice.map(({ source }) => expect.stringMatching(new RegExp(`^warn +${source}`)));
  expect(await doctor(server, ['doctor', '--public-origin', 'http://terminal.test'], bare)).toEqual({ code: 0, findings });

  chmodSync(server.dataDir, 0o700);
  symlinkSync('/bin/false', join(bin, 'opencode'));
  const { findings: unset } = await doctor(server, ['doctor', '--shell', 'bash', '--agent-env', 'MODEL_KEY'], { PATH: bin, NEURAL_LABS_AGENT_COMMAND: undefined });
  expect(unset).toEqual([expect.stringMatching(/^warn +agent: .*MODEL_KEY, which is not set/)]);
});
