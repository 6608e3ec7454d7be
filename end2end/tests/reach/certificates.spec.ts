// --tls-cert, and --expose acme against Pebble.
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { onServer } from '../../soak/servers.ts';
import { accepts, freePort } from '../../support/ports.ts';
import { Program } from '../../support/program.ts';
import { until } from '../../support/wait.ts';
import { certify, expect, expectRemedy, scan, secureRequest, test } from './support.ts';

const files = (folder: string, certificate = 'own', key = certificate) => ['--tls-cert', join(folder, `${certificate}.pem`), '--tls-key', join(folder, `${key}.key`)];

test('given files serve pages and sockets, and renewed ones are picked up', async ({ folder }) => {
  const ca = certify(folder, 'ca');
  writeFileSync(join(folder, 'own.pem'), `\uFEFF${certify(folder, 'own', 'ca').toString().replaceAll('\n', '\r\n')}`);
  await onServer({ auth: 'accounts', args: files(folder) }, async (server) => {
    const origin = `https://127.0.0.1:${server.port}`;
    await expect.poll(() => server.stdout).toContain('It listens on loopback');
    expect(server.stdout, 'no code, since no phone could use it').not.toContain('█');
    expect(server.stdout).toContain(`Listening on ${origin}\nSign in: ${origin}/sign-in`);
    const form = { Origin: origin, 'Content-Type': 'application/x-www-form-urlencoded' };
    const signedIn = await secureRequest(`${origin}/sign-in`, { ca, method: 'POST', headers: form }, new URL(await server.signInLink()).searchParams.toString());
    expect(signedIn.headers['set-cookie'][0]).toMatch(/^__Host-neural_session=.*Secure/);
    const socket = new WebSocket(`wss://127.0.0.1:${server.port}/api/v1/events`, { ca, origin, headers: { Cookie: signedIn.headers['set-cookie'][0].split(';')[0] } });
    await once(socket, 'message');
    expect(await (await server.signIn()).terminals(), 'plain loopback').toEqual([]);

    const serial = async () => (await secureRequest(`${origin}/healthz`, { ca })).serial;
    writeFileSync(join(folder, 'own.pem'), certify(folder, 'next', 'ca'));
    await expect.poll(() => server.stderr).toContain('does not match');
    expect(await serial(), 'half a renewal changes nothing').toBe(signedIn.serial);
    writeFileSync(join(folder, 'own.key'), readFileSync(join(folder, 'next.key')));
    await expect.poll(serial).not.toBe(signedIn.serial);
    expect(socket.readyState).toBe(WebSocket.OPEN);
    socket.terminate();
  });
});

test('each wrong setting names its remedy', async ({ folder, server }) => {
  certify(folder, 'ca');
  certify(folder, 'own', 'ca');
  const acme = (origin: string) => ['--expose', ' ACME ', '--acme-directory', `${server.origin}/none`, '--public-origin', origin];
  for (const [args, remedy] of [
    [files(folder, 'own', 'ca'), /does not match.*give the key/],
    [files(folder, 'missing'), /cannot read --tls-cert.*PEM/],
    [['--tls-cert', join(folder, 'own.key'), '--tls-key', join(folder, 'own.key')], /no whole PEM certificate/],
    [files(folder).slice(0, 2), /give both/],
    [[...files(folder), '--public-origin', 'http://localhost'], /must start with https/],
    [[...files(folder), '--listen', `127.0.0.1:${server.port}`], /stop what has the port/],
    [[...files(folder), '--expose', 'lan'], /--expose none/],
    [['--expose', 'acme'], /--public-origin https:/],
    [acme('https://127.0.0.1'), /not an IP address/],
    // Too long a label to be asked about, so no query leaves this machine.
    [acme(`https://${'a'.repeat(64)}.invalid`), /does not resolve; add a DNS record/],
    [acme(`https://localhost:${server.port}`), /the port is taken; stop what has it/],
    [['--push-hosts', 'a b'], /HOST:PORT/],
  ] as const) {
    await expectRemedy(folder, [...args], remedy);
  }
  const doctor = new Program(['doctor', ...files(folder), '--listen', '127.0.0.1:0', '--public-origin', 'https://other.test'], { HOME: folder });
  await doctor.finished();
  expect(doctor.stdout).toMatch(/warn +origin: the certificate is not for other.test/);
});

