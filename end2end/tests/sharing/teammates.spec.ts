// Sharing a private terminal, as the server enforces it.
import { Agent, snapshots } from '../../support/agent.ts';
import type { Person } from '../../support/api.ts';
import type { Viewer } from '../../support/socket.ts';
import { expect, test } from '../../support/team.ts';
import { pidOf, resumed } from '../hosts/fixtures.ts';
import { openShell, run } from '../server/shell.ts';

const SECRET = 'secret-42';
const PRINT_AND_SCROLL_AWAY = 'echo secret-$((6*7)); seq 60';

const share = (owner: Person, shell: Viewer, terms: object = {}) => owner.call('terminals/share', { terminal_id: shell.terminalId, ...terms });

test('the running terminal becomes a channel\'s, and private again', async ({ admin, enrol }) => {
  const [ada, bob] = [await enrol('Ada'), await enrol('Bob')];
  const channel = await ada.restrictedChannel('Ops', [bob]);
  const shell = await openShell(ada);
  const [id, pid] = [shell.terminalId, await pidOf(shell)];
  expect(await share(ada, shell, { channel_id: channel.id, may_type: true })).toMatchObject({ id, scope: 'team', channel_id: channel.id });
  expect(await admin.terminal(id)).toBeUndefined();
  const joined = await bob.join({ id });
  expect(await pidOf(joined)).toBe(pid);
  for (const name of ['share', 'unshare', 'end']) expect((await bob.callRaw(`terminals/${name}`, { terminal_id: id })).status, name).toBe(403);

  const ticket = await bob.ticket(id);
  await ada.call('terminals/unshare', { terminal_id: id });
  expect(await joined.closed()).toBe(4403);
  await expect(bob.join({ id }, { ticket })).rejects.toThrow();
  expect(await bob.terminal(id)).toBeUndefined();
  expect(await pidOf(shell)).toBe(pid);
});

test('a watcher, administrator or not, cannot type, size, clear or upload, nor can their agent', async ({ admin, enrol, server }) => {
  const ada = await enrol('Ada');
  const shell = await openShell(ada);
  const id = shell.terminalId;
  await share(ada, shell);
  expect(await admin.terminal(id)).toMatchObject({ view_only: true, can_manage: false });
  const watcher = await admin.join({ id }, { cols: 30, rows: 10 });
  watcher.type('touch typed\r');
  watcher.send({ type: 'resize', cols: 20, rows: 5 });
  watcher.send({ type: 'clear' });
  await watcher.waitForMessage('error', ({ code }) => code === 'not_allowed');
  await watcher.ping();
  expect((await (await Agent.of(admin)).callRaw('send_terminal_input', { terminal_id: id, text: 'touch sent\r' })).status).toBe(403);
  const headers = { ...admin.headers, Origin: server.origin };
  expect((await server.request(`/api/v1/upload?name=a&terminal_id=${id}`, { method: 'POST', headers, body: 'a' })).status).toBe(403);
  expect(await run(shell, 'ls; stty size')).toBe('24 80');
  expect(shell.text()).toContain('; true;');
  await watcher.waitForText('24 80');

  await share(ada, shell, { may_type: true });
  expect(await watcher.closed()).toBe(1012);
  const typist = await admin.join({ id });
  expect(await run(typist, 'echo $((6*7))')).toBe('42');
  await share(ada, shell, { may_type: false });
  expect(await typist.closed()).toBe(1012);
});

test('earlier scrollback is hidden from others and their agents, through a crash, until it is included', async ({ admin, enrol, server }) => {
  const ada = await enrol('Ada');
  let shell = await openShell(ada);
  const id = shell.terminalId;
  await run(shell, PRINT_AND_SCROLL_AWAY);
  await share(ada, shell, { may_type: true });
  await run(shell, 'echo later-$((6*7)); seq 60');
  const agent = await Agent.of(admin);

  const allThatOthersGet = async () => {
    const viewers = [await admin.join({ id }), await admin.join({ id }, { after: 0 }), await admin.join({ id }, { after: 1 })];
    await run(viewers[0], 'true');
    const replies = [await agent.read(id, 0), await agent.read(id), await agent.call('read_screen', { terminal_id: id, scrollback_lines: 500 }), await agent.wait(id, 0, { pattern: 'secret|later' }), await snapshots(admin)];
    const text = await admin.callRaw('terminals/text', { terminal_id: id });
    await Promise.all(viewers.map((viewer) => viewer.close()));
    return [...viewers.map((viewer) => viewer.bytes().toString()), JSON.stringify(replies), text.text].join('\n');
  };
  const hidden = await allThatOthersGet();
  expect(hidden).toContain('later-42');
  expect(hidden).not.toContain(SECRET);

  await server.restart('SIGKILL');
  shell = await resumed(ada, shell);
  expect(await allThatOthersGet()).not.toContain(SECRET);
  expect((await ada.join({ id })).text()).toContain(SECRET);
  expect(JSON.stringify(await (await Agent.of(ada)).read(id, 0))).toContain(SECRET);

  await share(ada, shell, { may_type: true, includes_scrollback: true });
  expect((await admin.join({ id })).text()).toContain(SECRET);
});

