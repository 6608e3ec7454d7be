import { expect, test } from '../../support/voice.ts';

test.use({ mediaFlags: ['--use-fake-ui-for-media-stream=deny'] });

test('a denied microphone gets a message in either mode, and leaves the person in the room, muted', async ({ caller }) => {
  const alice = await caller('alice');
  await alice.join();
  for (const mode of ['Open mic', 'Push to talk'] as const) {
    await alice.choose(mode);
    await expect(alice.pane.banners).toContainText('The microphone is blocked');
    await expect(alice.mark('alice', 'muted')).toBeVisible();
    await expect(alice.talkButton).toBeHidden();
    await alice.pane.button('Dismiss').click();
  }
  expect(await alice.microphoneRequests()).toBe(2);
  await alice.hasWorkingShell();
});
