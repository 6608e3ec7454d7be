import { expect, test } from '../../support/voice.ts';

test.use({ isAllowedAtOnce: false });

test('a call that only real addresses can carry connects once the microphone is allowed', async ({ caller }) => {
  const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
  for (const person of [alice, bob]) {
    // Loopback stands for a VPN. Chromium offers it only to a connection that was made with the permission.
    await person.page.evaluate(() => {
      const add = RTCPeerConnection.prototype.addIceCandidate;
      RTCPeerConnection.prototype.addIceCandidate = async function (candidate) {
        if (candidate.candidate.includes(' 127.0.0.1 ')) await add.call(this, candidate);
      };
    });
    await person.join();
  }
  await expect.poll(() => bob.page.evaluate(() => recorded.connections[0]?.remoteDescription?.type)).toBe('answer');
  expect(await bob.connections()).not.toContain('connected');

  await alice.page.context().grantPermissions(['microphone']);
  await alice.choose('Open mic');
  await bob.hears({ voices: 1 });
  expect(await bob.connections()).toEqual(['closed', 'connected']);

  await bob.page.context().grantPermissions(['microphone']);
  await bob.choose('Open mic');
  await alice.hears({ voices: 1 });
  expect(await alice.connections(), 'one that works is left alone').toEqual(['closed', 'connected']);
});
