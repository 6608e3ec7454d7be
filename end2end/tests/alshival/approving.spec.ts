// What a person is shown before they allow something, and after it is done.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as acp from '@agentclientprotocol/sdk';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { Chat } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { PHONES } from '../../support/phone.ts';
import { openChat } from '../../support/team.ts';
import { expectError } from '../server/refusals.ts';

const ALWAYS_FIRST: acp.PermissionOption[] = [
  { optionId: 'always', name: 'Always', kind: 'allow_always' },
  { optionId: 'once', name: 'Once', kind: 'allow_once' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
];

test('an edit is a coloured diff, once is highlighted, and the turn ends with the files that it changed', async ({ server, desktop, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Tidy up');
  const turn = await agent.nextTurn();
  const diff = (name: string, oldText: string | null, newText: string, kind?: string) =>
    ({ type: 'diff', path: join(server.workspace, name), oldText, newText, _meta: { kind } }) as const;
  const lines = Array.from({ length: 40 }, (_, index) => `line ${index}\n`).join('');
  writeFileSync(join(server.workspace, 'there.txt'), 'precious');
  const content = [
    diff('a.txt', lines, lines.replace('line 20', '<b>twenty</b>')),
    diff('new.txt', null, 'fresh\n'),
    diff('there.txt', null, 'other\n'),
    diff('old.txt', 'stale\n', '', 'delete'),
  ];
  await turn.update({ sessionUpdate: 'tool_call', toolCallId: 'edit', title: 'Edit files', kind: 'edit', content });
  const answer = turn.askAbout({ toolCallId: 'edit' }, ALWAYS_FIRST);

  const card = window.rows('permission');
  await expect(card.locator('summary')).toHaveText(['a.txt+1−1', 'new.txtNew file+1', 'there.txtReplaces the file+1', 'old.txtDeleted−1']);
  await expect(card.locator('del')).toHaveText(['-line 20', '-stale']);
  await expect(card.locator('ins')).toHaveText(['+<b>twenty</b>', '+fresh', '+other']);
  await expect(card).not.toContainText('line 10');
  await expect(card.getByRole('button')).toHaveText(['Once', 'Always', 'No']);
  await expect(card.locator('.primary')).toHaveText('Once');
  await window.button('Once').click();
  expect(await answer).toBe('once');

  await turn.update({ sessionUpdate: 'tool_call_update', toolCallId: 'edit', status: 'completed' });
  await turn.update({ sessionUpdate: 'tool_call', toolCallId: 'refused', title: 'Edit', status: 'failed', content: [diff('b.txt', 'a', 'b')] });
  await turn.end('Done.');
  const changes = window.log.locator('.chat-row').last();
  await expect(changes).toContainText('Changed 4 files');
  await changes.getByText('a.txt').click();
  await expect(changes.locator('ins')).toHaveText('+<b>twenty</b>');
});

test('a request follows its call while it is open, names its terminal, and then stays as it was read', async ({ desktop, agent, admin }) => {
  const [{ id: terminal_id, title }] = await admin.terminals();
  const window = await ChatWindow.open(desktop);
  await window.send('Run it');
  const turn = await agent.nextTurn();
  const call = { toolCallId: 'type', title: 'alshival_send_terminal_input', rawInput: {} };
  const revise = (text: string) => turn.update({ sessionUpdate: 'tool_call_update', toolCallId: 'type', rawInput: { terminal_id, text } });
  await turn.update({ sessionUpdate: 'tool_call', ...call });
  void turn.askAbout(call);
  const card = window.rows('permission');
  await expect(card).toBeVisible();
  await revise('make test\u001b[2K');
  await expect(card).toContainText(`Type in ${title}`);
  await expect(card).toContainText('text: make test⟨U+001B⟩[2K');
  await expect(card).not.toContainText(terminal_id);

  await window.button('Allow once').click();
  await expect(card).toContainText('Answered');
  await revise('something else');
  await expect(window.rows('tool')).toContainText('something else');
  await expect(card).toContainText('make test');
});

test('a double click does not approve the next request', async ({ desktop, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Tidy up');
  const turn = await agent.nextTurn();
  const first = turn.ask('ls');
  // Seen as the second card comes, since it is soon ready.
  const isDisabled = desktop.page.waitForFunction(() => document.querySelectorAll('.chat-row[data-kind="permission"]')[1]?.querySelector('button:disabled'));
  await window.button('Allow once').click();
  await first;
  const second = turn.ask('rm -rf build');
  await isDisabled;
  await window.rows('permission').last().getByRole('button', { name: 'Reject' }).click();
  expect(await second).toBe('reject');
});

test.describe('on a small, slow phone', () => {
  test.use(PHONES['320x568']);

  test('a diff that folds by itself leaves the next question in view, and comes into view when opened', async ({ server, desktop, agent }) => {
    const window = await ChatWindow.open(desktop);
    await window.send('Tidy up');
    const turn = await agent.nextTurn();
    const content = [{ type: 'diff', path: join(server.workspace, 'a.txt'), oldText: 'old\n', newText: 'new\n' } as const];
    await turn.update({ sessionUpdate: 'tool_call', toolCallId: 'edit', title: 'Edit a.txt', content });
    const answer = turn.askAbout({ toolCallId: 'edit' });
    const card = window.rows('permission');
    await expect(card.locator('ins')).toBeVisible();

    const drawLateFrame = await desktop.page.evaluateHandle(() => {
      const [request, due] = [requestAnimationFrame, new Set<FrameRequestCallback>()];
      globalThis.requestAnimationFrame = (callback) => due.add(callback).size;
      return () => {
        globalThis.requestAnimationFrame = request;
        due.forEach((callback) => callback(performance.now()));
      };
    });
    await window.button('Allow once').click();
    await answer;
    await expect(card).toContainText('Answered');
    void turn.question('Which?', Object.fromEntries([...'abcdefgh'].map((title) => [title, { type: 'string', title }])));
    await expect(window.rows('question')).toBeVisible();
    await drawLateFrame.evaluate((draw) => draw());
    await expect(window.button('Send answer')).toBeInViewport();

    await card.locator('summary').press('Enter');
    await expect(card.locator('ins')).toBeInViewport();
    await expect(card.locator('summary')).toBeInViewport();
  });
});

test('a command shows its output as it comes, and then its exit code', async ({ desktop, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Build');
  const turn = await agent.nextTurn();
  const update = (fields: object) => turn.update({ sessionUpdate: 'tool_call_update', toolCallId: 'run', ...fields });
  await turn.update({ sessionUpdate: 'tool_call', toolCallId: 'run', title: 'build', kind: 'execute', rawInput: { command: 'sh build' } });
  for (const data of ['\u001b[32mcompiling\n', 'linking\n']) await update({ _meta: { terminal_output_delta: { data } } });
  const output = window.rows('tool').getByRole('group', { name: 'output' });
  await expect(output).toHaveText('compiling\nlinking\n');
  await expect(output).toBeVisible();
  await update({ status: 'completed', _meta: { terminal_exit: { exit_code: 2 } } });
  await expect(window.rows('tool').locator('summary')).toHaveText('sh buildExit code 2');
  await expect(window.rows('tool').getByRole('img', { name: 'Failed' })).toBeVisible();
});

test('a question is a form, which is checked, and whose secret is not kept', async ({ desktop, agent, admin }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Deploy');
  const turn = await agent.nextTurn();
  const properties = {
    a_where: { type: 'string', title: 'Where', oneOf: [{ const: 's', title: 'Staging' }, { const: 'p', title: 'Production' }] },
    b_what: { type: 'array', title: 'What', items: { type: 'string', enum: ['api', 'web', 'jobs'] }, default: ['api'] },
    c_count: { type: 'integer', title: 'Replicas' },
    d_dry: { type: 'boolean', title: 'Dry run' },
    e_key: { type: 'string', title: 'Key', _meta: { codex: { isSecret: true } } },
    f_note: { type: 'string', title: 'Note' },
  };
  const answer = turn.question('How?', properties, ['a_where']);
  const form = window.rows('question');
  await form.getByLabel('Production').check();
  const chat = new Chat(admin, (await admin.call<{ chats: { id: string }[] }>('chats/list')).chats[0].id);
  const { id: row_id } = await chat.row('question');
  for (const answers of [[], [[], [], [], [], [], []], [['x'], [], [], [], [], []], [['s'], [], ['1.5'], [], [], []]]) {
    expectError(await chat.callRaw('fill', { row_id, answers }), 400);
  }
  await form.getByLabel('web').check();
  await form.getByLabel('Replicas').fill('3');
  await form.getByLabel('Key').fill('hunter2');
  await form.getByLabel('Key').press('Enter');
  expect(await answer).toMatchObject({ action: 'accept', content: { a_where: 'p', b_what: ['api', 'web'], c_count: 3, d_dry: false, e_key: 'hunter2' } });
  await expect(form).toContainText('Where: Production');
  expect(JSON.stringify(await chat.timeline())).not.toContain('hunter2');

  // As Codex does: its turn ends, and it goes on once it has its answer.
  const late = turn.question('Sure?', { sure: { type: 'boolean', title: 'Sure' } });
  await chat.reaches('asking');
  await turn.end('Tell me.');
  await expect(window.rows('agent')).toHaveText('Tell me.');
  await window.button('Decline').click();
  expect(await late).toMatchObject({ action: 'decline' });
  await chat.reaches('idle');
});

test('in a channel nothing can be allowed for good, and a request marks the dock until it is answered', async ({ desktop, admin, enrol, agent }) => {
  const bo = await enrol('Bo');
  const channel = await openChat(desktop);
  await channel.getByRole('textbox', { name: 'Message' }).fill('@Alshival go');
  await channel.getByRole('button', { name: 'Send message' }).click();
  const turn = await agent.nextTurn();
  const answer = turn.ask('Run make');
  await expect(channel.locator('[data-kind="permission"]').getByRole('button')).toHaveText(['Allow once', 'Reject']);
  const chat = new Chat(admin, (await admin.channel()).id);
  const { id: row_id } = await chat.row('permission');
  expectError(await chat.callRaw('answer', { row_id, option_id: 'always' }), 400);
  expectError(await new Chat(bo, chat.id).callRaw('fill', { row_id }), 403);

  await channel.getByRole('button', { name: 'Close' }).first().click();
  const mark = desktop.page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: /^Team Chat/ }).getByRole('img');
  await expect(mark).toBeVisible();
  await chat.call('answer', { row_id, option_id: 'once' });
  expect(await answer).toBe('once');
  await expect(mark).toBeHidden();
});
