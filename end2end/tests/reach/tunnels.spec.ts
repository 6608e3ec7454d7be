// --expose tailscale and --expose cloudflare, with stand-ins for both programs.
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onServer } from '../../soak/servers.ts';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { PHONES } from '../../support/phone.ts';
import { Program } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';
import { processRuns } from '../server/shell.ts';
import { test as base, expect, expectRemedy, scan } from './support.ts';

class StandIns {
  readonly env: Record<string, string>;

  constructor(private readonly folder: string) {
    for (const name of ['tailscale', 'cloudflared']) symlinkSync(fileURLToPath(new URL('tunnel-stand-in.sh', import.meta.url)), join(folder, name));
    this.env = { PATH: `${folder}:/usr/bin:/bin` };
    this.behave('well');
  }

  behave(manner: string): void {
    writeFileSync(join(this.folder, 'manner'), manner);
  }

  get runs(): { pid: number; words: string }[] {
    const log = join(this.folder, 'runs');
    const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    return lines.map((line) => ({ pid: parseInt(line), words: line.replace(/^\d+ /, '') }));
  }

  get running(): number[] {
    return this.runs.map(({ pid }) => pid).filter(processRuns);
  }
}

const test = base.extend<{ standIns: StandIns }>({
  standIns: async ({ folder }, use) => {
    const standIns = new StandIns(folder);
    await use(standIns);
    await expect.poll(() => standIns.running, 'nothing is left behind').toEqual([]);
  },
  serverOptions: ({ standIns }, use) => use({ auth: 'accounts', env: standIns.env }),
  expectedErrors: NETWORK_ERRORS,
});

/** As the tunnel would pass it on. */
const through = (server: Server, origin: string, path = '/') => server.request(path, { headers: { Host: new URL(origin).host } });

test('tailscale gives the origin and a code that signs in, and goes with the server, even in a crash', async ({ standIns }) => {
  const origin = 'https://box.tail1234.ts.net';
  await onServer({ auth: 'accounts', args: ['--expose', 'tailscale'], env: standIns.env }, async (server) => {
    await expect.poll(() => server.stdout).toContain('Scan it');
    expect(server.stdout).toContain(`Reachable at ${origin}\nOnly your tailnet`);
    expect(standIns.runs.at(-1).words).toBe(`serve --https=443 ${server.address}`);
    const link = new URL(scan(server.stdout));
    expect([link.origin, (await through(server, origin, link.pathname + link.search)).status]).toEqual([origin, 200]);
    const person = await server.signIn(/Or on this machine: (\S+)/.exec(server.stdout)[1]);
    expect(await person.call('machines/invite', { name: 'box' })).toMatchObject({ command: expect.stringContaining(origin) });

    await server.terminate('SIGKILL');
    await expect.poll(() => standIns.running).toEqual([]);
    await server.restart();
    await expect.poll(() => server.stdout, 'no link goes to a log once someone is signed in').toContain('It opens');
    expect(server.stdout).not.toContain('token');
  });
});

test('a quick tunnel keeps its address through a restart, and links follow it when it is replaced', async ({ alice, server, standIns }) => {
  const current = () => `https://run-${standIns.running[0]}.trycloudflare.com`;
  expect((await server.restartInPlace('--expose', 'cloudflare')).stdout).toMatch(/Reachable at https:\/\/run-\d+.*\n.*Cloudflare can read/);
  const first = current();
  expect(scan((await server.restartInPlace()).stdout)).toBe(first);
  expect(standIns.runs).toHaveLength(1);

  process.kill(standIns.running[0], 'SIGKILL');
  await expect.poll(() => standIns.runs).toHaveLength(2);
  await expect.poll(() => server.signInLink()).toContain(current());
  expect(await alice.call('devices/link')).toMatchObject({ link: expect.stringContaining(current()) });
  await expect.poll(() => scan(server.stdout)).toContain(current());
  expect([(await through(server, first)).status, (await through(server, current())).status]).toEqual([403, 401]);

  await server.restartInPlace('--expose', 'none');
  expect(standIns.running).toEqual([]);
  expect(await server.signInLink()).toContain(server.address);
});

