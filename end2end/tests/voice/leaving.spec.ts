import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { expect, talk, test, type Caller } from '../../support/voice.ts';

async function expectHungUp(person: Caller): Promise<void> {
  await expect.poll(async () => [...new Set(await person.tracks())]).toEqual(['stopped']);
  await expect.poll(async () => [...new Set(await person.connections())]).toEqual(['closed']);
}

test('minimising and other tabs keep the call; leaving voice, the pane or the window ends it', async ({ caller, server, room }) => {
  const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
  const bothHear = () => Promise.all([alice.hears({ voices: 1 }), bob.hears({ voices: 1 })]);
  await talk(alice, bob);
  await alice.button('Minimise').click();
  await expect(alice.window).toBeHidden();
  await bothHear();
  await alice.page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'Terminal', exact: true }).click();
  await alice.button('New').click();
  await expect(alice.button('Leave voice')).toBeHidden();
  await alice.pane.prompt();
  await bothHear();
  expect(await alice.connections()).toEqual(['connected']);
  await alice.tab(/Team/).click();

  await alice.button('Leave voice').click();
  await expectHungUp(alice);
  await bob.hears({});
  for (const person of [alice, bob]) await expect(person.roster).toHaveText(['bob']);
  await alice.join();
  await Promise.all([alice.hears({ voices: 1 }), bob.hears({ silences: 1 })]);
  expect(await alice.microphoneRequests(), 'a second join starts muted too').toBe(1);
  await alice.choose('Open mic');
  await bothHear();
  for (const person of [alice, bob]) await expect(person.pane.banners).toBeEmpty();

  await alice.pane.choose('Leave');
  await expectHungUp(alice);
  await expect(bob.roster).toHaveText(['bob']);
  await bob.button('Close window').click();
  await expectHungUp(bob);
  expect(await server.person('bob').terminal(room)).toMatchObject({ status: 'running' });
});

test.describe('with a server that goes away', () => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test('a restart keeps the room, and the call rejoins', async ({ caller, server }) => {
    const pair = await Promise.all([caller('alice'), caller('bob')]);
    await talk(...pair);
    await server.restartInPlace();
    for (const person of pair) await expect.poll(() => person.connections()).toEqual(['closed', 'connected']);
    await Promise.all(pair.map((person) => person.hears({ voices: 1 })));
  });
});

test.describe('with requests that fail', () => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('a reconnect rejoins, with the microphone off until then', async ({ caller, link }) => {
    const pair = await Promise.all([caller('alice'), caller('bob')]);
    await talk(...pair);
    link.refuse();
    link.cut();
    for (const person of pair) {
      await expect(person.connection).toHaveText('Reconnecting');
      await expect.poll(() => person.tracks()).toEqual(['off']);
      // Notes how the microphone stood when the page asked to join, which is before signalling is ready.
      await person.page.evaluate(() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) {
          if (String(data).includes('voice_join')) document.body.dataset.joinedWithMicrophone = String(recorded.tracks[0].enabled);
          send.call(this, data);
        };
      });
    }
    link.restore();
    await Promise.all(pair.map((person) => person.hears({ voices: 1 })));
    for (const person of pair) {
      await expect(person.page.locator('body')).toHaveAttribute('data-joined-with-microphone', 'false');
      await expect(person.roster).toHaveCount(2);
      expect(await person.microphoneRequests()).toBe(1);
      await expect(person.pane.banners).toBeEmpty();
    }
  });

  test("someone who loses access drops out of everyone's mesh, and an ended shell ends the call", async ({ caller, server, alice: owner }) => {
    await Promise.all(['bob', 'carol'].map((name) => server.person(name).terminals()));
    const channel = await owner.call('channels/create', { name: 'ops', audience: 'restricted', member_ids: ['bob', 'carol'] });
    const { id } = await owner.call<{ id: string }>('terminals/create', { scope: 'team', channel_id: channel.id });
    const [alice, bob, carol] = await Promise.all(['alice', 'bob', 'carol'].map((name) => caller(name, { terminalId: id })));
    await talk(alice, bob, carol);

    // The others must hang up even if her page does not.
    await carol.page.evaluate(() => {
      for (const connection of recorded.connections) connection.close = () => {};
    });
    await owner.call('channels/remove_member', { channel_id: channel.id, user_id: 'carol' });
    await expect.poll(() => carol.tracks()).toEqual(['stopped']);
    for (const person of [alice, bob]) {
      await expect(person.roster).toHaveCount(2);
      expect((await person.connections()).sort()).toEqual(['closed', 'connected']);
    }
    await Promise.all([alice.hears({ voices: 1 }), bob.hears({ voices: 1 })]);

    await alice.pane.input.focus();
    await alice.run('exit');
    for (const person of [alice, bob]) {
      await expectHungUp(person);
      await expect(person.button('Join voice')).toBeDisabled();
      await expect(person.roster).toHaveCount(0);
    }
  });
});
