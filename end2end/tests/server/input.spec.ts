import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '../../support/fixtures.ts';
import type { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from './puppet.ts';
import { digest, numberedLines, printed } from './samples.ts';
import { openShell, PLAIN_BASH, processExists, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const MIB = 2 ** 20;
const [PASTE_START, PASTE_END] = ['\x1b[200~', '\x1b[201~'];
const CTRL_C = '\x03';

/** Starts a program that never reads, and gives its process id. */
async function startDeafProgram(shell: Viewer, sttyFlags: string): Promise<string> {
  shell.type(`sh -c 'stty ${sttyFlags}; echo deaf $$; exec sleep 120'\r`);
  return (await shell.waitForText(/deaf (\d+)\n?$/))[1];
}

test('every byte value reaches the program unchanged', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, value) => value));
  (await watch(alice, puppet.terminalId)).type(bytes);
  await expect.poll(() => puppet.input().toString('hex')).toBe(bytes.toString('hex'));
});

test('keys that look like query replies reach the program', async ({ alice }) => {
  const shiftF3 = '\x1b[1;2R';
  const puppet = await Puppet.start(alice);
  const viewer = await watch(alice, puppet.terminalId);
  viewer.type(shiftF3);
  expect(await puppet.takeInput(viewer)).toBe(shiftF3);
});

test('input from two viewers arrives in the order it reached the server', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const viewers = [await watch(alice, puppet.terminalId), await watch(alice, puppet.terminalId)];
  for (const [index, letter] of [...'in turn'].entries()) {
    viewers[index % 2].type(letter);
    await viewers[index % 2].ping();
  }
  expect(await puppet.takeInput(viewers[0])).toBe('in turn');
});

test('a paste of megabytes arrives whole', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  const viewer = await watch(alice, puppet.terminalId);
  const paste = PASTE_START + printed(numberedLines(1, 250_000).map((line) => `${line} é漢😀`)) + PASTE_END;
  viewer.type(paste);
  expect(digest(await puppet.takeInput(viewer))).toBe(digest(paste));
  expect(viewer.messagesOf('error')).toEqual([]);
});

test('a big paste into a program that echoes it does not deadlock', async ({ alice }) => {
  const shell = await openShell(alice);
  const paste = printed(numberedLines(1, 150_000));
  shell.type(`stty raw -echo; echo now" reading"; head -c ${paste.length} | tee pasted; stty sane; sha256sum pasted\r`);
  await shell.waitForText('now reading');
  shell.type(paste);
  expect((await shell.waitForText(/([0-9a-f]{64}) +pasted/))[1]).toBe(digest(paste));
});

for (const mode of ['icanon', '-icanon']) {
  test(`Ctrl+C abandons a paste into a program that never reads (${mode})`, async ({ server, alice }) => {
    const shell = await openShell(alice);
    const pid = await startDeafProgram(shell, `${mode} -echo`);
    shell.type('touch pasted\r'.repeat(MIB / 8));
    await shell.ping();

    shell.type(CTRL_C);

    await until('the program to be interrupted', () => !processExists(pid));
    expect(await run(shell, 'echo usable')).toBe('usable');
    expect(existsSync(join(server.workspace, 'pasted'))).toBe(false);
  });
}

test('input past 8 MiB is refused, and the terminal recovers', async ({ server, alice }) => {
  const shell = await openShell(alice);
  const pid = await startDeafProgram(shell, '-icanon -echo');
  shell.type('touch pasted\r'.padEnd(1024).repeat(9 * 1024));
  expect(await shell.waitForMessage('error')).toMatchObject({ code: expect.any(String), message: expect.any(String) });
  await shell.ping();

  shell.type(CTRL_C);

  await until('the program to be interrupted', () => !processExists(pid));
  expect(await run(shell, 'echo usable')).toBe('usable');
  expect(existsSync(join(server.workspace, 'pasted'))).toBe(false);
});

test('Ctrl+C closes a bracketed paste that was left open', async ({ alice }) => {
  const puppet = await Puppet.start(alice);
  await puppet.printAndSync('\x1b[?2004h');
  const viewer = await watch(alice, puppet.terminalId);
  viewer.type(`${PASTE_START}half a paste`);
  await until('the start of the paste', () => puppet.input().includes('half a paste'));
  viewer.type(CTRL_C);
  expect(await puppet.takeInput(viewer)).toBe(`${PASTE_START}half a paste${PASTE_END}${CTRL_C}`);
});

test('output flows while input is stuck', async ({ server, alice }) => {
  const shell = await openShell(alice);
  const pipe = join(server.workspace, 'pipe');
  shell.type('mkfifo pipe; stty -icanon -echo; echo not" reading"; cat pipe; seq 100000; sleep 120\r');
  await shell.waitForText('not reading');
  shell.type('x'.repeat(MIB));
  await shell.ping();
  await writeFile(pipe, 'go');
  await expect.poll(() => shell.text().slice(-12)).toBe('99999\n100000');
});

test('erasing a multi-byte character in a cooked line removes all of it', async ({ alice }) => {
  const shell = await openShell(alice);
  shell.type('echo now" reading"; head -n 1 | od -An -tx1\r');
  await shell.waitForText('now reading');
  shell.type('a漢\x7fb\r');
  expect((await shell.waitForText(/^ (61.* 0a)$/m))[1]).toBe('61 62 0a');
});
