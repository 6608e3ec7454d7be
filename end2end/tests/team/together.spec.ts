// Three browsers, one a phone, from an invitation to a removal.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Person } from '../../support/api.ts';
import type { Desktop } from '../../support/desktop.ts';
import { Phone, PHONES } from '../../support/phone.ts';
import { expect, expectFlash, openChat, openWideChat, test } from '../../support/team.ts';

test.use({ plainShell: false });

async function expectGrid(desktops: Desktop[], grid: object): Promise<void> {
  for (const { pane } of desktops) await expect.poll(() => pane.grid()).toEqual(grid);
}

test('a team invites, chats, shares vim, hands over the layout, reacts and removes someone', async ({ server, desktop: ada, browserOf }) => {
  test.slow();
  const stranger = new Person(server, {});
  const bo = await browserOf(stranger, { viewport: { width: 1100, height: 700 } });
  const cy = await Phone.of((await browserOf(stranger, PHONES['390x844'])).page);
  const everyone = [ada, bo, cy];
  const chat = await openWideChat(ada);

  await test.step('invite', async () => {
    await chat.getByRole('button', { name: 'Invite people' }).click();
    const people = ada.dialog('People');
    for (const [name, guest] of [['Bo', bo], ['Cy', cy]] as const) {
      await people.getByLabel('Name of the person to invite').fill(name);
      await ada.page.keyboard.press('Enter');
      await expect(people).toContainText(`Send this to ${name}.`);
      await guest.open(await people.getByLabel('Sign-in link').inputValue());
    }
    await expect(people).not.toContainText('Invited');
    await ada.page.keyboard.press('Escape');
  });

  await test.step('channel', async () => {
    await ada.button('New channel').click();
    const form = ada.dialog('New channel');
    await form.getByLabel('Name', { exact: true }).fill('Release');
    for (const name of ['Restricted', 'Bo', 'Cy']) await form.getByRole('switch', { name }).check();
    await ada.button('Create channel').click();
    await chat.getByPlaceholder('Message Release').fill('Join me in **vim**');
    await ada.page.keyboard.press('Enter');
    await ada.button('New channel terminal').click();
    await ada.paneNamed('Team Terminal 1').prompt();

    await openChat(bo);
    await bo.button('Channels menu').click();
    await bo.button(/^Release/).click();
    await expect(bo.page.locator('.markdown strong')).toHaveText('vim');
    await bo.button('Join Team Terminal 1').click();
    await bo.paneNamed('Team Terminal 1').prompt();
    await cy.chooseInDrawer('Team Terminal 1');
    for (const { pane } of everyone) await expect(pane.root.getByRole('group', { name: 'Connected' })).toHaveText('ABC');
  });

  await test.step('shared vim', async () => {
    await ada.run('vim -u NONE -N notes.txt');
    await bo.pane.shows(/^~$/m);
    await bo.run('ifrom Bo');
    await cy.pane.shows('from Bo');
    await cy.enter('from Cy');
    await ada.pane.shows('from Cy');
    await cy.key('Esc').tap();
  });

  await test.step('hand-over of the layout', async () => {
    const fit = ({ pane }: Desktop) => pane.button('Fit to my screen');
    const ofAda = await ada.pane.grid();
    await expectGrid(everyone, ofAda);
    await expect(fit(ada)).toBeHidden();

    await fit(cy).tap();
    await expect(fit(cy)).toBeHidden();
    await expect(fit(ada)).toBeVisible();
    await expectGrid(everyone, await cy.pane.grid());
    await cy.pane.choose('Leave');
    await expectGrid([ada, bo], ofAda);

    await ada.pane.choose('Leave');
    await expect(fit(bo)).toBeHidden();
    await ada.button('Team').click();
    await ada.dialog('Team Terminals').getByRole('button', { name: 'Team Terminal 1' }).click();
    await cy.chooseInDrawer('Team Terminal 1');
    for (const { pane } of everyone) await pane.shows(/^from Bo\nfrom Cy\n\n~$/m);
    await expectGrid(everyone, await bo.pane.grid());
  });

  await test.step('reactions', async () => {
    await cy.button('Emoji').tap();
    await expectFlash(everyone, /🚀.*Cy/, () => cy.button('rocket').tap());
    await bo.button('GIF').click();
    await expectFlash(everyone, /featured 1.*Bo/, () => bo.button('featured 1').click());
    await bo.run(':wq');
    await ada.pane.prompt();
    expect(readFileSync(join(server.workspace, 'notes.txt'), 'utf8')).toBe('from Bo\nfrom Cy\n\n');
  });

  await test.step('removal', async () => {
    await openChat(ada);
    await ada.button('Members').click();
    await ada.dialog('Members').getByRole('switch', { name: 'Cy' }).uncheck();
    await expect(cy.page.getByText(/no longer have access/).first()).toBeVisible();
    await expect(bo.pane.root.getByRole('group', { name: 'Connected' })).toHaveText('BA');
    await expect(await cy.openDrawer()).not.toContainText('Team Terminal 1');
    await ada.page.keyboard.press('Escape');
    await ada.button('Terminal').click();

    await bo.pane.button('More actions').click();
    await expect(bo.page.getByRole('menuitem', { name: 'Copy link' })).toBeVisible();
    await expect(bo.page.getByRole('menuitem', { name: 'End for everyone' })).toBeHidden();
    await ada.pane.choose('End for everyone');
    await ada.button('End for everyone').click();
    await expect(bo.pane.banners).toContainText('This Team Terminal has ended.');
  });
});
