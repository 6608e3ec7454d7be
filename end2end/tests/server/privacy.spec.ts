import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/fixtures.ts';
import type { Server } from '../../support/server.ts';
import { openShell, run, watch } from './shell.ts';

const API_KEY = 'a-key-that-only-the-server-should-hold';

/** Where the text can be found: in the log, or in any file that the server or a shell could have written. */
function placesHolding(server: Server, text: string): string[] {
  const files = readdirSync(server.root, { recursive: true, encoding: 'utf8' }).filter((name) => {
    const path = join(server.root, name);
    return statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(text);
  });
  return server.stderr.includes(text) ? ['the log', ...files] : files;
}

test.describe('behind a proxy', () => {
  const env = { KLIPY_API_KEY: API_KEY, NEURAL_LABS_TURN_SECRET: API_KEY, CLOUD_PASSWORD: API_KEY };
  test.use({ serverOptions: { env } });

  test("a shell's environment holds no secret or setting of the server", async ({ server, alice }) => {
    const environment = await run(await openShell(alice), "env; tr '\\0' '\\n' </proc/$$/environ");
    expect(environment.split('\n')).toEqual(expect.arrayContaining([`HOME=${server.home}`, 'TERM=xterm-256color']));
    for (const secret of [server.proxySecret, API_KEY, 'NEURAL_LABS_DATA_DIR']) expect(environment).not.toContain(secret);
  });

  test('output, typed passwords, secrets and tickets reach neither the log nor the disk', async ({ server, alice }) => {
    const shell = await openShell(alice);
    const output = await run(shell, 'echo printed-$((1234 * 5678))');
    shell.type('sh -c \'stty -echo; echo Pass"word:"; read answer; stty echo\'\r');
    await shell.waitForText('Password:');
    shell.type('typed-in-confidence\r');
    const ticket = await alice.ticket(shell.terminalId);
    await watch(alice, shell.terminalId, { ticket });
    await run(shell, 'echo planted >planted');
    await server.terminate();

    expect(placesHolding(server, 'planted')).toContain('workspace/planted');
    for (const text of [output, 'typed-in-confidence', ticket, server.proxySecret, API_KEY]) {
      expect(placesHolding(server, text), text).toEqual([]);
    }
  });
});

test.describe('with accounts', () => {
  test.use({ serverOptions: { auth: 'accounts' } });

  test('links and cookies are neither logged nor stored as they are', async ({ server }) => {
    const links = [new URL(await server.signInLink()), new URL(await server.signInLink())];
    await server.request(links[0].pathname + links[0].search);
    const admin = await server.signIn(links[0].href);
    await admin.terminals();
    await server.terminate();

    const tokens = links.map((link) => link.searchParams.get('token')!);
    for (const secret of [...tokens, admin.headers.Cookie.split('=')[1]]) {
      expect(placesHolding(server, secret)).toEqual([]);
    }
  });
});
