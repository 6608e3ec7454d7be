// The Alshival window.
import { pause } from '../../support/agent.ts';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Pane } from '../../support/desktop.ts';
import { LAPTOP, PHONES } from '../../support/phone.ts';
import { gate } from './gate.ts';

test('a turn streams, asks, queues and stops, and a phone mirrors all of it', async ({ server, desktop, admin, agent, browserOf }) => {
  const laptop = await ChatWindow.open(desktop);
  await expect(laptop.box).toBeFocused();
  for (const key of ['a', 'Shift+Enter', 'b', 'Enter']) await desktop.page.keyboard.press(key);
  const turn = await agent.nextTurn();
  expect(turn.text).toBe('a\nb');
  await turn.say('## Cause\n\nThe **li');
  await expect(laptop.log.getByRole('heading', { name: 'Cause' })).toBeVisible();

  const second = await browserOf(admin, PHONES['390x844']);
  await second.open(server.origin);
  const phone = await ChatWindow.open(second);
  const both = (check: (window: ChatWindow) => Promise<void>) => Promise.all([laptop, phone].map(check));
  await both((window) => expect(window.rows('agent')).toContainText('The **li'));
  for (const piece of ['nker** → é', ' 🎉\n\n```\nmake', ' all\n```\n<img src=x onerror=alert(1)> [x](javascript:alert(1))']) await turn.say(piece);
  await both(async (window) => {
    await expect(window.rows('agent').locator('strong, pre')).toHaveText(['linker', 'make all']);
    await expect(window.rows('agent')).toContainText(/The linker → é 🎉.*<img src=x/s);
    await expect(window.log.locator('img, a')).toHaveCount(0);
  });

  await (await turn.startTool('Read <b>Makefile</b>', { path: 'Makefile' }))('all: main.o');
  await laptop.rows('tool').getByText('Read <b>Makefile</b>').click();
  await expect(laptop.log.getByText('all: main.o')).toBeVisible();
  const answer = turn.ask('Edit Makefile');
  await expect(laptop.button('Allow once')).toBeVisible();
  await phone.button('Reject').tap();
  expect(await answer).toBe('reject');
  await expect(laptop.button('Allow once')).toBeHidden();

  await laptop.send('Never mind');
  await phone.send('Try again');
  await both((window) => expect(window.queue.getByRole('listitem')).toHaveText([/Never mind/, /Try again/]));
  await phone.button('Remove from the queue').first().tap();
  await expect(laptop.queue.getByRole('listitem')).toHaveText([/Try again/]);
  await laptop.button('Stop').dblclick({ delay: 100 });
  await agent.answer('Done.');
  await both(async (window) => {
    await expect(window.log.locator('.chat-row')).toHaveText([/a\sb/, /Cause/, /Read/, /Edit Makefile/, /Stopped\./, /Try again/, /Done\./]);
    await expect(window.queue).toBeHidden();
    await expect(window.button('Stop')).toBeHidden();
  });
});