test('a named tunnel has the origin that it is given', async ({ folder, standIns }) => {
  const env = { ...standIns.env, TUNNEL_TOKEN: 'secret-token' };
  await expectRemedy(folder, ['--expose', 'cloudflare'], /hostname as --public-origin/, env);
  await onServer({ args: ['--expose', 'cloudflare', '--public-origin', 'https://terminal.test'], env }, async (server) => {
    await expect.poll(() => server.stdout).toContain('Reachable at https://terminal.test');
    expect(standIns.runs[0].words).toMatch(/^tunnel .* run --url/);
    expect(standIns.runs[0].words).not.toContain('secret-token');
  });
});

test('each failure names its remedy, and a restart that can foresee one changes nothing', async ({ folder, server, standIns }) => {
  await expectRemedy(folder, ['--expose', 'tailscale'], /not on the server's PATH; install it/, { PATH: server.home });
  await expectRemedy(folder, ['--expose', 'cloudflare'], /cloudflared is not on the server's PATH; install it/, { PATH: server.home });
  for (const [manner, remedy] of [['stopped', /systemctl start tailscaled/], ['signed-out', /sudo tailscale up/]] as const) {
    standIns.behave(manner);
    await expectRemedy(folder, ['--expose', 'tailscale'], remedy, standIns.env);
    expect((await server.restartInPlace('--expose', 'tailscale')).stderr).toMatch(new RegExp(`not restarted.*${remedy.source}`));
  }
  for (const [how, manner, remedy] of [['tailscale', 'denied', /--operator/], ['tailscale', 'no-https', /turn on HTTPS/], ['cloudflare', 'offline', /no such host.*7844/]] as const) {
    standIns.behave(manner);
    const program = new Program(['--expose', how, '--listen', '127.0.0.1:0'], { HOME: folder, ...standIns.env }, folder);
    expect({ ...(await program.finished()), stderr: program.stderr }).toMatchObject({ code: 1, stderr: expect.stringMatching(remedy) });
  }
});

test('one that hangs, and ignores SIGTERM, holds up neither loopback nor a stop', async ({ alice, server, standIns }) => {
  standIns.behave('hanging');
  const restart = server.restartInPlace('--expose', 'cloudflare');
  await expect.poll(() => standIns.running).toHaveLength(1);
  expect(await alice.terminals()).toEqual([]);
  expect(await server.terminate()).toMatchObject({ code: 0 });
  await restart;
});

for (const [size, device] of [['laptop', {}], ['phone', PHONES['390x844']]] as const) {
  test(`on a ${size}, Add a phone shows only a code that can work`, async ({ alice, browserOf, server, standIns }) => {
    const desktop = await browserOf(alice, { viewport: { width: 1440, height: 900 }, ...device });
    const { page } = desktop;
    await desktop.open(server.origin);
    const [sheet, code] = [desktop.dialog('Your devices'), page.getByRole('img', { name: 'The link as a QR code' })];
    await desktop.button('Settings').click();
    await desktop.button('Your devices').click();
    await desktop.button('Add a phone').click();
    await sheet.getByRole('radio', { name: 'Cloudflare' }).check();
    await expect(sheet).toContainText('Cloudflare can read the traffic');
    await expect(code).toBeHidden();
    await audit(page, `choices-${size}`);

    standIns.behave('offline');
    const { id } = await alice.createTerminal({ command: await sheet.locator('pre').innerText() });
    await expect(sheet).toContainText('no such host');
    await expect.poll(() => alice.terminal(id)).toMatchObject({ exit_code: 1 });
    standIns.behave('well');
    await expect(sheet).toContainText('address has changed');
    await desktop.button('New code').click();
    await expect(code).toBeVisible();
    const first = await sheet.getByLabel('Sign-in link').inputValue();
    expect(first).toContain('.trycloudflare.com/sign-in');
    await audit(page, `code-${size}`);

    await page.evaluate(() => (Date.now = ((now) => () => now() + 10 * 60_000)(Date.now)));
    await expect(sheet).toContainText('That code has expired');
    await expect(code).toBeHidden();
    await desktop.button('New code').click();
    await expect(sheet.getByLabel('Sign-in link')).not.toHaveValue(first);
  });
}
