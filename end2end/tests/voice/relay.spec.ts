import { EXTERNAL_IP } from '../../support/coturn.ts';
import { expect, talk, test } from '../../support/voice.ts';

const FIREWALLED = { relayOnly: true };

test.describe('over UDP', () => {
  test.use({ serverOptions: ({ coturn }, use) => use(coturn.serverOptions('udp')) });

  test('three people hear each other in every direction through a relay behind NAT', async ({ caller, coturn }) => {
    await coturn.start();
    const everyone = await Promise.all(['alice', 'bob', 'carol'].map((name) => caller(name, FIREWALLED)));
    await talk(...everyone);
    const relayed = { address: EXTERNAL_IP, relayProtocol: 'udp' };
    for (const person of everyone) expect(await person.paths()).toMatchObject([relayed, relayed]);
    const [alice, ...others] = everyone;
    await alice.choose('Muted');
    await Promise.all([alice.hears({ voices: 2 }), ...others.map((person) => person.hears({ voices: 1, silences: 1 }))]);
  });
});

test.describe('over TCP', () => {
  test.use({ serverOptions: ({ coturn }, use) => use(coturn.serverOptions('tcp')) });

  test('a path that fails is reported, and an ICE restart brings the sound back', async ({ caller, coturn }) => {
    await coturn.start();
    const pair = await Promise.all([caller('alice', FIREWALLED), caller('bob', FIREWALLED)]);
    await talk(...pair);
    expect(await pair[0].paths()).toMatchObject([{ relayProtocol: 'tcp' }]);

    // The new relay knows none of the old allocations.
    await coturn.stop();
    await coturn.start();
    const warnings = pair.map((person) => person.pane.banners.getByText('directly or through the relay'));
    await Promise.any(pair.map((person) => person.page.waitForFunction(() => document.body.textContent.includes('Voice cannot reach'))));
    await Promise.all(pair.map((person) => person.hears({ voices: 1 })));
    for (const person of pair) expect(await person.connections()).toEqual(['connected']);
    for (const warning of warnings) await expect(warning).toBeHidden();
  });
});

test('with no relay and no direct path, both are told that a relay is needed, until the call ends', async ({ caller }) => {
  const [alice, bob] = await Promise.all([caller('alice', FIREWALLED), caller('bob', FIREWALLED)]);
  await Promise.all([alice.join(), bob.join()]);
  await expect(alice.pane.banners).toContainText(/bob.*A relay is needed/, { timeout: 30_000 });
  await expect(bob.pane.banners).toContainText(/alice.*A relay is needed/);
  await alice.hasWorkingShell();
  await bob.button('Leave voice').click();
  for (const person of [alice, bob]) await expect(person.pane.banners).toBeEmpty();
});