test('chats are listed, keep their own drafts, come back after a reload, and are deleted', async ({ desktop, admin, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Apples');
  await agent.answer('Red.');
  await window.box.fill('A draft');
  await window.button('New chat').click();
  await expect(window.rows('user')).toHaveCount(0);
  await window.send('Pears');
  await agent.answer('Green.');
  await window.showList();
  await window.list.getByRole('button', { name: 'Apples' }).click();
  await expect(window.box).toHaveValue('A draft');

  await desktop.page.reload();
  await expect(window.log.locator('.chat-row')).toHaveText([/Apples/, /Red\./]);
  await window.button('Delete chat').click();
  await desktop.button('Delete').click();
  await expect(window.root).not.toContainText('Red.');
  await window.showList();
  await expect(window.list.getByRole('button')).toHaveText(['Pears']);
  expect((await listChats(admin)).chats).toMatchObject([{ title: 'Pears' }]);
});

test('the line under the composer names the terminals that will go along', async ({ desktop, admin }) => {
  await desktop.add('New', 'Terminal 2');
  const window = await ChatWindow.open(desktop);
  await expect(window.note).toContainText(/Terminal 2.*Terminal 1/);
  const { id } = await admin.createTerminal({ title: 'Logs' });
  await expect(window.note).toContainText(/Logs.*Terminal 2.*Terminal 1/);
  await pause(admin, id);
  await expect(window.note).toContainText('Logs (status only)');
  await admin.endTerminal(id);
  await expect(window.note).not.toContainText('Logs');
});

test('the log follows a long answer, unless the person has scrolled back and sent nothing since', async ({ desktop, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Count');
  const turn = await agent.nextTurn();
  const count = (name: string) => turn.say(Array.from({ length: 60 }, (_, index) => `${name} ${index + 1}.\n\n`).join(''));
  await count('Early');
  await expect(window.log.getByText('Early 60.')).toBeInViewport();
  await window.log.hover();
  await desktop.page.mouse.wheel(0, -10_000);
  await expect(window.rows('user')).toBeInViewport();
  await count('Late');
  await expect(window.log.getByText('Late 60.')).toBeAttached();
  await expect(window.rows('user')).toBeInViewport();
  await window.send('!sleep 600');
  await expect(window.button('Cancel')).toBeInViewport();
});

test('a terminal that Alshival opens can be shown, typed in and paused inside the chat', async ({ desktop, admin, agent }) => {
  const window = await ChatWindow.open(desktop);
  await window.send('Open a prompt');
  const turn = await agent.nextTurn();
  await turn.useTool('open_terminal', { request_id: 'one', title: 'Greeter', command: 'echo Name:; read name; echo "Hello, $name"; cat' });
  await turn.end('Opened.');
  await desktop.pane.shows('Name:');
  const grid = await desktop.pane.grid();

  await ChatWindow.open(desktop);
  await window.button('Show here').click();
  const pane = new Pane(window.rows('terminal'));
  await pane.shows('Name:');
  await expect(pane.button('Emoji')).toBeHidden();
  await pane.host.click();
  await desktop.page.keyboard.type('Bo\n');
  await pane.shows('Hello, Bo');
  await pane.button('Pause Alshival').click();
  await expect.poll(() => admin.terminals()).toContainEqual(expect.objectContaining({ title: 'Greeter', agent_mode: 'status_only' }));
  await window.button('Hide').click();
  await expect(pane.host).toBeHidden();
  await window.button('Open in Terminal').click();
  await expect(desktop.pane.input).toBeFocused();
  await desktop.pane.shows('Hello, Bo');
  await expect.poll(() => desktop.pane.grid()).toEqual(grid);
});

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONES['390x844'] })) {
  test.describe(name, () => {
    test.use(device);

    test('a launch starts without taking the keyboard from a half-written message', async ({ desktop, agent }) => {
      const window = await ChatWindow.open(desktop);
      await window.send('Open a prompt');
      const turn = await agent.nextTurn();
      await window.box.fill('and then ');
      const launch = { request_id: 'one', command: 'read answer' };
      await expect.poll(() => turn.useTool('open_terminal', launch)).toMatchObject({ state: 'started' });
      await desktop.page.keyboard.type('check');
      await expect(window.box).toHaveValue('and then check');
    });
  });
}

test('a terminal that has ended can still be kept from Alshival', async ({ desktop, agent }) => {
  await desktop.run('echo secret-$((6*7)); exit 1');
  await expect(desktop.pane.banners).toContainText('exited');
  await desktop.button('Pause Alshival').click();
  const window = await ChatWindow.open(desktop);
  await expect(window.note).toContainText('Terminal 1 (status only)');
  await window.send('Why?');
  const turn = await agent.nextTurn();
  expect(turn.terminalIds).toHaveLength(1);
  expect(turn.context).not.toContain('secret-');
});

