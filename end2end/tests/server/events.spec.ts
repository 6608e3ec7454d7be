import { Connection } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import type { TerminalInfo } from '../../support/wire.ts';
import { openShell, PLAIN_BASH } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

function latestList(events: Connection): TerminalInfo[] | undefined {
  return events.messagesOf('terminals').at(-1)?.terminals as TerminalInfo[] | undefined;
}

test('the list and the boot id come at once', async ({ alice }) => {
  const { id } = await alice.createTerminal();
  const { boot_id } = await alice.call('terminals/list');
  const events = await Connection.events(alice);
  expect(await events.waitForMessage('terminals')).toMatchObject({ boot_id, terminals: [{ id }] });
});

test('each page hears of every change to a terminal', async ({ alice }) => {
  const pages = [await Connection.events(alice), await Connection.events(alice)];
  const expectList = (list: object[]) => expect.poll(() => pages.map(latestList)).toMatchObject([list, list]);
  await expectList([]);

  const shell = await openShell(alice);
  await expectList([{ id: shell.terminalId, status: 'running' }]);
  await alice.call('terminals/rename', { terminal_id: shell.terminalId, title: 'Logs' });
  await expectList([{ title: 'Logs' }]);
  shell.type("printf '\\a'\r");
  await expectList([{ bells: 1 }]);
  shell.type('exit 5\r');
  await expectList([{ status: 'exited', exit_code: 5 }]);
  await alice.endTerminal(shell.terminalId);
  await expectList([]);
});

test("nothing is heard of another user's terminals", async ({ server, alice }) => {
  const admin = server.person('bob', { admin: true });
  const events = await Connection.events(admin);
  const hidden = await alice.createTerminal();
  const own = await admin.createTerminal();
  await expect.poll(() => latestList(events)).toMatchObject([{ id: own.id }]);
  expect(JSON.stringify(events.messages)).not.toContain(hidden.id);
});

test('ping is answered, even after nonsense', async ({ alice }) => {
  const events = await Connection.events(alice);
  for (const frame of ['not json', '{"type":"from_the_future"}', Buffer.of(0xff)]) events.socket.send(frame);
  await events.ping();
  expect(events.messagesOf('pong')).toHaveLength(1);
});
