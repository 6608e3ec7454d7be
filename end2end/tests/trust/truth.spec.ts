// The page shows what is true.
import { RequestError } from '@agentclientprotocol/sdk';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { command, expectFlash, openChat, openWideChat } from '../../support/team.ts';
import { gate } from '../alshival/gate.ts';

test.use({ expectedErrors: NETWORK_ERRORS, permissions: ['clipboard-read', 'clipboard-write'] });

test('with search open and output arriving, the count keeps up and Copy copies the selection', async ({ server, desktop, page }) => {
  const { pane } = desktop;
  const [count, first, second] = [page.locator('.search-count'), gate(server), gate(server)];
  // Output never pauses until the second gate opens, and stops after that.
  const tick = (wait: string) => wait.replace('sleep', "printf '\\r%s' $RANDOM; sleep");
  const print = "printf '\\nnee%s\\n' dle";
  await desktop.run(`echo pre''cious; ${print} dle; ${tick(first.wait)}; ${print}; ${tick(second.wait)}; ${print}; cat`);
  await pane.shows(/needle\s+needle/);
  await desktop.button('Search').click();
  await page.getByRole('searchbox').fill('needle');
  await expect(count).toHaveText('2 of 2');
  first.open();
  await expect(count).toHaveText('2 of 3');

  const { x, y } = await pane.pointAt('precious');
  await page.mouse.dblclick(x, y);
  second.open();
  await expect(count).toHaveText(/^4 matches$|of 4$/);
  await pane.button('Copy').click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('precious');
});

test('in a channel, an answer that is still streaming is under Alshival’s name', async ({ desktop, admin, enrol, agent }) => {
  const [bo, channel] = [await enrol('Bo'), await admin.channel()];
  const log = (await openChat(desktop)).getByRole('log');
  const inOrder = log.locator('.message-heading, .markdown');
  await bo.say(channel, '@Alshival why?');
  const turn = await agent.nextTurn();
  await turn.say('Because');
  await expect(inOrder).toHaveText([/^Bo/, '@Alshival why?', /^Alshival\s*for Bo/, 'Because']);
  await turn.end(' of the linker.');
  await expect(log.getByRole('article')).toHaveCount(2);
  await expect(inOrder).toHaveText([/^Bo/, '@Alshival why?', /^Alshival\s*for Bo/, 'Because of the linker.']);
});

test('Retry takes the failed half-answer away, and a tool that Stop killed gets no tick', async ({ desktop, page, agent }) => {
  const window = await ChatWindow.open(desktop);
  const rows = window.log.locator('.chat-row');
  await window.send('First');
  await agent.answer('One.');
  await window.send('Second');
  const failing = await agent.nextTurn();
  await failing.say('Half an ans');
  await expect(window.rows('agent')).toHaveCount(2);
  failing.fail(new RequestError(-32603, 'Overloaded'));
  await window.button('Retry').click();
  await agent.answer('Two.');
  await expect(rows).toHaveText([/First/, 'One.', /Second/, 'Two.']);

  await window.send('Build');
  const turn = await agent.nextTurn();
  turn.ignoresCancel = true;
  await (await turn.startTool('Read Makefile'))('all: main.o');
  const finish = await turn.startTool('make all');
  await expect(window.rows('tool')).toHaveCount(2);
  await window.button('Stop').click();
  await expect.poll(() => turn.wasCancelled).toBe(true);
  // As OpenCode reports a command that it has killed.
  await finish('User aborted the command', 'completed');
  await turn.end(undefined, 'cancelled');
  await expect(window.button('Stop')).toBeHidden();

  await page.reload();
  await expect(rows).toHaveText([/First/, 'One.', /Second/, 'Two.', /Build/, /Read Makefile/, /make all/, /Stopped/]);
  await expect(window.rows('tool').first().getByRole('img', { name: 'Completed' })).toBeVisible();
  await expect(window.rows('tool').last().getByRole('img', { name: 'Stopped' })).toBeVisible();
});

