// Whose size a terminal has.
import type { Person } from '../../support/api.ts';
import type { Desktop } from '../../support/desktop.ts';
import { LAPTOP, Phone, PHONES, type Host } from '../../support/phone.ts';
import { expect, received, test } from '../../support/team.ts';

const columns = async (person: Person) => (await person.terminals())[0].cols;
const fontSize = ({ pane }: Desktop) => pane.host.evaluate(({ xterm }: Host) => xterm.options.fontSize ?? 0);

test('a private terminal takes the size of the device in use, and never of one in the background', async ({ admin, visit }) => {
  const terminal = await admin.createTerminal();
  const expectSize = (device: 'laptop' | 'phone', step: string) =>
    expect.poll(async () => ((await columns(admin)) > 100 ? 'laptop' : 'phone'), step).toBe(device);
  const laptop = await visit(admin, terminal, LAPTOP);
  await expectSize('laptop', 'alone');
  const phone = await Phone.of((await visit(admin, terminal, PHONES['390x844'])).page);
  await expectSize('phone', 'opening');
  expect(await fontSize(phone)).toBe(await fontSize(laptop));

  await laptop.run('echo size $(stty size)');
  await laptop.pane.shows(/^size \d+ 1\d\d$/m);
  await phone.setHidden(true);
  await phone.setHidden(false);
  await expectSize('phone', 'coming to the front');
  await laptop.page.reload();
  await expectSize('laptop', 'a reload');
  await phone.viewport.tap();
  await expectSize('phone', 'a tap');

  // The phone leaves, and the lead falls to the hidden laptop and then to the script.
  const script = await admin.join(terminal, await phone.pane.grid());
  const asked = laptop.page.evaluate(() => new Promise((done) => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (data) {
      send.call(this, data);
      if (String(data).includes('resize')) done(true);
    };
  }));
  await laptop.setHidden(true);
  await asked;
  await phone.page.close();
  await expect(laptop.button('Fit to my screen'), 'it leads').toBeHidden();
  expect(await received(script, 'layout')).toEqual([]);
  await laptop.setHidden(false);
  await expectSize('laptop', 'the laptop coming back');
});

test('a Team Terminal’s leader keeps the lead through a reload, and a follower’s text can grow', async ({ admin, enrol, visit }) => {
  const terminal = await admin.teamTerminal();
  const leader = await visit(admin, terminal, LAPTOP);
  const phone = await Phone.of((await visit(await enrol('Bo'), terminal, PHONES['390x844'])).page);
  await phone.enter('echo typed-$((6*7))');
  await leader.pane.shows('typed-42');
  const grid = await leader.pane.grid();
  expect(grid.cols).toBeGreaterThan(100);

  await leader.page.reload();
  await leader.pane.shows('typed-42');
  await expect.poll(() => leader.pane.grid()).toEqual(grid);
  await leader.page.setViewportSize({ width: 1200, height: 900 });
  await expect.poll(() => columns(admin)).toBeLessThan(grid.cols);
  expect(await columns(admin)).toBeGreaterThan(100);

  expect(await fontSize(phone)).toBe(8);
  await phone.button('More actions').tap();
  await phone.button('Increase text size').tap();
  await expect.poll(() => fontSize(phone)).toBeGreaterThan(15);
  expect(await columns(admin)).toBeGreaterThan(100);

  await leader.page.close();
  await expect.poll(() => columns(admin), 'a page that has closed passes it on').toBeLessThan(50);
});

test('a seat that is kept has the lead for its client’s return', async ({ admin }) => {
  const terminal = await admin.teamTerminal();
  const leader = await admin.join(terminal, { cols: 120, rows: 40, clientId: 'laptop' });
  const follower = await admin.join(terminal, { cols: 40, rows: 20 });
  leader.send({ type: 'keep_seat' });
  await leader.close();
  await admin.join(terminal, { cols: 120, rows: 40, clientId: 'laptop' });
  expect(await received(follower, 'leader')).toEqual([]);
  expect(await columns(admin)).toBe(120);
});
