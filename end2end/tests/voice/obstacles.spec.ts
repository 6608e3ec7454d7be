import { Viewer } from '../../support/socket.ts';
import { expect, test } from '../../support/voice.ts';

test('a ninth device is told that the room is full, and gets in once there is a place', async ({ caller, alice, room }) => {
  const eight = await Promise.all(Array.from({ length: 8 }, () => Viewer.connect(alice, room)));
  eight.forEach((viewer) => viewer.send({ type: 'voice_join' }));
  const bob = await caller('bob');
  await expect(bob.roster).toHaveCount(8);
  await bob.join();
  await expect(bob.pane.banners).toContainText('The voice room is full');
  await expect(bob.button('Join voice')).toBeEnabled();
  expect(await bob.connections()).toEqual([]);
  await bob.hasWorkingShell();

  await eight[0].close();
  await expect(bob.roster).toHaveCount(7);
  await bob.join();
  await expect(bob.mark('bob', 'muted')).toBeVisible();
  expect(await bob.connections()).toHaveLength(7);
});

test.describe('on a slow network', () => {
  test.use({ behindLink: true });

  test('someone who leaves just as a person joins causes no warning', async ({ caller, alice, room, link }) => {
    const leaver = await Viewer.connect(alice, room);
    leaver.send({ type: 'voice_join' });
    const bob = await caller('bob');
    link.shape({ roundTripMs: 1000 });
    await bob.join();
    await bob.page.waitForFunction(() => recorded.connections[0]?.localDescription);
    // His offer is still on its way.
    leaver.send({ type: 'voice_leave' });
    await expect(bob.roster).toHaveText(['bob']);
    await bob.hasWorkingShell();
    await expect(bob.pane.banners).toBeEmpty();
  });
});