test('a taller window does not bring hidden lines back, and nor does sharing again', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const shell = await openShell(ada);
  const id = shell.terminalId;
  await run(shell, PRINT_AND_SCROLL_AWAY);
  await share(ada, shell);
  shell.send({ type: 'resize', cols: 100, rows: 120 });
  expect(await run(shell, 'stty size')).toBe('120 100');
  expect((await admin.join({ id })).text()).not.toContain(SECRET);

  await ada.call('terminals/unshare', { terminal_id: id });
  await run(shell, 'echo between-$((6*7)); seq 200');
  await share(ada, shell);
  expect((await admin.join({ id })).text()).not.toContain('between-42');
});

test('a move to another channel has viewers connect again, and typing can be taken back in an archived one', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const { id: channel_id } = await ada.restrictedChannel('Ops', [admin]);
  const shell = await openShell(ada);
  await share(ada, shell, { may_type: true });
  const joined = await admin.join({ id: shell.terminalId });
  await share(ada, shell, { channel_id, may_type: true });
  expect(await joined.closed()).toBe(1012);
  await ada.call('channels/archive', { channel_id });
  await share(ada, shell, { channel_id });
  expect(await admin.terminal(shell.terminalId)).toMatchObject({ view_only: true });
});

test.describe('with the profile', () => {
  test.use({ plainShell: false });

  test('others learn which program runs, and not its line', async ({ admin, enrol }) => {
    const ada = await enrol('Ada');
    const shell = await openShell(ada);
    shell.type('tail -f /dev/null -n 4242\r');
    await expect.poll(async () => JSON.stringify(await ada.terminal(shell.terminalId))).toContain('-n 4242');
    await share(ada, shell);
    expect(await admin.terminal(shell.terminalId)).toMatchObject({ command: 'tail' });
  });
});

test('what lay under a full-screen program stays hidden, and a late change of terms shares nothing again', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const shell = await openShell(ada);
  await run(shell, 'echo secret-$((6*7))');
  shell.type('less /etc/passwd\r');
  await shell.waitForText('root:x');
  await share(ada, shell);
  const watcher = await admin.join({ id: shell.terminalId });
  shell.type('q');
  await run(shell, 'echo after-$((6*7))');
  await watcher.waitForText('after-42');
  expect(watcher.bytes().toString()).not.toContain(SECRET);

  await ada.call('terminals/unshare', { terminal_id: shell.terminalId });
  await expect(share(ada, shell, { may_type: true, only_if_shared: true })).rejects.toThrow('stays private');
});

test('a channel\'s agent gets what its members get, even with the owner\'s token', async ({ admin }) => {
  const shell = await openShell(admin);
  const channel = await admin.channel();
  await run(shell, PRINT_AND_SCROLL_AWAY);
  await share(admin, shell, { channel_id: channel.id });
  const agent = await Agent.of(admin, { channel_id: channel.id });
  expect(JSON.stringify([await agent.read(shell.terminalId, 0), await snapshots(admin, channel.id)])).not.toContain(SECRET);
  expect((await agent.callRaw('send_terminal_input', { terminal_id: shell.terminalId, text: 'ls' })).status).toBe(403);
});

test('it turns private when its owner leaves the channel, and stays so', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const channel = await admin.restrictedChannel('Ops', [ada]);
  const shell = await openShell(ada);
  await share(ada, shell, { channel_id: channel.id, may_type: true });
  const joined = await admin.join({ id: shell.terminalId });
  await ada.call('channels/leave', { channel_id: channel.id });
  expect(await joined.closed()).toBe(4403);
  await expect.poll(() => ada.terminal(shell.terminalId)).toMatchObject({ scope: 'personal' });
  await admin.call('channels/add_member', { channel_id: channel.id, user_id: ada.id });
  expect(await admin.terminal(shell.terminalId)).toBeUndefined();
  expect(await run(shell, 'echo $((6*7))')).toBe('42');
});
