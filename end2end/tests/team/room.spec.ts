// Several people in one shell: typing, presence, watching and emoji.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Viewer } from '../../support/socket.ts';
import { expect, received, test } from '../../support/team.ts';
import { until } from '../../support/wait.ts';
import { run } from '../server/shell.ts';

const present = async (viewer: Viewer) => (await received(viewer, 'presence')).at(-1);

test('keys from everyone reach the shell in the order of arrival', async ({ admin, enrol }) => {
  const terminal = await admin.teamTerminal();
  const viewers = [await admin.join(terminal), await (await enrol('Bo')).join(terminal)];
  for (const [index, key] of [...'echo $((6*7))ab\r'].entries()) {
    viewers[index % 2].type(key);
    await viewers[index % 2].ping();
  }
  for (const viewer of viewers) expect(await viewer.waitForText(/42ab$/m)).toBeTruthy();
});

test('leaving ends nothing, and ending tells everyone and leaves it listed', async ({ admin, enrol }) => {
  const bo = await enrol('Bo');
  const terminal = await bo.teamTerminal();
  const first = await bo.join(terminal);
  await run(first, 'kept=yes');
  await first.close();

  const viewers = [await admin.join(terminal), await bo.join(terminal)];
  expect(await run(viewers[0], 'echo $kept')).toBe('yes');
  await admin.endTerminal(terminal.id);
  for (const viewer of viewers) await viewer.waitForMessage('exit');
  expect(await bo.terminal(terminal.id)).toMatchObject({ status: 'exited' });
});

test('presence has one entry for each person, and follows names and departures', async ({ admin, enrol }) => {
  const [bo, terminal] = [await enrol('Bo'), await admin.teamTerminal()];
  const [observer, laptop, phone] = [await admin.join(terminal), await bo.join(terminal), await bo.join(terminal)];
  const both = { participants: [{ user_id: admin.id, name: 'Admin' }, { user_id: bo.id, name: 'Bo' }] };
  for (const viewer of [observer, laptop, phone]) expect(await present(viewer)).toMatchObject(both);
  expect(await admin.terminal(terminal.id)).toMatchObject({ participant_ids: [admin.id, bo.id] });

  await laptop.close();
  await bo.call('users/rename', { user_id: bo.id, name: 'Bodil' });
  await expect.poll(() => present(observer)).toMatchObject({ participants: [{ name: 'Admin' }, { name: 'Bodil' }] });
  phone.drop();
  await expect.poll(() => present(observer)).toMatchObject({ participants: [{ name: 'Admin' }] });
});

test('typing is attributed by name alone, so a hidden password stays hidden', async ({ admin, enrol }) => {
  const terminal = await admin.teamTerminal();
  const [observer, typist] = [await admin.join(terminal), await (await enrol('Bo')).join(terminal)];
  observer.type('read -rs -p "$((6*7))? " word; echo "length ${#word}"\r');
  await typist.waitForText('42?');
  for (const key of 'hunter2\r') typist.type(key);
  await observer.waitForText('length 7');

  const attributions = await received(observer, 'typing');
  expect(new Set(attributions.map((message) => JSON.stringify(message)))).toEqual(new Set(['{"type":"typing","name":"Bo"}']));
  expect(attributions.length, 'one for each key would give away its length').toBeLessThan(7);
  expect(JSON.stringify(observer.messages) + observer.text()).not.toContain('hunter');
});

test('a connection that only watches cannot type, interrupt, clear or lead', async ({ admin, enrol }) => {
  const [bo, terminal] = [await enrol('Bo'), await admin.teamTerminal()];
  const [worker, watcher] = [await admin.join(terminal), await bo.join(terminal, { cols: 40 })];
  worker.type('read -r -p "$((6*7))? " line; echo "got <$line>"\r');
  await watcher.waitForText('42?');

  watcher.send({ type: 'watch_only', on: true });
  for (const keys of ['oops', '\x03', '\x1b[<0;1;1M']) watcher.type(keys);
  for (const type of ['clear', 'lead']) watcher.send({ type });
  // The mouse report is dropped without a word.
  expect(await received(watcher, 'error')).toMatchObject(Array(4).fill({ code: 'not_allowed' }));
  expect(await present(worker)).toMatchObject({ participants: [{ watch_only: false }, { watch_only: true }] });
  expect(await received(worker, 'typing')).toEqual([]);
  expect(await admin.terminal(terminal.id)).toMatchObject({ cols: 80 });

  const otherConnection = await bo.join(terminal);
  otherConnection.type('one ');
  await otherConnection.ping();
  watcher.send({ type: 'watch_only', on: false });
  watcher.type('two\r');
  await worker.waitForText(/42\?[^]*got <one two>/);
});

