// A call shows what is true, wherever its person goes.
import { PHONES } from '../../support/phone.ts';
import { openChat } from '../../support/team.ts';
import { Caller, expect, test } from '../../support/voice.ts';

const sign = ({ page }: Caller) => page.getByRole('status').filter({ hasText: 'Microphone on' });

test('an open microphone shows in other tabs and apps, and its Mute silences it', async ({ caller, alice: person }) => {
  await person.createTerminal({ title: 'Mine' });
  const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
  await Promise.all([alice.join(), bob.join()]);
  await expect(sign(alice)).toBeHidden();
  await alice.choose('Open mic');
  await bob.hears({ voices: 1 });

  await person.call('users/rename', { user_id: 'alice', name: 'Alicia' });
  await expect(bob.roster.filter({ hasText: 'Alicia' }), 'a renamed caller').toBeVisible();

  for (const goAway of [() => alice.tab('Mine').click(), () => alice.button('Minimise').click(), () => openChat(alice)]) {
    await goAway();
    await expect(sign(alice)).toContainText('Microphone on in Team Terminal 1');
    await expect(alice.button('Mute')).toBeInViewport();
  }
  await alice.button('Mute').click();
  await expect(sign(alice)).toBeHidden();
  await expect(bob.mark('Alicia', 'muted')).toBeVisible();
  await expect.poll(() => alice.tracks()).toEqual(['stopped']);
});

test('on a small phone, Mute stays in reach with the keyboard up', async ({ caller }) => {
  const alice = await caller('alice', PHONES['320x568']);
  await alice.join();
  await alice.choose('Open mic');
  await expect.poll(() => alice.tracks()).toEqual(['on']);
  await alice.page.setViewportSize({ width: 320, height: 330 });
  await expect(alice.button('Mute')).toBeInViewport({ ratio: 1 });
  await alice.button('Mute').tap();
  await expect.poll(() => alice.tracks()).toEqual(['stopped']);
});

test('joining a call leaves the last one, in this browser tab or another', async ({ server, caller, room, alice: person }) => {
  await person.createTerminal({ scope: 'team', title: 'Second' });
  const alice = await caller('alice');
  await alice.join();
  await alice.choose('Open mic');
  await expect.poll(() => alice.tracks()).toEqual(['on']);
  await alice.button('Team').click();
  await alice.dialog('Team Terminals').getByRole('button', { name: 'Second' }).click();
  await alice.paneNamed('Second').prompt();
  await alice.join();
  await expect(alice.toasts).toContainText('You left the call in Team Terminal 1');
  await alice.choose('Open mic');
  await expect(sign(alice)).toContainText('Second');
  await expect.poll(() => alice.tracks()).toEqual(['stopped', 'on']);

  const other = new Caller(await alice.page.context().newPage());
  await other.open(`${server.origin}/t/${room}`);
  await other.join();
  await expect(other.roster).toHaveCount(1);
  await expect.poll(() => alice.tracks()).toEqual(['stopped', 'stopped']);
  await expect(alice.button('Join voice')).toBeVisible();
});

test('the warning of a blocked microphone goes once it is allowed, or the call is left', async ({ caller }) => {
  const alice = await caller('alice');
  const beBlocked = async () => {
    // Chromium's flag holds for the whole browser, so one refusal is played here.
    await alice.page.evaluate(() => {
      const { mediaDevices } = navigator;
      const allowed = mediaDevices.getUserMedia;
      mediaDevices.getUserMedia = () => {
        mediaDevices.getUserMedia = allowed;
        return Promise.reject(new DOMException('Permission denied', 'NotAllowedError'));
      };
    });
    await alice.choose('Open mic');
    await expect(alice.pane.banners).toContainText('The microphone is blocked');
    await expect(sign(alice)).toBeHidden();
  };
  await alice.join();
  await beBlocked();
  await alice.choose('Open mic');
  await expect.poll(() => alice.tracks()).toEqual(['on']);
  await expect(alice.pane.banners).toBeEmpty();

  await alice.choose('Muted');
  await beBlocked();
  await alice.button('Leave voice').click();
  await expect(alice.pane.banners).toBeEmpty();
});