test('an address gets only so many handshakes and connections, and others are not kept waiting', async ({ folder }) => {
  const ca = certify(folder, 'ca');
  certify(folder, 'own', 'ca');
  await onServer({ args: files(folder) }, async ({ port }) => {
    const health = (localAddress: string) => secureRequest(`https://127.0.0.1:${port}/healthz`, { ca, localAddress }).then(({ status }) => status, () => 'refused');
    const sockets = [];
    const open = async (localAddress: string, greeting?: string) => {
      const socket = connect({ port, host: '127.0.0.1', localAddress }).on('error', () => {});
      sockets.push(socket);
      if (greeting) socket.write(greeting);
      await once(socket, greeting ? 'data' : 'connect');
    };
    for (let count = 0; count < 64; count++) await open('127.0.0.2');
    for (let count = 0; count < 512; count++) await open('127.0.0.3', 'GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n');
    expect([await health('127.0.0.2'), await health('127.0.0.3'), await health('127.0.0.4')]).toEqual(['refused', 'refused', 200]);
    sockets.at(-1).destroy();
    await expect.poll(() => health('127.0.0.3')).toBe(200);
    await expect.poll(() => health('127.0.0.2'), 'silent ones are closed in the end').toBe(200);
    sockets.forEach((socket) => socket.destroy());
  });
});

test.describe('acme', () => {
  /** `tlsPort` is where it looks for the server. */
  async function startPebble(folder: string, tlsPort: number, certificateValidityPeriod: number) {
    const ca = certify(folder, 'ca');
    certify(folder, 'pebble', 'ca');
    const [port, management] = [await freePort(), await freePort()];
    const addresses = { listenAddress: `127.0.0.1:${port}`, managementListenAddress: `127.0.0.1:${management}`, httpPort: await freePort(), tlsPort };
    writeFileSync(join(folder, 'pebble.json'), JSON.stringify({ pebble: { ...addresses, certificate: 'pebble.pem', privateKey: 'pebble.key', certificateValidityPeriod } }));
    const program = new Program(['-config', 'pebble.json'], { PEBBLE_VA_NOSLEEP: '1', PEBBLE_WFE_NONCEREJECT: '0' }, folder, 'pebble');
    await until(() => `Pebble: ${program.stdout}${program.stderr}`, async () => (await accepts(port)) && accepts(management));
    const root = (await secureRequest(`https://localhost:${management}/roots/0`, { ca })).text;
    return { program, root, directory: `https://127.0.0.1:${port}/dir`, env: { SSL_CERT_FILE: join(folder, 'ca.pem') } };
  }

  test('a restart gets a certificate, which is renewed, and kept for the next server', async ({ folder }) => {
    const port = await freePort();
    const [origin, pebble] = [`https://localhost:${port}`, await startPebble(folder, port, 24)];
    await onServer({ auth: 'accounts', env: pebble.env }, async (server) => {
      const person = await server.signIn();
      const restart = await server.restartInPlace('--expose', 'acme', '--public-origin', origin, '--acme-directory', pebble.directory);
      expect(restart.stderr + restart.stdout).toContain(`Reachable at ${origin}\nAnyone on the internet`);
      expect(scan(restart.stdout)).toBe(origin);
      expect(await person.call('devices/link'), 'loopback keeps its sign-in').toMatchObject({ link: expect.stringContaining(origin) });

      const serial = async () => (await secureRequest(`${origin}/healthz`, { ca: pebble.root })).serial;
      const first = await serial();
      await expect.poll(serial, { timeout: 40_000 }).not.toBe(first);
      await pebble.program.signal('SIGKILL');
      const renewed = await serial();
      const again = server.restartInPlace();
      for (let count = 0; count < 30; count++) expect(await serial()).toBe(renewed);
      expect((await again).exit.code).toBe(0);
    }).finally(() => pebble.program.signal('SIGKILL'));
  });

  test('an authority that cannot reach the server, or is away, leaves it serving on loopback', async ({ folder }) => {
    const pebble = await startPebble(folder, await freePort(), 3600);
    await onServer({ auth: 'accounts', env: pebble.env }, async (server) => {
      const unreached = await server.restartInPlace('--expose', 'acme', '--public-origin', `https://localhost:${await freePort()}`, '--acme-directory', pebble.directory);
      expect(unreached.stderr).toMatch(/only this machine can reach it.*port 443 through any firewall/);
      await pebble.program.signal('SIGKILL');
      expect((await server.restartInPlace()).stderr).toMatch(/gave no certificate.*--acme-directory/);
      expect(await server.signInLink()).toContain(server.address);
      expect(await (await server.signIn()).terminals()).toEqual([]);
    }).finally(() => pebble.program.signal('SIGKILL'));
  });
});
