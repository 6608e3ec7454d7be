// The terminals that a message to an agent would carry.
import { expect, pause, snapshots, test } from '../../support/agent.ts';
import type { Person } from '../../support/api.ts';
import { run } from '../server/shell.ts';

test.use({ plainShell: true });

async function titles(person: Person, channelId?: string): Promise<string> {
  return (await snapshots(person, channelId)).map(({ title }) => title).join(' ');
}

test('the three last created, focused or typed in, and nothing else reorders them', async ({ agent, admin }) => {
  const create = (title: string) => admin.createTerminal({ title });
  const [a, b, c, d] = [await create('a'), await create('b'), await create('c'), await create('d')];
  expect(await titles(admin)).toBe('d c b');
  await admin.call('terminals/focus', { terminal_id: a.id });
  expect(await titles(admin)).toBe('a d c');
  await run(await admin.join(b), 'true');
  expect(await titles(admin)).toBe('b a d');

  const reconnected = await admin.join(c, { cols: 100 });
  await agent.wait(c.id, await agent.send(c.id, 'echo logged-$((6*7))', 'Enter'), { pattern: 'logged-42' });
  await Promise.all([agent.read(d.id), agent.screen(d.id)]);
  // The report that a browser sends when its window gains the focus.
  reconnected.type('\x1b[I');
  await reconnected.ping();
  expect(await titles(admin)).toBe('b a d');
  await admin.endTerminal(a.id);
  expect(await titles(admin)).toBe('b d c');
});

test('each has metadata and the last 4 KiB of text, or none while paused', async ({ admin, shell, id }) => {
  await run(shell, 'seq -f "é %g" 3000');
  const [snapshot] = await snapshots(admin);
  expect(snapshot).toMatchObject({ terminal_id: id, title: 'Terminal 1', scope: 'personal', status: 'running', output: expect.stringContaining('é 2999\né 3000\n') });
  expect(Buffer.byteLength(snapshot.output)).toBeGreaterThan(4000);
  expect(Buffer.byteLength(snapshot.output)).toBeLessThanOrEqual(4096);
  await pause(admin, id);
  expect(await snapshots(admin)).toMatchObject([{ terminal_id: id, agent_mode: 'status_only', output: '' }]);
});

test('a channel gets only its own terminals, and each person their own order', async ({ admin, enrol }) => {
  const bob = await enrol('Bob');
  const [ours, everyone] = [await admin.restrictedChannel('Ours', [bob]), await admin.channel()];
  const first = await bob.teamTerminal(ours, 'ours');
  await bob.teamTerminal(everyone, 'open');
  await bob.createTerminal({ title: 'own' });
  expect(await titles(admin)).toBe('');
  await run(await admin.join(first), 'true');
  expect(await titles(admin)).toBe('ours');
  expect([await titles(bob), await titles(bob, ours.id), await titles(bob, everyone.id)]).toEqual(['own open ours', 'ours', 'open']);
  await admin.call('channels/remove_member', { channel_id: ours.id, user_id: bob.id });
  expect(await titles(bob)).toBe('own open');
  expect((await bob.callRaw('chats/context', { channel_id: ours.id })).status).toBe(404);
});

test.describe('in a browser', () => {
  test.use({ plainShell: false });

  test('choosing a tab reorders them, and a reload or a launch does not', async ({ agent, admin, desktop }) => {
    await desktop.add('New', 'Terminal 2');
    await desktop.tab(/Terminal 1/).click();
    await expect.poll(() => titles(admin)).toBe('Terminal 1 Terminal 2');
    await admin.call('terminals/focus', { terminal_id: (await admin.terminals())[1].id });
    await desktop.page.reload();
    await desktop.pane.prompt();
    await agent.open('one', { title: 'Launched' });
    await desktop.paneNamed('Launched').prompt();
    expect(await titles(admin)).toBe('Terminal 2 Terminal 1');
  });
});
