// These wait for the server's real clocks, so each test covers all that shares a deadline.
import { refusal } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

test('a handshake left unfinished is closed with 4408', async ({ alice }) => {
  const shell = await openShell(alice);
  const withoutHello = await Viewer.upgrade(alice, shell.terminalId);
  const withoutAck = await Viewer.upgrade(alice, shell.terminalId);
  withoutAck.pauseAcks();
  withoutAck.hello();

  expect(await withoutHello.closed()).toBe(4408);
  expect(await withoutAck.closed()).toBe(4408);
  expect(withoutHello.frames).toEqual([]);
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');
});

test('a dead connection is dropped and an old ticket expires, while an idle viewer stays', async ({ alice, link }) => {
  test.slow();
  const { id } = await alice.createTerminal();
  const ticket = await alice.ticket(id);
  const doomed = await watch(alice, id, { via: link });
  const idle = await watch(alice, id);
  await doomed.ping();

  link.silence();

  // Leadership passes only when the server gives up on the first connection, which takes a ticket's lifetime.
  await idle.changes.until('leadership', () => idle.messagesOf('leader').some(({ leader }) => leader), 60_000);
  expectError(await refusal(Viewer.upgrade(alice, id, { ticket })), 403);
  expect(await run(idle, 'echo still here')).toBe('still here');
});