test("an emoji reaches its terminal's viewers, and never the shell, the log or the store", async ({ server, admin, enrol }) => {
  const [bo, terminal] = [await enrol('Bo'), await admin.teamTerminal()];
  const [observer, sender, elsewhere] = [await admin.join(terminal), await bo.join(terminal), await admin.join(await admin.teamTerminal())];
  sender.send({ type: 'reaction', emoji: '👍🏽', name: 'Admin' });
  for (const viewer of [sender, observer]) expect(await received(viewer, 'reaction')).toEqual([{ type: 'reaction', name: 'Bo', emoji: '👍🏽' }]);
  await run(observer, 'true');

  const late = await admin.join(terminal, { after: 0 });
  for (const viewer of [late, elsewhere]) expect(await received(viewer, 'reaction')).toEqual([]);
  const files = readdirSync(server.dataDir, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ name }) => readFileSync(join(server.dataDir, name), 'utf8'));
  expect([late.bytes().toString(), observer.bytes().toString(), server.stderr, ...stored].filter((text) => text.includes('👍'))).toEqual([]);
});

test('anything but one emoji is refused, as is any reaction in a personal terminal', async ({ admin }) => {
  const viewer = await admin.join(await admin.teamTerminal());
  const texts = ['', 'a', '1', '👍👍', '👍 ', '<b>👍</b>', ':tada:', '\x1b[2J', '👍'.repeat(9000)];
  const bad = [...texts.map((emoji) => ({ emoji })), {}, { emoji: 7 }, { emoji: '👍', gif_token: 'both' }];
  for (const fields of bad) viewer.send({ type: 'reaction', ...fields });
  expect(await received(viewer, 'error')).toMatchObject(bad.map(() => ({ code: 'bad_input' })));
  viewer.send({ type: 'reaction', emoji: '👩‍👩‍👧' });
  expect(await received(viewer, 'reaction')).toMatchObject([{ emoji: '👩‍👩‍👧' }]);

  const personal = await admin.join(await admin.createTerminal());
  personal.send({ type: 'reaction', emoji: '👍' });
  await personal.ping();
  expect(personal.messages.map(({ type }) => type)).toEqual(['ready', 'pong', 'error', 'pong']);
});

for (const [kind, cooldownMs] of [['emoji', 400], ['GIF', 2000]] as const) {
  test(`the ${kind} cooldown is shared by a person's connections, and holds up nobody else`, async ({ admin, enrol }) => {
    const [bo, terminal] = [await enrol('Bo'), await admin.teamTerminal()];
    const [laptop, phone, other] = [await bo.join(terminal), await bo.join(terminal), await admin.join(terminal)];
    const [ofBo, ofAdmin] = await Promise.all(
      [bo, admin].map(async (person) => ({
        type: 'reaction',
        ...(kind === 'emoji' ? { emoji: '🎉' } : { gif_token: (await person.searchGifs(terminal)).gifs[0].token }),
      })),
    );
    const started = performance.now();
    laptop.send(ofBo);
    await laptop.waitForMessage('reaction');
    other.send(ofAdmin);
    await phone.waitForMessage('reaction', ({ name }) => name === 'Admin');

    await until('the cooldown to end', async () => {
      phone.send(ofBo);
      return (await received(phone, 'reaction')).length === 3;
    });
    expect(performance.now() - started).toBeGreaterThanOrEqual(cooldownMs);
    expect(phone.messagesOf('error').filter(({ code }) => code !== 'cooldown')).toEqual([]);
    expect(await received(other, 'error')).toEqual([]);
  });
}

test.describe('with Zsh', () => {
  test.use({ plainShell: false });

  test('each Team Terminal has a history file of its own', async ({ admin }) => {
    const terminals = [await admin.teamTerminal(), await admin.teamTerminal(), await admin.createTerminal()];
    const files: string[] = [];
    for (const [index, terminal] of terminals.entries()) {
      const viewer = await admin.join(terminal, { cols: 200 });
      await viewer.waitForText('❯');
      files.push(await run(viewer, `echo $HISTFILE; : mark-${index}`));
    }
    expect(files.map((file) => readFileSync(file, 'utf8').match(/mark-\d/g))).toEqual([['mark-0'], ['mark-1'], ['mark-2']]);
  });
});
