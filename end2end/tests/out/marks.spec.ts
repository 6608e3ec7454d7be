// Commands' marks: that the host and a page agree on them, and what the host gives of each.
import { Marks } from '../../../public/marks.mjs';
import { pause, resume } from '../../support/agent.ts';
import { Emulator } from '../../support/emulator.ts';
import type { MarkedCommand } from '../../support/wire.ts';
import { enter, expect, test } from './fixtures.ts';

function marking() {
  const emulator = new Emulator();
  const marks = new Marks(emulator.terminal);
  const text = (row: number) => emulator.terminal.buffer.active.getLine(row)!.translateToString(true);
  return { emulator, marks, listed: () => marks.all().filter(({ row }) => row >= 0).map(({ number, line, folder, exit_code, is_running, row }) => ({ number, line, folder, exit_code, is_running, on: text(row) })) };
}

test('a viewer who joins late, after a resize, has the marks of one who saw it all', async ({ admin, shell }) => {
  const id = shell.terminalId;
  const stayed = marking();
  const viewer = await admin.join({ id }, { emulator: stayed.emulator });
  for (const line of ['echo gone', 'clear', 'mkdir "a;b %"; cd "a;b %"', `echo ${'é+long '.repeat(20)}`, 'seq 100; sleep 0.3; false', 'less /etc/passwd -FX | cat']) await enter(admin, shell, line);
  shell.send({ type: 'resize', cols: 50, rows: 20 });
  await enter(admin, shell, 'true');
  shell.type('echo $((6*7))x; cat\r');
  await viewer.waitForText(/^42x$/m);

  const late = marking();
  await admin.join({ id }, { emulator: late.emulator });
  expect(late.listed()).toEqual(stayed.listed());
  expect(late.listed().map(({ number }) => number)).toEqual([3, 4, 5, 6, 7, 8]);
  expect(late.listed()[2]).toMatchObject({ line: 'seq 100; sleep 0.3; false', exit_code: 1, folder: expect.stringMatching(/\/a;b %$/), on: expect.stringContaining('❯') });
  expect(late.marks.all()[2].duration_ms).toBeGreaterThanOrEqual(290);

  shell.type('\x03');
  for (const one of [late, stayed]) await expect.poll(() => one.listed().at(-1)).toMatchObject({ number: 8, exit_code: 130, is_running: false });
});

test('marks come back after a flood that a viewer skipped', async ({ admin, shell }) => {
  const { emulator, marks, listed } = marking();
  const viewer = await admin.join({ id: shell.terminalId }, { emulator });
  viewer.pauseAcks();
  await enter(admin, shell, 'yes $(printf %070d 0) | head -40000');
  await enter(admin, shell, 'seq 500; (exit 3)');
  viewer.resumeAcks();
  await expect.poll(listed).toMatchObject([{ number: 2, exit_code: 3 }]);
  emulator.terminal.scrollToTop();
  expect(JSON.parse(marks.inView(1)).current, 'whose output lies above the first mark').toMatchObject({ number: 1 });
  expect(viewer.frames.filter(({ kind }) => kind === 'snapshot_end').length).toBeGreaterThan(1);
  expect(await admin.call('terminals/command', { terminal_id: shell.terminalId, number: 1 })).toMatchObject({ is_cut: true, exit_code: 0 });
});

for (const program of ['zsh', 'bash', 'fish']) {
  test.describe(program, () => {
    test.use({ serverOptions: { auth: 'accounts', args: ['--shell', program] } });

    test('a command\'s output is its own and no more, and its line is whole or absent', async ({ admin }) => {
      const { id } = await admin.createTerminal();
      const shell = await admin.join({ id });
      await expect.poll(async () => (await admin.terminal(id))?.cwd).toBeTruthy();
      const wide = 'w'.repeat(300);
      const lines = [`printf '\\n  one\\n1%%\\r100%%\\n\\e[31m${wide}\\e[m\\nno end'; sh -c 'exit 7'`, 'true', `true ${'x'.repeat(1100)}`];
      for (const line of lines) await enter(admin, shell, line);
      const marked = (number: number) => admin.call<MarkedCommand>('terminals/command', { terminal_id: id, number });
      expect(await marked(1)).toMatchObject({ command: lines[0], output: `\n  one\n100%\n${wide}\nno end`, exit_code: 7, is_cut: false });
      expect(await marked(2)).toMatchObject({ command: 'true', output: '', exit_code: 0 });
      expect(await marked(3)).toMatchObject({ command: null });
    });
  });
}

test('a command from before sharing, or before Clear, is not given, and one during a pause says so', async ({ admin, enrol, shell }) => {
  const terminal_id = shell.terminalId;
  const ada = await enrol('Ada');
  await enter(admin, shell, 'echo secret');
  await admin.call('terminals/share', { terminal_id });
  await pause(admin, terminal_id);
  await enter(admin, shell, 'echo paused');
  await resume(admin, terminal_id);
  await enter(admin, shell, 'echo shared');
  const ask = (person: typeof ada, number: number) => person.callRaw('terminals/command', { terminal_id, number });
  expect(await Promise.all([1, 2, 3].map((number) => ask(ada, number)))).toMatchObject([
    { status: 404 },
    { body: { output: 'paused', is_withheld: true } },
    { body: { output: 'shared', is_withheld: false } },
  ]);
  expect((await ask(admin, 1)).body).toMatchObject({ output: 'secret' });
  shell.send({ type: 'clear' });
  await shell.ping();
  expect((await ask(admin, 1)).status).toBe(404);
});
