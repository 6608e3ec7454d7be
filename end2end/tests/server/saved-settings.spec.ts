// Secrets as editors save them, and paths as people type them where no shell expands them.
import { createHmac } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chat } from '../../support/alshival/chat.ts';
import { Person } from '../../support/api.ts';
import { expect, test } from '../../support/team.ts';
import { openShell, run, watch } from './shell.ts';
import { complaint, withServer } from './starting.ts';

const SECRET = 'a-secret-of-more-than-thirty-two-characters';
const VARIABLES = ['NEURAL_LABS_PROXY_SECRET', 'NEURAL_LABS_METRICS_TOKEN', 'NEURAL_LABS_TURN_SECRET', 'KLIPY_API_KEY'];
/** Only ever named to clients. */
const RELAY = ['--turn-urls', 'turn:127.0.0.1:3478'];

const FORMS = {
  'a UTF-8 byte order mark': Buffer.from(`\ufeff${SECRET}`),
  CRLF: Buffer.from(`${SECRET}\r\n`),
  'both, and a blank line': Buffer.from(`\ufeff${SECRET}\r\n\r\n`),
  'UTF-16, little-endian': Buffer.from(`\ufeff${SECRET}\r\n`, 'utf16le'),
  'UTF-16, big-endian': Buffer.from(`\ufeff${SECRET}\n`, 'utf16le').swap16(),
};
const FLAWS = {
  'a second line': `${SECRET}\n# made on Monday\n`,
  'a control character': `${SECRET}\x1b${SECRET}\n`,
  'a NUL': `${SECRET}\0${SECRET}`,
};

const fromFile = (variables: string[], file: string) => Object.fromEntries(variables.flatMap((name) => [[name, undefined], [`${name}_FILE`, file]]));

for (const [form, bytes] of Object.entries(FORMS)) {
  test(`every secret can be saved with ${form}`, async ({ server: { home }, klipy }) => {
    writeFileSync(join(home, 'secret'), bytes);
    const options = { args: [...RELAY, '--klipy-url', klipy.url, '--shell', 'sh'], env: fromFile(VARIABLES, join(home, 'secret')) };
    await withServer(options, async (server) => {
      const alice = new Person(server, { 'X-Neural-Labs-Proxy-Secret': SECRET, 'X-Forwarded-User': 'alice' });
      const { id } = await alice.createTerminal({ scope: 'team' });
      expect((await server.request('/metrics', { headers: { Authorization: `Bearer ${SECRET}` } })).status).toBe(200);
      await alice.call('gifs/search', { terminal_id: id });
      expect(klipy.requestsTo('featured')).toMatchObject([{ key: SECRET }]);

      const viewer = await watch(alice, id);
      viewer.send({ type: 'voice_join' });
      const { username, credential } = (await viewer.waitForMessage('voice_joined')).relay as Record<string, string>;
      expect(credential).toBe(createHmac('sha1', SECRET).update(username).digest('base64'));
    });
  });
}

for (const [flaw, text] of Object.entries(FLAWS)) {
  test(`a secret file with ${flaw} is refused by name, and not shown`, async ({ server }) => {
    const file = join(server.home, 'secret');
    writeFileSync(file, text);
    const sound = Object.fromEntries(VARIABLES.map((name) => [name, SECRET]));
    for (const name of VARIABLES) {
      const message = await complaint(server, ['--auth', 'proxy', ...RELAY], { ...sound, ...fromFile([name], file) });
      expect(message).toContain(name);
      expect(message).not.toContain(SECRET);
    }
  });
}

test('~ is the home folder in every path', async ({ server: { home } }) => {
  mkdirSync(join(home, 'work'));
  writeFileSync(join(home, 'secret'), SECRET);
  writeFileSync(join(home, 'shell'), '#!/bin/sh\nexport MADE_BY=$0\nexec bash --norc\n', { mode: 0o755 });
  writeFileSync(join(home, 'agent'), '#!/bin/sh\ntouch "$1"\n', { mode: 0o755 });
  const args = ['--shell', '~/shell', '--agent-command', '~/agent ~/agent-ran', '--data-dir', '~/state', '--workspace-root', '~/work'];
  await withServer({ args, env: { HOME: home, ...fromFile(['NEURAL_LABS_METRICS_TOKEN'], '~/secret') } }, async (server) => {
    const alice = server.person('alice');
    expect((await server.request('/metrics', { headers: { Authorization: `Bearer ${SECRET}` } })).status).toBe(200);
    expect(await run(await openShell(alice, { cols: 200 }), 'echo $MADE_BY $PWD')).toBe(`${home}/shell ${home}/work`);
    expect(existsSync(join(home, 'state/neural-terminal.db'))).toBe(true);
    await (await Chat.create(alice)).send('Hello');
    await expect.poll(() => existsSync(join(home, 'agent-ran'))).toBe(true);
    expect(existsSync(join(server.root, '~'))).toBe(false);
  });
});
