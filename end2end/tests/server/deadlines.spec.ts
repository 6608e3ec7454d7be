// This waits for the server's real clock, so one test covers all that shares the deadline.
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { openShell, PLAIN_BASH, run } from './shell.ts';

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
