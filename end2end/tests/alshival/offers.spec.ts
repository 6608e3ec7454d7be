// The rest of what an agent offers: options, commands, plans, thoughts, titles, images and files.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { RequestError, type SessionConfigOption } from '@agentclientprotocol/sdk';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { Chat, listChats, noAgentRuns } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { expectError } from '../server/refusals.ts';

const ICON = new URL('../../../public/icon-192.png', import.meta.url);
const choices = (...values: string[]) => values.map((value) => ({ value, name: value.toUpperCase() }));
const OPTIONS: SessionConfigOption[] = [
  { id: 'model', name: 'Model', category: 'model', type: 'select', currentValue: 'small', options: choices('small', 'large', 'broken') },
  { id: 'fast', name: 'Fast', type: 'boolean', currentValue: false },
];

test.describe(() => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test('options can be chosen before the first message, show only what the agent agreed to, and outlast it', async ({ desktop, agent }) => {
    agent.manner.offers = { configOptions: OPTIONS };
    const window = await ChatWindow.open(desktop);
    await window.box.fill('Half a thought');
    await window.button('Model and mode').click();
    const model = window.root.getByRole('combobox', { name: 'Model' });
    await model.selectOption('LARGE');
    await expect.poll(() => agent.processes[0].settings).toEqual(['model=large']);
    await model.selectOption('BROKEN');
    await expect(desktop.page.getByText('That model is gone')).toBeVisible();
    await expect(model).toHaveValue('large');
    await window.button(/^Chat settings/).click();
    await desktop.dialog('Chat settings').getByRole('combobox', { name: 'Fast' }).selectOption('On');
    await expect.poll(() => agent.processes[0].settings).toContain('fast=true');
    await desktop.page.keyboard.press('Escape');

    await expect(window.box).toHaveValue('Half a thought');
    await window.button('Send message').click();
    const turn = await agent.nextTurn();
    expect(turn.process.settings).toEqual(['model=large', 'fast=true']);
    await turn.update({ sessionUpdate: 'config_option_update', configOptions: OPTIONS });
    await expect(model).toHaveValue('small');
  });
});

test.describe('with a short idle time', () => {
  test.use({ settings: { NEURAL_LABS_AGENT_IDLE_TIMEOUT: '1' } });

  test('a mode of the older kind is set while no agent runs, and after a restart', async ({ server, admin, agent, chat }) => {
    agent.manner.offers = { modes: { currentModeId: 'ask', availableModes: [{ id: 'ask', name: 'Ask' }, { id: 'plan', name: 'Plan' }] } };
    await chat.send('First');
    await agent.answer('One.');
    await noAgentRuns(admin);
    const [{ id: option_id }] = (await chat.timeline()).offers!.options;
    expectError(await chat.callRaw('set_option', { option_id, value: 'other' }), 400);
    await chat.call('set_option', { option_id, value: 'plan' });
    await server.restart();
    await chat.send('Second');
    expect((await agent.nextTurn()).process).toMatchObject({ settings: ['mode=plan'], session: { method: 'resume' } });
  });

  test('what an agent says between turns is kept, and keeps it alive', async ({ agent, chat }) => {
    await chat.send('Watch the build');
    const turn = await agent.answer('I will.');
    await chat.reaches('idle');
    await turn.say('It has ended.');
    const answer = turn.ask('Deploy it');
    await chat.call('answer', { row_id: (await chat.row('permission')).id, option_id: 'once' });
    expect(await answer).toBe('once');
    await turn.say('Deployed.');
    await turn.update({ sessionUpdate: 'session_info_update', title: 'Watching\nthe build' });
    await chat.holds([{ text: 'Watch the build' }, { text: 'I will.' }, { text: 'It has ended.' }, { answer: 'once' }, { text: 'Deployed.' }]);
    expect(await chat.title()).toBe('Watching the build');
    await turn.process.ended();
  });
});

test('a slash command is completed, and goes alone', async ({ desktop, agent }) => {
  agent.manner.commands = ['compact', 'review'];
  const window = await ChatWindow.open(desktop);
  await desktop.page.keyboard.type('/rev');
  await expect(window.note).toContainText('start it with Model and mode');
  expect(agent.processes).toEqual([]);
  await window.button('Model and mode').click();
  await expect(window.root.getByRole('option')).toHaveText(['/reviewRuns review']);
  await desktop.page.keyboard.press('Enter');
  await desktop.page.keyboard.type('main');
  await desktop.page.keyboard.press('Enter');
  expect((await agent.answer('')).blocks).toEqual(['/review main']);
  await window.send('/unknown words');
  expect(await agent.answer('Yes.')).toMatchObject({ text: '/unknown words', context: expect.stringContaining('You are Alshival') });
  await expect(window.rows('error')).toHaveCount(0);
});

