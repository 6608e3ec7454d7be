import { RefusedUpgrade } from '../../support/connection.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { expectError } from './refusals.ts';
import { openShell, PLAIN_BASH, run } from './shell.ts';

test.use({
  serverOptions: { args: [...PLAIN_BASH.args!, '--max-personal-terminals', '2', '--max-terminals', '3'] },
});

const PERSONAL = { scope: 'personal' };

test('the count of terminals is limited for each user and in all', async ({ server, alice }) => {
  const bob = server.person('bob');
  const first = await alice.createTerminal();
  await alice.createTerminal();
  expectError(await alice.callRaw('terminals/create', PERSONAL), 429);
  await bob.createTerminal();
  expectError(await bob.callRaw('terminals/create', PERSONAL), 429);

  await alice.endTerminal(first.id);
  await bob.createTerminal();
  expect(await bob.terminals()).toHaveLength(2);
});

test('requests that race cannot pass the limit', async ({ alice }) => {
  const replies = await Promise.all([1, 2, 3, 4, 5, 6].map(() => alice.callRaw('terminals/create', PERSONAL)));
  expect(replies.map((reply) => reply.status).sort()).toEqual([200, 200, 429, 429, 429, 429]);
});

test('a shell that has exited does not count', async ({ alice }) => {
  await alice.createTerminal();
  const shell = await openShell(alice);
  shell.type('exit\r');
  await shell.waitForMessage('exit');
  await alice.createTerminal();
  expect(await alice.terminals()).toHaveLength(3);
});

for (const [asked, given] of [
  [{ cols: 0, rows: 1 }, { cols: 2, rows: 2 }],
  [{ cols: 501, rows: 201 }, { cols: 500, rows: 200 }],
  [{ cols: 100_000, rows: -5 }, { cols: 500, rows: 2 }],
]) {
  test(`a grid of ${asked.cols}×${asked.rows} is clamped`, async ({ alice }) => {
    const { id, ...created } = await alice.createTerminal(asked);
    expect(created).toMatchObject(given);
    const viewer = await Viewer.connect(alice, id, asked);
    expect(await viewer.waitForMessage('ready')).toMatchObject(given);

    viewer.send({ type: 'resize', cols: 80, rows: 24 });
    await viewer.waitForMessage('layout', ({ cols }) => cols === 80);
    viewer.send({ type: 'resize', ...asked });
    expect(await viewer.waitForMessage('layout', ({ cols }) => cols !== 80)).toMatchObject(given);
  });
}

test('a title holds 80 characters, however many bytes they take', async ({ alice }) => {
  const title = '🚀'.repeat(80);
  const { id } = await alice.createTerminal({ title });
  expectError(await alice.callRaw('terminals/create', { ...PERSONAL, title: 'a'.repeat(81) }), 400);
  expectError(await alice.callRaw('terminals/rename', { terminal_id: id, title: 'a'.repeat(81) }), 400);
  expect(await alice.terminals()).toMatchObject([{ title }]);
});

test('a request body over 1 MiB is 413', async ({ alice }) => {
  const bodyOf = (bytes: number) => '{"scope":"personal"}'.padStart(bytes);
  expect((await alice.callRaw('terminals/create', bodyOf(2 ** 20))).status).toBe(200);
  expectError(await alice.callRaw('terminals/create', bodyOf(2 ** 20 + 1)), 413);
});

test('a terminal takes 64 viewers, and another once one leaves', async ({ alice }) => {
  const shell = await openShell(alice);
  const others = await Promise.all(Array.from({ length: 63 }, () => Viewer.connect(alice, shell.terminalId)));

  // The refusal may come at the upgrade or as the answer to the hello.
  const isRefused = async () => {
    try {
      const viewer = await Viewer.upgrade(alice, shell.terminalId);
      viewer.hello();
      await until('an answer to the hello', () => viewer.messages.length);
      await viewer.close();
      return viewer.messages[0].type === 'error';
    } catch (error) {
      if (!(error instanceof RefusedUpgrade)) throw error;
      expectError(error.reply, 429);
      return true;
    }
  };
  expect(await isRefused()).toBe(true);
  expect(await run(shell, 'echo unharmed')).toBe('unharmed');

  await others[0].close();
  await expect.poll(isRefused).toBe(false);
});