test('a command that waits for a sign-in offers its link, and more output leaves its code selected', async ({ server, desktop }) => {
  const [window, { wait, open }] = [await ChatWindow.open(desktop), gate(server)];
  await window.send(`!echo Open https://example.invalid/device and enter; echo ABCD1234; ${wait}; echo Waiting; sleep 600`);
  await expect(window.log.getByRole('link', { name: 'Open link' })).toHaveAttribute('href', 'https://example.invalid/device');
  const output = window.log.getByRole('group', { name: 'stdout' }).locator('pre');
  await expect(output).toContainText('ABCD1234');
  await output.selectText();
  open();
  await expect(output).toContainText('Waiting');
  expect(await desktop.page.evaluate(() => getSelection()?.toString())).toContain('ABCD1234');
});

test.describe('with refusals and restarts', () => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test('a command is a shell row, live, queued and reloaded, and a hint keeps the draft', async ({ server, desktop, agent }) => {
    const [window, { wait, open }] = [await ChatWindow.open(desktop), gate(server)];
    const row = window.rows('shell').last();
    await window.box.fill('! ');
    await window.box.press('Enter');
    await expect(window.note).toContainText(/command after/);
    await expect(window.box).toHaveValue('! ');

    await window.send(`!echo "<b>out-$((6*7))"; ${wait}; echo err-$((6*7)) >&2; exit 3`);
    await expect(row).toContainText('<b>out-42');
    await expect(row).toContainText('Running');
    await window.submit('!sleep 600');
    await expect(window.note).toContainText(/running/);
    await expect(window.box).toHaveValue('!sleep 600');
    open();
    await expect(row).toContainText('err-42');
    await expect(row).toContainText('Exit code 3');

    const turn = await agent.nextTurn();
    await window.send("!seq -s ' ' 100000; sleep 600");
    await expect(row).toContainText('99999');
    await window.button('Cancel').click();
    await expect(row).toContainText('Cancelled');
    await expect(window.box).toBeFocused();
    await expect(row).toContainText('200 KiB');
    await expect(window.root).not.toContainText('bash-input');
    await turn.end('It failed.');
    await agent.answer('You cancelled it.');

    await desktop.page.reload();
    await expect(window.log.locator('.chat-row')).toHaveText([/Exit code 3/, /Cancelled/, /It failed/, /You cancelled/]);
    await expect(window.root).not.toContainText('bash-input');
  });

  test('a command that needs a terminal can be run in one', async ({ desktop, agent }) => {
    const window = await ChatWindow.open(desktop);
    await window.send('!test -t 0 && echo tty-$((6*7)) && cat');
    await agent.answer('It needs a terminal.');
    await window.button('Run in a terminal').click();
    await desktop.pane.shows(/^tty-42$/m);
  });

  test('Retry follows a crash, a draft outlives the server, and the chat catches up', async ({ server, desktop, agent }) => {
    const window = await ChatWindow.open(desktop);
    await window.send('First');
    (await agent.nextTurn()).process.crash();
    await window.button('Retry').click();
    const turn = await agent.nextTurn();
    expect(turn.text).toBe('First');
    const answer = turn.ask('Go on');
    await window.button('Allow once').click();
    expect(await answer).toBe('once');
    await expect(window.box, 'neither button takes the keyboard').toBeFocused();
    await window.send('!exec sleep 600');
    await expect(window.rows('shell')).toContainText('Running');

    await server.terminate('SIGKILL');
    await window.submit('Unsent');
    await expect(window.note).toContainText(/server/);
    await expect(window.box).toHaveValue('Unsent');
    await server.restart();
    await expect(window.rows('shell')).toContainText('Interrupted');
    await window.button('Send now').click();
    expect((await agent.answer('Noted.')).text).toContain('Interrupted');
    await window.button('Retry').click();
    expect((await agent.answer('Back.')).text).toBe('First');
    await expect(window.rows('agent')).toHaveText(['Noted.', 'Back.']);
  });
});
