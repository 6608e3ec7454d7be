// Editing, deleting and finding messages, and putting a channel aside.
import { audit } from '../../support/audit.ts';
import { PHONES } from '../../support/phone.ts';
import { expect, openChat, openWideChat, test } from '../../support/team.ts';
import type { MessagePage } from '../../support/wire.ts';

test('only its author changes a message, and a deleted one keeps no text', async ({ admin, enrol, server }) => {
  const ada = await enrol('Ada');
  const channel = await ada.channel();
  const target = { channel_id: channel.id, number: (await ada.say(channel, 'hunter2')).number };
  for (const name of ['edit', 'delete']) expect((await admin.callRaw(`messages/${name}`, { ...target, text: 'mine' })).status).toBe(403);
  expect((await ada.callRaw('messages/edit', { ...target, text: ' ' })).status).toBe(400);
  expect(await ada.call('messages/edit', { ...target, text: 'hunter3' })).toMatchObject({ text: 'hunter3', revision: 1 });
  for (let press = 0; press < 2; press++) expect(await ada.call('messages/delete', target)).toMatchObject({ text: '', html: '', revision: 2 });
  expect((await ada.callRaw('messages/edit', { ...target, text: 'back' })).body).toMatchObject({ code: 'wrong_state' });

  await server.restart();
  expect(await admin.messages(channel)).toMatchObject([{ number: 1, text: '' }]);
  expect(await admin.channel()).toMatchObject({ revision: 2 });
  expect(await admin.call('messages/search', { query: 'hunter' })).toMatchObject({ messages: [] });
});

test('a search takes words as text, in any case, and only in one\'s own channels', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  await ada.say(await ada.restrictedChannel('Hidden', []), 'Élan at 100%');
  for (const text of ['the ÉLAN is 100% there', 'élan at 1000']) await ada.say(await ada.channel(), text);
  const found = async (query: string) => (await admin.call<MessagePage>('messages/search', { query })).messages.map(({ text }) => text);
  expect(await found(' 100%  élan ')).toEqual(['the ÉLAN is 100% there']);
  expect(await found('élan')).toHaveLength(2);
  expect(await found('" OR _')).toEqual([]);
});

test('a disabled member can be removed, and a disabled creator\'s channel has a manager', async ({ admin, enrol }) => {
  const [ada, bob, cy] = [await enrol('Ada'), await enrol('Bob'), await enrol('Cy')];
  const { id: channel_id } = await ada.restrictedChannel('Ops', [bob, cy]);
  await admin.call('users/set_disabled', { user_id: ada.id, disabled: true });
  const seen = [await bob.channel('Ops'), await cy.channel('Ops')];
  expect(seen.filter(({ can_manage }) => can_manage)).toMatchObject([{ disabled_member_ids: [ada.id] }]);
  await (seen[0].can_manage ? bob : cy).call('channels/remove_member', { channel_id, user_id: ada.id });
  await admin.call('users/set_disabled', { user_id: ada.id, disabled: false });
  expect((await bob.channel('Ops')).member_ids).not.toContain(ada.id);

  await bob.call('channels/leave', { channel_id });
  expect(await cy.channel('Ops')).toMatchObject({ can_manage: true });
  expect((await cy.callRaw('channels/leave', { channel_id })).body).toMatchObject({ code: 'wrong_state' });
});

test('an archived channel is read, and takes nothing new', async ({ admin, enrol }) => {
  const ada = await enrol('Ada');
  const channel = await admin.restrictedChannel('Ops', [ada]);
  const channel_id = channel.id;
  await ada.say(channel, 'Kept');
  expect((await ada.callRaw('channels/archive', { channel_id })).status).toBe(403);
  await admin.call('channels/archive', { channel_id });
  const { id: terminal_id } = await ada.createTerminal();
  for (const [name, body] of Object.entries({ 'messages/send': { text: 'New' }, 'terminals/create': { scope: 'team' }, 'terminals/share': { terminal_id } })) {
    expect((await ada.callRaw(name, { channel_id, ...body })).body, name).toMatchObject({ code: 'wrong_state' });
  }
  expect(await ada.messages(channel)).toMatchObject([{ text: 'Kept' }]);
});