test('a member’s switch moves back when the change fails, either way', async ({ desktop, page, admin, enrol }) => {
  await admin.restrictedChannel('Inner', [await enrol('Bo')]);
  await enrol('Cy');
  await openWideChat(desktop);
  await desktop.button('Inner').click();
  await desktop.button('Members').click();
  const [bo, cy] = ['Bo', 'Cy'].map((name) => desktop.dialog('Members').getByRole('switch', { name }));
  await page.route('**/channels/*_member', (route) => route.abort(), { times: 2 });
  await bo.click();
  await expect(desktop.toasts).toContainText('server');
  await expect(bo).toBeChecked();
  await cy.click();
  await expect(cy).not.toBeChecked();

  await bo.click();
  await expect.poll(async () => (await admin.channel('Inner')).member_ids).toEqual([admin.id]);
  await expect(bo).not.toBeChecked();
});

test('People lists someone invited from the command line, and drops an invitation once it is spent', async ({ server, desktop, page }) => {
  await desktop.button('Settings').click();
  await desktop.button('People').click();
  const [people, link] = [desktop.dialog('People'), page.getByLabel('Sign-in link')];
  await people.getByLabel('Name of the person to invite').fill('Bo');
  await page.keyboard.press('Enter');
  const invitation = await link.inputValue();

  const { stdout } = await command(server, 'invite', 'Cy');
  await expect(people.getByRole('listitem')).toHaveText([/Admin/, /Bo.*Invited/, /Cy.*Invited/]);
  await server.signIn(stdout.trim());
  await expect(people.getByRole('listitem').last()).not.toContainText('Invited');
  await expect(link, 'someone else’s link was spent').toHaveValue(invitation);
  await server.signIn(invitation);
  await expect(link).toBeHidden();
});

test('the GIF picker explains KLIPY’s 401 and 429, and pictures that do not load', async ({ admin, klipy, visit }) => {
  const desktop = await visit(admin, await admin.teamTerminal());
  const picker = desktop.dialog('GIF');
  await desktop.page.route('https://static.klipy.com/**', (route) => route.abort());
  klipy.override = (response) => response.writeHead(401).end();
  await desktop.button('GIF').click();
  await expect(picker).toContainText(/does not accept the server's key.*KLIPY_API_KEY/);
  klipy.override = (response) => response.writeHead(429).end();
  await desktop.button('Retry').press('Enter');
  await expect(picker).toContainText(/too many searches.*later/);

  klipy.override = undefined;
  await desktop.button('Retry').press('Enter');
  const gif = desktop.button(/^featured 1/);
  await expect(gif).toContainText('could not be loaded');
  await expectFlash([desktop], /featured 1.*could not be loaded/, () => gif.click());
});

test.describe('on a bad network', () => {
  test.use({ behindLink: true });

  test('warnings about an upload, watching and unsent keys end with their causes', async ({ link, admin, visit }) => {
    const desktop = await visit(admin, await admin.teamTerminal());
    const { page, pane, toasts } = desktop;
    const upload = async () => {
      const choosing = page.waitForEvent('filechooser');
      await pane.choose('Upload files');
      await (await choosing).setFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('text') });
    };
    await pane.prompt();
    await page.route(/\/upload/, (route) => route.abort(), { times: 1 });
    await upload();
    await expect(pane.banners).toContainText('notes.txt was not uploaded');
    await upload();
    await pane.shows('uploads/notes.txt');
    await expect(pane.banners).toBeEmpty();

    link.refuse();
    link.cut();
    await expect(pane.banners).toContainText('The connection is lost');
    await pane.input.press('x');
    await expect(pane.banners).toContainText('was not sent');
    link.restore();
    await expect(desktop.connection).toHaveText('Connected');
    await expect(pane.banners).toBeEmpty();

    // With the clock stopped, the toast cannot simply run out.
    await page.clock.install();
    await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));
    const watchOnly = page.getByRole('switch', { name: 'Watch only' });
    await watchOnly.click();
    await pane.input.press('x');
    await expect(toasts).toContainText('only watching');
    await watchOnly.click();
    await expect(page.getByText('only watching')).toHaveCount(0);
  });
});
