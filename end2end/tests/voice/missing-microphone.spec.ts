import { expect, test } from '../../support/voice.ts';

test.use({ hasMicrophone: false });

test('a missing microphone gets a message', async ({ caller }) => {
  const alice = await caller('alice');
  await alice.join();
  await alice.choose('Open mic');
  await expect(alice.pane.banners).toContainText('No microphone was found');
  await expect(alice.mark('alice', 'muted')).toBeVisible();
  await alice.hasWorkingShell();
});
