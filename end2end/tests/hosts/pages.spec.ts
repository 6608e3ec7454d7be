// What a person sees of restarts, lost hosts and other machines.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import { Phone } from '../../support/phone.ts';
import { snapshots } from '../../support/agent.ts';
import { expect, test } from './fixtures.ts';

test.use({ plainShell: false, expectedErrors: NETWORK_ERRORS });

test('an open page rides out a restart and a crash, with vim as it was', async ({ server, admin, browserOf }) => {
  const desktop = await browserOf(admin);
  await desktop.open(server.origin);
  await desktop.run('vim -u NONE -N');
  await desktop.pane.shows(/^~$/m);
  await desktop.page.keyboard.type('ione');
  let text = 'one';
  for (const interrupt of [() => server.restartInPlace(), () => server.restart('SIGKILL')]) {
    await desktop.pane.shows(text);
    await expect.poll(() => snapshots(admin)).toHaveLength(1);
    await Promise.all([desktop.page.waitForEvent('websocket', (socket) => socket.url().endsWith('/socket')), interrupt()]);
    await expect.poll(() => snapshots(admin), 'Alshival still knows which terminal is in use').toHaveLength(1);
    await expect(desktop.connection).toHaveText('Connected');
    await desktop.page.keyboard.type(' more');
    text += ' more';
  }
  await desktop.pane.shows(text);
  await expect(desktop.page.getByRole('tab')).toHaveCount(1);
  await expect(desktop.pane.banners).not.toContainText('fresh');
});

test('a terminal whose host died has a fresh shell under a banner, in the same pane', async ({ server, admin, browserOf }) => {
  const desktop = await browserOf(admin);
  await desktop.open(server.origin);
  await desktop.add('Split beside', 'Terminal 2');
  await desktop.run('cd /usr; echo old-$((6*7))');
  await expect(desktop.statusBar.locator('.status-folder')).toHaveText('/usr');

  process.kill(server.hostPids[0], 'SIGKILL');

  for (const name of ['Terminal 1', 'Terminal 2']) await expect(desktop.paneNamed(name).banners).toContainText('nothing was rerun');
  await expect.poll(() => desktop.pane.text()).not.toContain('old-42');
  await desktop.pane.prompt();
  await audit(desktop.page, 'revived');
  await desktop.run('echo in-$PWD');
  await desktop.pane.shows('in-/usr');
  await expect(desktop.pane.banners).toBeEmpty();
});

test('a machine is added in Settings, used, missed and removed', async ({ server, admin, browserOf, machineOf, uplink }) => {
  const desktop = await browserOf(admin);
  const { page } = desktop;
  await desktop.open(server.origin);
  await expect(desktop.button('New on a machine')).toBeHidden();
  await desktop.button('Settings').click();
  await desktop.button('Machines').click();
  const sheet = desktop.dialog('Machines');
  await expect(sheet).toContainText('Whoever controls this server gets a shell on it');
  await sheet.getByLabel('Name of the machine').fill('GPU box');
  await page.keyboard.press('Enter');
  const token = /TOKEN=(\w+)/.exec(await sheet.locator('pre').innerText())?.[1];
  await audit(page, 'machine-command');
  const box = machineOf(admin, { via: uplink, shell: 'zsh' });
  box.start(token);
  await expect(sheet.getByRole('listitem')).toContainText('GPU boxOnline');
  await expect(sheet.locator('pre')).toBeHidden();
  await audit(page, 'machines');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');

  await desktop.button('New on a machine').click();
  await audit(page, 'machine-menu');
  await page.getByRole('menuitem', { name: 'New terminal on GPU box' }).click();
  await desktop.paneNamed('Terminal 2').prompt();
  const split = await desktop.add('Split beside', 'Terminal 3');
  await expect(split.root.locator('.pane-header')).toContainText('GPU box');
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), split.choose('Upload files')]);
  await chooser.setFiles({ name: 'data.csv', mimeType: 'text/csv', buffer: Buffer.from('1,2') });
  await split.shows('uploads/data.csv');
  expect(existsSync(join(box.workspace, 'uploads/data.csv'))).toBe(true);

  uplink.refuse();
  uplink.cut();
  await expect(split.banners).toContainText('GPU box is offline');
  await expect(desktop.connection).toHaveText('Offline');
  await split.host.click();
  await page.keyboard.type('x');
  await expect(split.banners).toContainText('because the machine was offline');
  await audit(page, 'machine-offline');
  await desktop.paneNamed('Terminal 2').button('Close pane').click();
  await expect(desktop.dialog('Close Terminal 2?')).toContainText('ends when it is back');
  await desktop.dialog('Close Terminal 2?').getByRole('button', { name: 'Close', exact: true }).click();
  uplink.restore();
  await expect(desktop.connection).toHaveText('Connected');
  await split.shows('uploads/data.csv');

  await desktop.button('Settings').click();
  await desktop.button('Machines').click();
  await desktop.button('Remove GPU box').click();
  await desktop.dialog('Remove GPU box?').getByRole('button', { name: 'Remove' }).click();
  await expect(sheet.getByRole('listitem')).toHaveCount(0);
  await expect(page.locator('.tab')).toHaveCount(1);
});

test("a phone's drawer offers the machine", async ({ server, admin, browserOf, box }) => {
  const desktop = await browserOf(admin, { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  await desktop.open(server.origin);
  const phone = await Phone.of(desktop.page);
  await phone.chooseInDrawer('New terminal on box');
  await expect(phone.window.locator('.machine-name')).toBeInViewport();
  await phone.pane.prompt();
  expect(await admin.terminals()).toMatchObject([{}, { machine: { id: box.id } }]);
  await audit(desktop.page, 'machine-phone');
  await expect(await phone.openDrawer()).toContainText('box ·');
  await audit(desktop.page, 'machine-drawer');
});
