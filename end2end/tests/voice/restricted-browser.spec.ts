import { expect, test } from '../../support/voice.ts';

const INSECURE_HOST = 'insecure.test';

test.use({ mediaFlags: ['--autoplay-policy=user-gesture-required', `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`] });

test('blocked sound gets a button that plays it', async ({ caller }) => {
  const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
  // Whatever Playwright does in a page counts as a gesture, so this one is watched through DevTools.
  const devtools = await alice.page.context().newCDPSession(alice.page);
  const evaluate = async (expression: string) => (await devtools.send('Runtime.evaluate', { expression })).result.value;
  await alice.join();
  await expect.poll(() => evaluate('navigator.userActivation.isActive')).toBe(false);
  await bob.join();
  await bob.choose('Open mic');
  await expect.poll(() => evaluate('document.body.innerText')).toContain('Sound is blocked');
  await alice.button('Sound is blocked. Play it').click();
  await alice.hears({ voices: 1 });
  await expect(alice.button('Sound is blocked. Play it')).toBeHidden();
  await alice.hasWorkingShell();
});

test.describe('over plain HTTP', () => {
  test.use({ serverOptions: ({ link }, use) => use({ args: ['--public-origin', `http://${INSECURE_HOST}:${link.port}`] }) });

  test('a person is told that speaking needs HTTPS, and is still connected to the others', async ({ caller }) => {
    const [alice, bob] = await Promise.all([caller('alice'), caller('bob')]);
    await Promise.all([alice.join(), bob.join()]);
    await expect(alice.pane.banners).toContainText('only over HTTPS');
    await alice.pane.button('Dismiss').click();
    await alice.choose('Open mic');
    await expect(alice.pane.banners).toContainText('only over HTTPS');
    await expect.poll(() => alice.connections()).toEqual(['connected']);
    await expect(bob.mark('alice', 'muted')).toBeVisible();
    await alice.hasWorkingShell();
  });
});
