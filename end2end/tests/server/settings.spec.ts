import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Person } from '../../support/api.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Program, type Environment } from '../../support/program.ts';
import { openShell, run, watch } from './shell.ts';
import { complaint, withServer } from './starting.ts';

const SECRET = 'a-proxy-secret-of-more-than-32-characters';

test('--version names the program', async () => {
  const program = new Program(['--version']);
  expect((await program.finished()).code).toBe(0);
  expect(program.stdout).toMatch(/^neural-terminal \d+\.\d+\.\d+/);
});

test('--help lists each flag with its variable, and shows no secret', async () => {
  const program = new Program(['--help'], { NEURAL_LABS_PROXY_SECRET: SECRET });
  expect((await program.finished()).code).toBe(0);
  for (const name of ['listen', 'public-origin', 'data-dir', 'workspace-root', 'shell', 'auth']) {
    expect(program.stdout).toContain(`--${name}`);
    expect(program.stdout).toContain(`NEURAL_LABS_${name.toUpperCase().replace('-', '_')}`);
  }
  expect(program.stdout).not.toContain(SECRET);
});

test('a started server reports its address and is healthy', async ({ server }) => {
  expect(server.stdout).toBe(`Listening on ${server.address}\n`);
  expect((await server.request('/healthz')).status).toBe(200);
  expect(statSync(server.dataDir).mode & 0o777).toBe(0o700);
});

test('by default, state goes under the XDG folder and shells start in the current one', async () => {
  const env = { NEURAL_LABS_DATA_DIR: undefined, NEURAL_LABS_WORKSPACE_ROOT: undefined };
  await withServer({ env }, async (server) => {
    expect(statSync(join(server.home, '.local/state/neural-terminal')).mode & 0o777).toBe(0o700);
    expect(await run(await openShell(server.person('alice')), 'pwd')).toBe(server.root);
  });
});

const PROXY = ['--auth', 'proxy'];
const BAD_SETTINGS: [name: string, args: string[], mentions: RegExp, env?: Environment][] = [
  ['an unknown flag', ['--colour'], /--colour/],
  ['an unknown sign-in mode', ['--auth', 'none'], /accounts/],
  ['a missing workspace', ['--workspace-root', 'no-such-folder'], /no-such-folder/],
  ['a workspace that is a file', ['--workspace-root', process.execPath], /folder|directory/],
  ['a missing shell', ['--shell', 'no-such-shell'], /no-such-shell/],
  ['a shell that is a folder', ['--shell', import.meta.dirname], /shell/],
  ['an empty shell', ['--shell', ' '], /shell/],
  ['a shell with an unclosed quote', ['--shell', 'bash "--norc'], /shell/],
  ['an address with no port', ['--listen', '127.0.0.1'], /--listen/],
  ['listening off loopback with no origin', ['--listen', '0.0.0.0:0'], /--public-origin/],
  ['an origin with no scheme', ['--public-origin', 'terminal.test'], /--public-origin/],
  ['an origin with a path', ['--public-origin', 'https://terminal.test/app'], /--public-origin/],
  ['a limit that is no number', ['--max-terminals', 'many'], /--max-terminals/],
  ['proxy mode with no secret', PROXY, /NEURAL_LABS_PROXY_SECRET/],
  ['a missing secret file', PROXY, /no-such-file/, { NEURAL_LABS_PROXY_SECRET_FILE: 'no-such-file' }],
];

for (const [name, args, mentions, env] of BAD_SETTINGS) {
  test(`refuses to start with ${name}`, async ({ server }) => {
    expect(await complaint(server, args, env)).toMatch(mentions);
  });
}

test('refuses a short proxy secret without printing it', async ({ server }) => {
  const short = SECRET.slice(0, 31);
  const message = await complaint(server, PROXY, { NEURAL_LABS_PROXY_SECRET: short });
  expect(message).toContain('32');
  expect(message).not.toContain(short);
});

test('refuses a busy port, and its owner carries on', async ({ server, alice }) => {
  const shell = await openShell(alice);
  const message = await complaint(server, ['--listen', `127.0.0.1:${server.port}`]);
  expect(message).toContain(String(server.port));
  expect(message).toMatch(/in use/i);
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');
});

test('a shell that cannot be run is reported, not shown as running', async ({ server }) => {
  const shell = join(server.root, 'broken-shell');
  writeFileSync(shell, '#!/no/such/interpreter\n', { mode: 0o755 });
  await withServer({ args: ['--shell', shell] }, async (second) => {
    const alice = second.person('alice');
    const reply = await alice.callRaw('terminals/create', { scope: 'personal' });
    if (reply.status === 200) await (await watch(alice, String(reply.body?.id))).waitForText('broken-shell');
    else expect(reply.body?.message).toContain('broken-shell');
    await expect.poll(async () => (await alice.terminals()).filter(({ status }) => status !== 'exited')).toEqual([]);
  });
});

test('reads a secret from a file, without its last newline', async ({ server }) => {
  const file = join(server.root, 'secret');
  writeFileSync(file, `${SECRET}\n`);
  const env = { NEURAL_LABS_PROXY_SECRET: undefined, NEURAL_LABS_PROXY_SECRET_FILE: file };
  await withServer({ env }, async (second) => {
    const alice = new Person(second, { 'X-Neural-Labs-Proxy-Secret': SECRET, 'X-Forwarded-User': 'alice' });
    expect(await alice.terminals()).toEqual([]);
  });
});

test('forgives stray case, spaces and a trailing slash', async () => {
  const env = {
    NEURAL_LABS_AUTH: ' Proxy ',
    NEURAL_LABS_LISTEN: ' 127.0.0.1:0 ',
    NEURAL_LABS_PUBLIC_ORIGIN: ' HTTPS://Terminal.Test:443/ ',
  };
  await withServer({ env }, async (server) => {
    const headers = { Host: 'terminal.test', Origin: 'https://terminal.test' };
    expect((await server.person('alice').callRaw('terminals/list', {}, headers)).status).toBe(200);
  });
});
