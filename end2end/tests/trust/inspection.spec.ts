// The server functions that look into a terminal for a person: inspect, text and count_matches.
import { pause } from '../../support/agent.ts';
import { Person } from '../../support/api.ts';
import { expectError } from '../server/refusals.ts';
import { run } from '../server/shell.ts';
import { expect, inspect, test, VIM } from './terminal.ts';

const FUNCTIONS = ['terminals/inspect', 'terminals/text', 'terminals/count_matches'];

const textOf = async (person: Person, terminal_id: string) => (await person.call<{ text: string }>('terminals/text', { terminal_id })).text;
const count = async (person: Person, terminal_id: string, query: string) =>
  (await person.call<{ count: number }>('terminals/count_matches', { terminal_id, query })).count;

test('inspect follows a shell from its prompt through its jobs to its exit', async ({ admin, shell, id }) => {
  const calm = { programs: [], busy: false, full_screen: false, asks_secret: false, has_unfinished_line: false, is_interactive: false, has_unread_input: false };
  const shellId = Number(await run(shell, 'echo $$'));
  const sees = (expected: object) => expect.poll(() => inspect(admin, id)).toEqual({ ...calm, inspected_at: expect.any(Number), foreground_id: shellId, ...expected });
  await shell.waitForText(/❯$/);
  await sees({});
  shell.type('sleep 600 | cat &');
  await sees({ has_unfinished_line: true });
  shell.type('\r');
  const sleep = { name: 'sleep', foreground: false, suspended: false };
  await sees({ programs: [sleep] });

  shell.type(`${VIM}\r`);
  const vim = { name: 'vim', foreground: true, suspended: false };
  await sees({ programs: [sleep, vim], busy: true, full_screen: true, is_interactive: true, foreground_id: expect.any(Number) });
  expect((await inspect(admin, id)).foreground_id).not.toBe(shellId);
  shell.type('\x1a');
  const programs = [sleep, { ...vim, foreground: false, suspended: true }];
  await sees({ programs });
  shell.type('read -s\r');
  await sees({ programs, busy: true, asks_secret: true });
  shell.type('\rkill -9 %1 %2 $$\r');
  await sees({ foreground_id: null });
});

test('text is the scrollback and the main screen as plain lines, in which count_matches counts', async ({ admin, shell, id }) => {
  await run(shell, String.raw`printf '\e[31mRo%s Ñ 日本\e[0m\n%0200d\na.%s\n' jo 7 '*'; seq -f 'row %g' 3000`);
  const rows = Array.from({ length: 3000 }, (_, index) => `row ${index + 1}`);
  const printed = ['', 'Rojo Ñ 日本', '7'.padStart(200, '0'), 'a.*', ...rows, ''].join('\n');
  expect(await textOf(admin, id)).toContain(printed);
  // Case is ignored, a match may cross a wrap, and a query is not a pattern.
  for (const [query, matches] of [['rOJO ñ', 1], [`${'0'.repeat(199)}7`, 1], ['a.*', 1], ['row 29', 111], ['absent', 0]] as const) {
    expect(await count(admin, id, query), query).toBe(matches);
  }

  // A pause hides nothing from a person, and Vim's screen is not scrollback.
  await pause(admin, id);
  await run(shell, 'echo paused-$((6 * 7))');
  shell.type(`${VIM}\r`);
  await shell.waitForText(/^~$/m);
  const underVim = await textOf(admin, id);
  expect(underVim).toContain(printed);
  expect(underVim).toContain('paused-42');
  expect(underVim).not.toMatch(/^~$/m);

  shell.type(':q\r');
  await shell.waitForText(/❯$/);
  shell.type('exit\r');
  await shell.waitForMessage('exit');
  expect(await textOf(admin, id)).toContain(printed);
});

test('Clear leaves nothing for text or count_matches', async ({ admin, shell, id }) => {
  await run(shell, "seq -f 'row %g' 100");
  await shell.waitForText(/❯$/);
  shell.send({ type: 'clear' });
  await shell.ping();
  expect(await textOf(admin, id)).not.toContain('row ');
  expect(await count(admin, id, 'row ')).toBe(0);
});

test('bad input is refused', async ({ admin, id }) => {
  for (const name of FUNCTIONS) {
    expectError(await admin.callRaw(name, { query: 'a' }), 400);
    expectError(await admin.callRaw(name, { terminal_id: 'unknown', query: 'a' }), 404);
  }
  for (const query of ['', undefined, 7]) expectError(await admin.callRaw('terminals/count_matches', { terminal_id: id, query }), 400);
});

test('only those who may join a terminal may look into it, and no agent may', async ({ admin, agent, enrol, server }) => {
  const [creator, member, removed, disabled] = [await enrol('Creator'), await enrol('Member'), await enrol('Removed'), await enrol('Disabled')];
  const channel = await creator.restrictedChannel('Inner', [member, removed, disabled]);
  await creator.call('channels/remove_member', { channel_id: channel.id, user_id: removed.id });
  await admin.call('users/set_disabled', { user_id: disabled.id, disabled: true });
  const adminsAgent = new Person(server, { Authorization: `Bearer ${agent.token}` });
  const callers = [creator, member, removed, admin, disabled, adminsAgent, new Person(server, {})];

  for (const [kind, terminal, expected] of [
    ['personal', await creator.createTerminal(), [200, 404, 404, 404, 401, 401, 401]],
    ['restricted', await creator.teamTerminal(channel), [200, 200, 404, 404, 401, 401, 401]],
    ['workspace', await creator.teamTerminal(), [200, 200, 200, 200, 401, 401, 401]],
    ["the agent's person's", await admin.createTerminal(), [404, 404, 404, 200, 401, 401, 401]],
  ] as const) {
    for (const name of FUNCTIONS) {
      const body = { terminal_id: terminal.id, ...(name.endsWith('matches') && { query: 'a' }) };
      const replies = await Promise.all(callers.map((caller) => caller.callRaw(name, body)));
      expect.soft(replies.map(({ status }) => status), `${name}, ${kind}`).toEqual(expected);
      expectError(await creator.callRaw(name, body, { Origin: 'http://elsewhere.test' }), 403);
    }
  }
});
