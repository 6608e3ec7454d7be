// How a machine joins, and what is refused.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { WebSocket } from 'ws';
import type { Person } from '../../support/api.ts';
import { readReply } from '../../support/http.ts';
import type { Program } from '../../support/program.ts';
import type { Server } from '../../support/server.ts';
import type { MachineInvitation } from '../../support/wire.ts';
import { openShell, run } from '../server/shell.ts';
import { expect, test } from './fixtures.ts';

const invite = (person: Person, more = {}) => person.call<MachineInvitation>('machines/invite', { name: 'box', ...more });

const says = (program: Program, text: string) =>
  program.changes.until(() => `"${text}" in: ${program.stderr}`, () => (program.stdout + program.stderr).includes(text));

async function expectFailure(program: Program, why: RegExp): Promise<void> {
  expect({ ...(await program.finished()), stderr: program.stderr }).toMatchObject({ code: 1, stderr: expect.stringMatching(why) });
}

function dial(server: Server, token: string, version = '1'): WebSocket {
  const headers = { Authorization: `Bearer ${randomBytes(32).toString('hex')}`, 'X-Neural-Labs-Host-Token': token, 'X-Neural-Labs-Link': version };
  return new WebSocket(`ws://127.0.0.1:${server.port}/api/v1/host`, { headers }).on('error', () => {});
}

test('the command warns, keeps a private credential, and its token works once', async ({ server, admin, machineOf }) => {
  const { token, command, machine_id } = await invite(admin, { request_id: 'one' });
  expect(command).toBe(`NEURAL_LABS_HOST_TOKEN=${token} neural-terminal host --server ${server.origin}`);
  expect(await invite(admin, { request_id: 'one' })).toMatchObject({ token });
  const first = machineOf(admin);
  await says(first.start(` ${token}\r\n`), 'Connected');
  expect(first.program.stdout).toContain(`Whoever controls ${server.origin} gets a shell on this machine`);
  await expect.poll(() => admin.call('machines/list')).toEqual({ machines: [{ id: machine_id, name: 'box', online: true }] });
  const servers = join(first.root, '.local/state/neural-terminal/servers');
  const file = join(servers, readdirSync(servers)[0], 'credential');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const stored = readdirSync(server.dataDir).filter((name) => name.includes('.db')).map((name) => readFileSync(join(server.dataDir, name), 'latin1'));
  for (const secret of [token, readFileSync(file, 'utf8').trim()]) expect([...stored, server.stderr].join().includes(secret)).toBe(false);

  await expectFailure(machineOf(admin).start(token), /used already/);
  await expectFailure(machineOf(admin).start(), /has not joined.*Settings > Machines/);

  const running = first.program;
  await expectFailure(first.start(), /another host/);
  await running.signal('SIGTERM');
  await says(first.start(token), 'Connected');

  const twin = machineOf(admin);
  cpSync(join(first.root, '.local'), join(twin.root, '.local'), { recursive: true });
  await expect.poll(() => admin.call('machines/list')).toMatchObject({ machines: [{ online: true }] });
  await says(twin.start(), 'Another host is connected');
  expect(first.program.stderr).toBe('');
});

test('an expired token is refused', async ({ server, admin, machineOf }) => {
  const { token } = await invite(admin);
  execFileSync('sqlite3', [join(server.dataDir, 'neural-terminal.db'), 'UPDATE machine_invitations SET expires_at = expires_at - 3601']);
  await expectFailure(machineOf(admin).start(token), /has expired/);
});

test('a host that starts before its server answers keeps trying', async ({ admin, machineOf, uplink }) => {
  const { token } = await invite(admin);
  uplink.refuse();
  const host = machineOf(admin, { via: uplink }).start(token);
  await says(host, 'keeps trying');
  uplink.restore();
  await says(host, 'Connected');
});

test('a version that is too new is refused, and spends no token', async ({ server, admin, machineOf }) => {
  const { token } = await invite(admin);
  const [, response] = await once(dial(server, token, '99'), 'unexpected-response');
  expect(await readReply(response)).toMatchObject({ status: 400, body: { message: expect.stringContaining('Upgrade the server') } });
  await says(machineOf(admin).start(token), 'Connected');
});

for (const [name, message, why] of [
  ['rubbish', Buffer.alloc(4000, 0xfe), /not valid/],
  ['text', 'hello', /not valid/],
  ['too much', Buffer.alloc(2_000_000), /too large/],
] as const) {
  test(`a host that sends ${name} is told so, and harms nobody`, async ({ server, admin, box }) => {
    const shells = [await openShell(admin), await admin.join(await admin.createTerminal({ machine_id: box.id }))];
    const socket = dial(server, (await invite(admin)).token);
    await once(socket, 'open');
    socket.send(message);
    const [code, reason] = await once(socket, 'close');
    expect([code, String(reason)]).toEqual([1008, expect.stringMatching(why)]);
    for (const shell of shells) expect(await run(shell, 'echo unharmed')).toBe('unharmed');
    expect(await admin.call('machines/list')).toMatchObject({ machines: [{ name: 'box', online: true }, { name: 'box 2', online: false }] });
  });
}

test('off loopback it insists on HTTPS, before it dials', async ({ admin, machineOf }) => {
  await expectFailure(machineOf(admin, { via: { origin: 'http://server.invalid' } }).start('token'), /must use https/);
});

test('over HTTPS it trusts SSL_CERT_FILE, and no stranger', async ({ server, admin, machineOf }) => {
  const openssl = (line: string) => execFileSync('openssl', line.split(' '), { cwd: server.root, stdio: 'ignore' });
  const key = '-x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256';
  openssl(`req ${key} -subj /CN=Authority -keyout ca.key -out ca.pem`);
  openssl(`req ${key} -subj /CN=server -CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE -keyout key.pem -out cert.pem`);
  const read = (name: string) => readFileSync(join(server.root, name));
  const proxy = createServer({ key: read('key.pem'), cert: read('cert.pem') }, (client) => {
    const upstream = connect(server.port, '127.0.0.1');
    for (const socket of [client, upstream]) socket.on('error', () => {}).unref();
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  const via = { origin: `https://127.0.0.1:${(proxy.address() as AddressInfo).port}/` };
  const { token, machine_id } = await invite(admin);

  await says(machineOf(admin, { via }).start(token), 'SSL_CERT_FILE can name');
  await expectFailure(machineOf(admin, { via, env: { SSL_CERT_FILE: '/missing' } }).start(token), /SSL_CERT_FILE, \/missing/);
  const machine = machineOf(admin, { via, env: { SSL_CERT_FILE: join(server.root, 'ca.pem') } });
  machine.id = machine_id;
  machine.start(token);
  await machine.becomes('online');
  expect(await run(await admin.join(await admin.createTerminal({ machine_id })), 'pwd')).toBe(machine.workspace);
  proxy.close();
});
