// The sign-in page away from the server's own machine, where it waits for a press.
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { expect, Phone, PHONES, test } from '../../support/phone.ts';
import type { Team } from '../../support/wire.ts';
import { doubleTap } from './double-press.ts';

test.use({
  ...PHONES['390x844'],
  expectedErrors: NETWORK_ERRORS,
  // Chromium takes this name to loopback, and the server takes it for a public one.
  serverOptions: ({ link }, use) => use({ auth: 'accounts', args: ['--public-origin', `http://team.localhost:${link.port}`] }),
});

test('a double tap on Sign in signs the phone in, though the first tap has spent the link', async ({ server, link, alice, page }) => {
  const phone = await Phone.of(page);
  await page.goto(await server.signInLink());
  let submissions = 0;
  page.on('request', (request) => request.url().endsWith('/sign-in') && submissions++);

  const devices = async () => (await alice.call<Team>('team/overview')).devices;
  link.shape({ roundTripMs: 3000 });
  await doubleTap(phone, phone.button('Sign in'), async () => {
    await expect.poll(devices, { intervals: [20] }).toHaveLength(2);
    link.shape({});
  });
  await phone.pane.shows(/\S/);
  expect(submissions).toBe(2);
  expect(await devices()).toHaveLength(2);
});

test('Back after signing in, and a spent link, both lead on to the desktop', async ({ server, page }) => {
  const [phone, link] = [await Phone.of(page), await server.signInLink()];
  await page.goto(link);
  await phone.button('Sign in').tap();
  await phone.pane.prompt();
  for (const leave of [() => page.goBack(), () => page.goto(link)]) {
    await leave();
    await expect(page.getByRole('heading')).toHaveText('You are signed in as Admin');
    await page.getByRole('link', { name: 'Go to the desktop' }).tap();
    await phone.pane.prompt();
  }
});
