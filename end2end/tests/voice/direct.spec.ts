import { expect, test } from '../../support/voice.ts';

test('three people who join at once are muted, and then hear each other in every direction', async ({ caller }) => {
  const names = ['alice', 'bob', 'carol'];
  const everyone = await Promise.all(names.map((name) => caller(name)));
  await Promise.all(everyone.map((person) => person.button('Join voice').dispatchEvent('click')));
  await Promise.all(everyone.map((person) => person.hears({ silences: 2 })));
  for (const person of everyone) {
    for (const name of names) await expect(person.mark(name, 'muted')).toBeVisible();
    expect(await person.microphoneRequests()).toBe(0);
  }

  // One at a time, so that each sound has only one possible source.
  for (const [turn, speaker] of everyone.entries()) {
    await speaker.choose('Open mic');
    await Promise.all(everyone.map((person) => person.hears(person === speaker ? { silences: 2 } : { voices: 1, silences: 1 })));
    for (const person of everyone) await expect(person.mark(names[turn], 'speaking')).toBeVisible();
    for (const later of everyone.slice(turn + 1)) expect(await later.microphoneRequests()).toBe(0);
    await speaker.choose('Muted');
    await expect.poll(() => speaker.tracks()).toEqual(['stopped']);
    for (const person of everyone) await expect(person.mark(names[turn], 'muted')).toBeVisible();
  }

  await Promise.all(everyone.map((person) => person.hears({ silences: 2 })));
  for (const person of everyone) {
    expect(await person.page.evaluate(() => recorded.connections.map((each) => each.getConfiguration().iceServers))).toEqual([[], []]);
    await expect(person.pane.banners).toBeEmpty();
  }
});

test('an open microphone that picks up nothing is not marked as speaking', async ({ caller }) => {
  const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
  await Promise.all([alice.join(), bob.join()]);
  await alice.choose('Open mic');
  await expect(bob.mark('alice', 'speaking')).toBeVisible();
  await alice.page.evaluate(() => (recorded.tracks[0].enabled = false));
  for (const person of [alice, bob]) await expect(person.mark('alice', 'microphone on')).toBeVisible();
});
