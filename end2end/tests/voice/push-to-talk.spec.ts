import { Phone, PHONES } from '../../support/phone.ts';
import { expect, test, type Caller } from '../../support/voice.ts';

async function joinWithTalkButton(speaker: Caller, listener: Caller) {
  await Promise.all([speaker.join(), listener.join()]);
  await speaker.choose('Push to talk');
  const expectTalking = (isTalking: boolean) => async () => {
    await expect(speaker.talkButton).toHaveAttribute('aria-pressed', String(isTalking));
    await expect.poll(() => speaker.tracks()).toEqual([isTalking ? 'on' : 'off']);
    await expect(listener.mark('alice', isTalking ? 'speaking' : 'muted')).toBeVisible();
    await listener.hears(isTalking ? { voices: 1 } : { silences: 1 });
  };
  await expectTalking(false)();
  return { isHeard: expectTalking(true), isSilent: expectTalking(false) };
}

test('the pointer, Space and Enter talk only while held, and a release that is never seen still ends it', async ({ caller }) => {
  const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
  const { isHeard, isSilent } = await joinWithTalkButton(alice, bob);
  const { mouse, keyboard } = alice.page;

  for (const key of ['Space', 'Enter']) {
    await test.step(key, async () => {
      await alice.talkButton.focus();
      await keyboard.down(key);
      await isHeard();
      await keyboard.up(key);
      await isSilent();
    });
  }
  await test.step('the focus moves while a key is down', async () => {
    await keyboard.down('Space');
    await isHeard();
    await alice.pane.input.focus();
    await isSilent();
    await keyboard.up('Space');
  });

  const releases = {
    'the pointer is let go somewhere else': () => mouse.move(100, 200).then(() => mouse.up()),
    'the window loses the focus': () => alice.page.evaluate(() => dispatchEvent(new Event('blur'))),
    'the page is hidden': () => alice.setHidden(true),
  };
  for (const [name, release] of Object.entries(releases)) {
    await test.step(name, async () => {
      await alice.talkButton.hover();
      await mouse.down();
      await isHeard();
      await expect(alice.pane.input, 'typing goes on while talking').toBeFocused();
      await release();
      await isSilent();
      await mouse.up();
    });
  }
  expect(await bob.microphoneRequests()).toBe(0);
});

test('a finger talks until it lifts, or the system cancels the touch', async ({ caller }) => {
  const [alice, bob] = await Promise.all([caller('alice', PHONES['390x844']), caller('bob')]);
  const { isHeard, isSilent } = await joinWithTalkButton(alice, bob);
  const phone = await Phone.of(alice.page);
  await phone.hold(alice.talkButton, isHeard);
  await isSilent();

  const { x, y } = (await alice.talkButton.boundingBox())!;
  await phone.devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: x + 20, y: y + 20 }] });
  await isHeard();
  await phone.devtools.send('Input.dispatchTouchEvent', { type: 'touchCancel', touchPoints: [] });
  await isSilent();
});
