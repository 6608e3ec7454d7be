// --expose lan. Another loopback address stands for the machine's own on the network.
import { execFileSync, spawnSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Person } from '../../support/api.ts';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { PHONES } from '../../support/phone.ts';
import { BINARY, Program } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';
import type { SignInLink } from '../../support/wire.ts';
import { openShell, run } from '../server/shell.ts';
import { certify, expect, scan, secureRequest, test } from './support.ts';

test.use({ expectedErrors: NETWORK_ERRORS });

const expose = (server: Server) => server.restartInPlace('--expose', 'lan', '--public-origin', `https://127.0.0.2:${server.port}`);

/** In the clear, from another machine. */
async function fromAfar(url: string, headers = {}) {
  const [response] = await once(get(url, { localAddress: '127.0.0.3', agent: false, headers }), 'response');
  return { status: response.statusCode, location: response.headers.location, body: await buffer(response) };
}

test('its authority vouches for this machine alone, and lasts', async ({ alice, folder, server }) => {
  const shell = await openShell(alice);
  const pid = await run(shell, 'echo $$');
  const { stdout, stderr } = await expose(server);
  const [plain, origin] = ['http', 'https'].map((scheme) => `${scheme}://127.0.0.2:${server.port}`);
  expect(stderr + stdout).toContain(`Reachable at ${origin}\nAnyone on this network`);
  expect([scan(stdout, 0), scan(stdout)]).toEqual([`${plain}/trust`, origin]);
  const authority = new X509Certificate((await fromAfar(`${plain}/trust/neural-terminal.crt`)).body);
  expect(stdout).toContain(authority.fingerprint256.replaceAll(':', ' '));
  const ca = authority.toString();
  expect((await secureRequest(`${origin}/`, { ca })).status).toBe(401);
  expect(await alice.terminals()).toMatchObject([{ id: shell.terminalId }]);
  expect(statSync(`/proc/${pid}`).isDirectory()).toBe(true);

  const stored = join(server.dataDir, 'tls', readdirSync(join(server.dataDir, 'tls'))[0]);
  expect(statSync(stored).mode & 0o777).toBe(0o600);
  writeFileSync(join(folder, 'stolen.key'), readFileSync(stored));
  writeFileSync(join(folder, 'stolen.pem'), ca);
  const verdicts = ['IP:127.0.0.2', 'IP:127.0.0.9', 'IP:::1', 'DNS:bank.example', 'DNS:other.local'].map((names) => {
    certify(folder, 'forged', 'stolen', names);
    return spawnSync('openssl', ['verify', '-CAfile', 'stolen.pem', 'forged.pem'], { cwd: folder }).status === 0;
  });
  expect(verdicts).toEqual([true, false, false, false, false]);

  await server.restartInPlace();
  expect((await secureRequest(`${origin}/healthz`, { ca })).status).toBe(200);
  expect((await server.restartInPlace('--public-origin', `https://192.0.2.1:${server.port}`)).stderr).toMatch(/not restarted.*not this machine's/);
  await server.restartInPlace('--expose', 'none');
  expect(await alice.call('devices/link')).toMatchObject({ link: expect.stringContaining(server.address) });
  await expect(fromAfar(plain)).rejects.toThrow('ECONNREFUSED');
});

test('in the clear, another machine is only shown the way, and it cannot pose as many', async ({ alice, server }) => {
  await expose(server);
  const [plain, origin] = ['http', 'https'].map((scheme) => `${scheme}://127.0.0.2:${server.port}`);
  const headers = { ...alice.headers, Host: `127.0.0.1:${server.port}` };
  expect(await fromAfar(`${plain}/t/a`, headers)).toMatchObject({ status: 307, location: `${origin}/t/a` });
  expect(await fromAfar(`${plain}/`, headers)).toMatchObject({ status: 307, location: '/trust' });

  const ca = new X509Certificate((await fromAfar(`${plain}/trust/neural-terminal.crt`)).body).toString();
  const guess = (count: number) => secureRequest(`${origin}/sign-in?token=a`, { ca, localAddress: '127.0.0.3', headers: { 'X-Forwarded-For': `192.0.2.${count}` } });
  const replies = await Promise.all(Array.from({ length: 30 }, (_, count) => guess(count)));
  expect(replies.map(({ status }) => status)).toContain(429);
});

test('a phone is walked through trusting it, and then signed in', async ({ alice, browserOf, server }) => {
  await expose(server);
  const { link } = await alice.call<SignInLink>('devices/link');
  const trustLink = `http://127.0.0.2:${server.port}/trust`;
  const userAgent = 'Mozilla/5.0 (Linux; Android 15) Chrome/140';
  const { page } = await browserOf(new Person(server, {}), { ...PHONES['390x844'], userAgent });
  await page.goto(trustLink);
  await expect(page.getByText('search for CA certificate')).toBeVisible();
  await page.getByRole('button', { name: 'Check' }).click();
  await expect(page.getByRole('alert')).toContainText('does not trust it yet');
  await audit(page, 'trust');

  const trusting = await browserOf(new Person(server, {}), { ...PHONES['390x844'], ignoreHTTPSErrors: true });
  await trusting.page.goto(trustLink);
  await expect(trusting.page.getByText('Now scan the sign-in code')).toBeVisible();
  await trusting.page.goto(link);
  await trusting.pane.prompt();
  expect(trusting.page.url()).toBe(`https://127.0.0.2:${server.port}/`);
});

test('with one flag it finds the address of the network, and not that of a container', async ({ folder }) => {
  // A network of its own, which leads nowhere.
  const isolated = (script: string) => new Program(['--map-root-user', '--net', 'sh', '-c', `ip link set lo up; ${script}; exec "$0" --expose lan`, BINARY], { HOME: folder }, folder, 'unshare');
  execFileSync('unshare', ['--map-root-user', '--net', 'ip', 'link']);
  const alone = isolated('true');
  await alone.finished();
  expect(alone.stderr).toContain('found no network');

  const connected = isolated('ip addr add 172.17.0.1/16 dev lo label docker0; ip addr add 192.168.7.5/24 dev lo');
  await connected.changes.until(() => connected.stderr, () => connected.stdout.includes('Scan it'));
  await connected.signal('SIGTERM');
  expect(scan(connected.stdout)).toMatch(/^https:\/\/192\.168\.7\.5:18790\/sign-in\?token=\w{32}$/);
});