for (const [name, screen] of Object.entries({ desktop: { viewport: { width: 1440, height: 900 } }, phone: PHONES['390x844'] })) {
  test.describe(name, () => {
    test('a name is completed, and an edit and a deletion reach everyone', async ({ admin, enrol, visit }) => {
      const ada = await enrol('Ada Lovelace');
      const [author, reader] = [await visit(admin, await admin.createTerminal(), screen), await visit(ada, await ada.createTerminal())];
      const [own, other] = [await openChat(author), await openChat(reader)];
      const box = own.getByRole('textbox');
      await box.pressSequentially('Ask @a');
      await expect(own.getByRole('option')).toHaveText([/Alshival$/, /Ada Lovelace$/]);
      await audit(author.page, 'completion');
      await box.pressSequentially('d');
      await box.press('Enter');
      await expect(box).toHaveValue('Ask @Ada Lovelace ');
      await own.getByRole('button', { name: 'Send' }).click();
      await expect(other.getByRole('log')).toContainText('Ask @Ada Lovelace');

      const choose = async (item: string) => {
        await own.locator('.message').hover();
        await own.getByRole('button', { name: 'Edit or delete' }).click();
        await author.page.getByRole('menuitem', { name: item }).click();
      };
      await choose('Edit');
      await expect(own.getByRole('textbox', { name: 'Edit the message' })).toBeFocused();
      await own.getByRole('textbox', { name: 'Edit the message' }).fill('Ask nobody');
      await audit(author.page, 'editing');
      await own.getByRole('button', { name: 'Save' }).click();
      await expect(other.locator('.message')).toContainText(/Ask nobody\s*edited/);
      await expect(other.getByRole('button', { name: 'Edit or delete' })).toHaveCount(0);
      await audit(author.page, 'edited');
      await choose('Delete');
      await author.dialog('Delete this message?').getByRole('button', { name: 'Delete' }).click();
      await expect(other.locator('.message')).toContainText('This message was deleted.');
    });

    test('a search goes to an old message in another channel', async ({ admin, enrol, visit }) => {
      const writers = [admin, await enrol('Ada'), await enrol('Bob'), await enrol('Cy')];
      const channel = await admin.restrictedChannel('Ops', writers.slice(1));
      await admin.say(channel, 'The needle is here');
      for (let number = 0; number < 64; number++) await writers[number % 4].say(channel, `Hay ${number}`);
      await admin.say(channel, 'Read up to here');
      const desktop = await visit(admin, await admin.createTerminal(), screen);
      const chat = await openChat(desktop);
      await chat.getByRole('button', { name: 'Search messages' }).click();
      await desktop.page.getByRole('searchbox', { name: 'Search messages' }).fill('NEEDLE');
      const result = desktop.dialog('Search').getByRole('button', { name: /#Ops/ });
      await expect(result).toBeVisible();
      await audit(desktop.page, 'search');
      await result.click();
      await expect(chat.locator('.message', { hasText: 'The needle' })).toBeInViewport();
      await audit(desktop.page, 'found');
    });
  });
}

test('a channel is left and joined, archived and brought back, and its name is known to be taken', async ({ admin, visit }) => {
  const desktop = await visit(admin, await admin.createTerminal());
  const chat = await openWideChat(desktop);
  await chat.getByRole('button', { name: 'Members' }).click();
  await desktop.button('Leave channel').click();
  await expect(chat).toContainText('You have left this channel.');
  await audit(desktop.page, 'left');
  await desktop.button('Join').click();
  await chat.getByRole('button', { name: 'Members' }).click();
  await audit(desktop.page, 'members');
  await desktop.button('Archive channel').click();
  await desktop.button('Archive').click();
  await expect(chat).toContainText('This channel is archived.');
  await desktop.button('Unarchive').click();
  await expect(chat.getByRole('textbox')).toBeVisible();

  await chat.getByRole('button', { name: 'New channel', exact: true }).click();
  await desktop.page.keyboard.insertText(' #everyone');
  await expect(desktop.dialog('New channel')).toContainText('A channel is called Everyone already.');
});
