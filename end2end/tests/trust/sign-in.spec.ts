// Signing in has no dead end, and never makes one someone else.
import { Person } from '../../support/api.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Desktop } from '../../support/desktop.ts';
import { PHONES } from '../../support/phone.ts';
import { command, expect, test } from '../../support/team.ts';
import type { SignInLink } from '../../support/wire.ts';
import { expectError } from '../server/refusals.ts';

const ANDROID = { ...PHONES['390x844'], userAgent: 'Mozilla/5.0 (Android 15) Firefox/140.0' };

test.use({ expectedErrors: NETWORK_ERRORS, plainShell: false });

async function expectSignedInAs(desktop: Desktop, name: string): Promise<void> {
  await desktop.button('Settings').click();
  await expect(desktop.dialog('Settings')).toContainText(`Signed in as ${name}`);
}

test('the pages and the commands say whose link it is, and how to name someone else', async ({ server, enrol }) => {
  await enrol('Bo');
  expect((await server.request('/')).text).toMatch(/neural-terminal link NAME.*Without a name, the link is the first administrator/s);
  const cases = [
    [['link'], 'Admin', /signs in as Admin, an administrator.*neural-terminal link NAME/],
    [['link', 'Bo'], 'Bo', /signs in as Bo, a member/],
    [['invite', 'Cy'], 'Cy', /signs in as Cy/],
  ] as const;
  for (const [args, name, note] of cases) {
    const { stdout, stderr } = await command(server, ...args);
    expect(stdout, 'a script gets only the link').toMatch(/^http\S+\n$/);
    expect(stderr).toMatch(note);
    const { text } = await server.request(`/sign-in${new URL(stdout).search}`);
    expect(text).toMatch(new RegExp(`signs in one browser as ${name}.*Not ${name}\\?.*neural-terminal link NAME`, 's'));
  }
});

test('a disabled person is told so, and People gives a link once they are enabled, or have lost their device', async ({ server, desktop, page, admin, enrol, browserOf }) => {
  const member = await enrol('Bo');
  const bo = await browserOf(member);
  await bo.open(server.origin);
  await bo.run('echo kept-$((6*7))');
  await bo.pane.shows('kept-42');
  await admin.call('users/set_disabled', { user_id: member.id, disabled: true });
  await expect(bo.page.getByRole('alert')).toContainText('An administrator has disabled your account');
  await bo.page.getByRole('link', { name: 'Sign in again' }).click();
  await expect(bo.page.getByRole('heading')).toHaveText('Your account is disabled');

  await desktop.button('Settings').click();
  await desktop.button('People').click();
  const row = desktop.dialog('People').getByRole('listitem').filter({ hasText: 'Bo' });
  const choose = async (name: string) => {
    await row.getByRole('button', { name: 'Manage' }).click();
    await page.getByRole('menuitem', { name }).click();
  };
  const newLink = async () => {
    await choose('New sign-in link');
    await expect(desktop.dialog('Make a sign-in link for Bo?')).toContainText('signed out of every device');
    await desktop.button('Make link').click();
    return page.getByLabel('Sign-in link', { exact: true }).inputValue();
  };
  await choose('Enable');
  await expect(row).not.toContainText('Disabled');
  expectError(await member.callRaw('team/overview'), 401);
  await bo.open(await newLink());
  await bo.pane.shows('kept-42');
  await expect(page.getByLabel('Sign-in link', { exact: true })).toBeHidden();

  const replacement = await server.signIn(await newLink());
  await expect(bo.page.getByRole('alert'), 'the lost device').toContainText('You no longer have access');
  expect(await replacement.call('team/overview')).toMatchObject({ devices: [{ is_current: true }] });
});

test('only an administrator makes a new sign-in link, and only for someone else who is enabled', async ({ server, admin, enrol }) => {
  const [bo, cy] = [await enrol('Bo'), await enrol('Cy')];
  const reset = (by: Person, user_id: string) => by.callRaw('users/reset_sign_in', { user_id });
  expectError(await reset(bo, cy.id), 403);
  expectError(await reset(admin, admin.id), 409);
  expectError(await reset(admin, 'nobody'), 404);
  await cy.overview();
  await admin.call('users/set_disabled', { user_id: cy.id, disabled: true });
  expectError(await reset(admin, cy.id), 409);

  const [older, newer] = [await reset(admin, bo.id), await reset(admin, bo.id)].map(({ body }) => String(body?.link));
  expect((await server.redeem(older)).status).toBe(401);
  await server.signIn(newer);
});

test('an administrator who opens an invitation is asked, and another tab learns of a switch', async ({ server, desktop, context, admin }) => {
  const { link } = await admin.call<SignInLink>('users/invite', { name: 'Bo' });
  const other = new Desktop(await context.newPage());
  await other.page.goto(link);
  await expect(other.page.getByRole('heading')).toHaveText('This link is for Bo');
  await other.page.getByRole('link', { name: 'Stay signed in as Admin' }).click();
  await expectSignedInAs(other, 'Admin');
  expect((await admin.overview()).users).toMatchObject([{}, { name: 'Bo', invited: true }]);

  await other.page.goto(link);
  await other.button('Sign in as Bo').click();
  await expectSignedInAs(other, 'Bo');
  await expect(desktop.page.getByRole('heading')).toHaveText('Someone else is signed in');
  await expect(desktop.pane.host).toHaveCount(0);
  expect((await admin.overview()).devices, 'the browser has left Admin’s devices').toHaveLength(1);
  await expect(other.page).toHaveURL(`${server.origin}/`);
});

test('a phone that scans twice has one row, which can be named, and signing that out disconnects it', async ({ server, desktop, page, admin, browserOf }) => {
  const phone = await browserOf(new Person(server, {}), ANDROID);
  await desktop.button('Settings').click();
  await desktop.button('Your devices').click();
  for (let scans = 0; scans < 2; scans++) {
    await desktop.button('Add a phone').click();
    await phone.page.goto(await page.getByLabel('Sign-in link').inputValue());
    await phone.pane.shows(/\S/);
    await expect(page.getByLabel('Sign-in link')).toBeHidden();
  }
  await expect(desktop.button('Sign out Firefox on Android')).toHaveCount(1);

  await desktop.button('Rename Firefox on Android').click();
  await desktop.dialog('Rename device').getByLabel('Name').fill('<b>Work</b> phone');
  await page.keyboard.press('Enter');
  await desktop.button('Sign out <b>Work</b> phone').click();
  await expect(phone.page.getByRole('alert')).toContainText('You no longer have access');
  expect(JSON.stringify((await admin.overview()).devices)).not.toMatch(/Android|Work/);
});

test('a device’s name is its own person’s to set, and lasts through a restart', async ({ server, admin, enrol }) => {
  const bo = await enrol('Bo');
  const [{ id: device_id }] = (await bo.overview()).devices;
  await bo.call('devices/rename', { device_id, name: 'Laptop' });
  expectError(await admin.callRaw('devices/rename', { device_id, name: 'Mine' }), 404);
  for (const name of [' ', 'x'.repeat(5000)]) expectError(await bo.callRaw('devices/rename', { device_id, name }), 400);
  await server.restart();
  expect((await bo.overview()).devices).toMatchObject([{ name: 'Laptop' }]);
});
