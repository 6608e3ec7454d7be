import { audit } from '../../support/audit.ts';
import { LAPTOP, PHONES } from '../../support/phone.ts';
import { Viewer } from '../../support/socket.ts';
import { expect, test } from '../../support/voice.ts';

const OTHERS = ['bob', 'carol', 'dmitri', 'eun-ji', 'farah', 'gus', 'a-colleague-with-a-very-long-name'];

for (const [size, screen] of Object.entries({ '1440x900': LAPTOP, ...PHONES })) {
  test.describe(size, () => {
    test('the controls of a full room fit, and are accessible', async ({ caller, server, room }) => {
      for (const [index, name] of OTHERS.entries()) {
        const viewer = await Viewer.connect(server.person(name), room);
        viewer.send({ type: 'voice_join' });
        viewer.send({ type: 'voice_mute', muted: index % 2 === 0 });
      }
      const alice = await caller('alice', screen);
      await alice.join();
      await alice.choose('Push to talk');
      await expect(alice.roster).toHaveCount(8);
      await alice.talkButton.focus();
      await alice.page.keyboard.down('Space');
      await expect(alice.mark('alice', 'speaking')).toBeVisible();
      await audit(alice.page, 'talking');
      await alice.page.keyboard.up('Space');
      await alice.button('Voice settings').click();
      await expect(alice.page.getByRole('menuitemradio', { checked: true })).toHaveText('Push to talk');
      await audit(alice.page, 'settings');
    });
  });
}

test('the keyboard keeps its place when it joins and leaves', async ({ caller }) => {
  const alice = await caller('alice');
  await expect(alice.pane.input).toBeFocused();
  await alice.button('Join voice').press('Enter');
  await expect(alice.button('Leave voice')).toBeFocused();
  await alice.page.keyboard.press('Enter');
  await expect(alice.button('Join voice')).toBeFocused();
});