test('a plan is a checklist, thoughts are folded, and the context is measured', async ({ desktop, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Go');
  const turn = await agent.nextTurn();
  await turn.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Perhaps **this**.' } });
  for (const statuses of [['in_progress', 'pending'], ['completed', 'in_progress']] as const) {
    await turn.update({ sessionUpdate: 'plan', entries: statuses.map((status, index) => ({ content: `Part ${index}`, status, priority: 'low' })) });
  }
  await turn.update({ sessionUpdate: 'usage_update', used: 50_000, size: 200_000 });
  await turn.update({ sessionUpdate: 'session_info_update', title: '<instructions> You are' });
  await expect(window.root.getByText('Step 2 of 2: Part 1')).toBeVisible();
  await expect(window.rows('plan').getByRole('img', { name: 'Done' })).toHaveCount(1);
  await expect(window.root.getByText('25% of context')).toBeVisible();
  await expect(window.rows('thought')).toHaveText('Thoughts');
  await window.rows('thought').getByText('Thoughts').click();
  await expect(window.rows('thought').locator('strong')).toHaveText('this');
  await expect(window.root.getByRole('heading', { name: 'Go', exact: true })).toBeVisible();
});

test('an image is pasted, outlasts a reload, and is its owner’s alone', async ({ server, desktop, admin, enrol, agent }) => {
  let window = await ChatWindow.open(desktop);
  const bytes = readFileSync(ICON);
  const paste = (data: number[], type: string) =>
    window.box.evaluate((box, [data, type]) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(data)], 'shot', { type }));
      box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, [data, type] as const);
  await paste([1, 2, 3], 'application/pdf');
  await expect(desktop.page.getByText('shot is not an image')).toBeVisible();
  await paste([...bytes], 'image/png');
  await expect(window.button('Remove the image')).toBeVisible();
  await desktop.page.reload();
  await expect(window.button('Remove the image')).toBeVisible();
  window = await ChatWindow.open(desktop);
  await window.send('What is this?');
  const turn = await agent.answer('An icon.');
  expect(turn.request.prompt.at(-2)).toMatchObject({ type: 'image', mimeType: 'image/png', data: bytes.toString('base64') });
  const image = window.rows('user').getByRole('img');
  await expect(image).toHaveJSProperty('naturalWidth', 192);
  await expect(window.button('Remove the image')).toBeHidden();

  const path = (await image.getAttribute('src'))!;
  expectError(await server.request(path, { headers: (await enrol('Bo')).headers }), 404);
  const post = (body: string | Buffer) => server.request(path, { method: 'POST', headers: { ...admin.headers, Origin: server.origin }, body });
  expectError(await post('<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>'), 400);
  const other = await Chat.create(admin);
  expectError(await other.callRaw('send', { text: 'Mine?', image_ids: [path.split('=').at(-1)] }), 400);
});

test('@ names a file of the chat’s folder', async ({ server, desktop, agent }) => {
  mkdirSync(join(server.workspace, 'src'));
  execFileSync('git', ['init', '--quiet'], { cwd: server.workspace });
  for (const [name, text] of [['src/my parser.rs', ''], ['parser.log', ''], ['.gitignore', '*.log']]) writeFileSync(join(server.workspace, name), text);
  const window = await ChatWindow.open(desktop);
  await desktop.page.keyboard.type('@nobody, explain @pars');
  await expect(window.root.getByRole('option')).toHaveText(['src/my parser.rs']);
  await desktop.page.keyboard.press('Tab');
  await expect(window.box).toHaveValue('@nobody, explain @"src/my parser.rs" ');
  await desktop.page.keyboard.press('Enter');
  const links = (await agent.nextTurn()).request.prompt.filter(({ type }) => type === 'resource_link');
  expect(links).toMatchObject([{ uri: pathToFileURL(join(server.workspace, 'src/my parser.rs')).href }]);
});

test('code is highlighted, and is copied or inserted without being run', async ({ desktop, agent, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const window = await ChatWindow.open(desktop);
  await window.send('How?');
  await agent.answer('```sh\necho "one-$((1+1))"\necho two\n```');
  await expect(window.log.locator('.hljs-string')).toBeVisible();
  await window.button('Copy').click();
  await expect.poll(() => desktop.page.evaluate(() => navigator.clipboard.readText())).toBe('echo "one-$((1+1))"\necho two');
  await window.button('Insert in terminal').click();
  await desktop.pane.shows('echo two');
  await desktop.page.keyboard.type(' more');
  await desktop.pane.shows('echo two more');
  expect(await desktop.pane.text()).not.toContain('one-2');

  await desktop.page.keyboard.press('Control+C');
  await desktop.run('echo reading-$((1+1)); cat');
  await desktop.pane.shows('reading-2');
  await ChatWindow.open(desktop);
  await window.button('Insert in terminal').click();
  await expect(desktop.page.getByText('Nothing was inserted')).toBeVisible();
});

test('a model’s error is put in words, and a retry is shown', async ({ admin, agent, chat }) => {
  await chat.send('First');
  const turn = await agent.nextTurn();
  await turn.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: '[Retry 1/10] {"error":{"message":"Quota used up"}}. Retrying in 5s...' } });
  await expect.poll(async () => (await chat.timeline()).delay).toBe('[Retry 1/10] Quota used up. Retrying in 5s...');
  turn.fail(new RequestError(429, '{"error":{"code":429,"message":"Quota used up"}}'));
  await chat.holds([{ delivery: 'failed' }, { text: 'The agent reported an error: Quota used up' }]);
  expect((await listChats(admin)).chats).toMatchObject([{ phase: 'idle' }]);
});
