import { createHmac } from 'node:crypto';
import type { Person } from '../../support/api.ts';
import { expect, test } from '../../support/fixtures.ts';
import { Server } from '../../support/server.ts';
import { Viewer } from '../../support/socket.ts';

const teamTerminal = async (person: Person) => (await person.createTerminal({ scope: 'team' })).id;

async function join(person: Person, terminalId: string) {
  const viewer = await Viewer.connect(person, terminalId);
  viewer.send({ type: 'voice_join' });
  const { id, relay } = await viewer.waitForMessage('voice_joined');
  return { viewer, id, relay };
}

/** The codes of the errors that these messages get. */
async function refusals(viewer: Viewer, ...messages: object[]): Promise<unknown[]> {
  const earlier = viewer.messagesOf('error').length;
  messages.forEach((message) => viewer.send(message));
  await viewer.ping();
  return viewer.messagesOf('error').slice(earlier).map(({ code }) => code);
}

async function signalsReceived(viewer: Viewer) {
  await viewer.ping();
  return viewer.messagesOf('voice_signal');
}

const signal = (to: unknown, content: unknown = 'restart') => ({ type: 'voice_signal', to, signal: content });

test('a signal reaches its addressee alone, under the true sender', async ({ server, alice }) => {
  const room = await teamTerminal(alice);
  const [a, b, c] = await Promise.all(['alice', 'bob', 'carol'].map((name) => join(server.person(name), room)));
  const offer = { offer: 'x'.repeat(16 * 1024) };
  expect(await refusals(a.viewer, { ...signal(b.id, offer), from: c.id })).toEqual([]);
  expect(await signalsReceived(b.viewer)).toEqual([{ type: 'voice_signal', from: a.id, signal: offer }]);
  expect(await signalsReceived(c.viewer)).toEqual([]);
  expect(a.relay).toBeNull();
});

test('signals that are oversized, malformed, or from or to someone outside the room are refused', async ({ server, alice }) => {
  const [room, otherRoom] = [await teamTerminal(alice), await teamTerminal(alice)];
  const [a, b, gone] = await Promise.all(['alice', 'bob', 'carol'].map((name) => join(server.person(name), room)));
  expect(await refusals(gone.viewer, { type: 'voice_leave' }, signal(b.id), { type: 'voice_mute', muted: false })).toEqual(['not_in_voice', 'not_in_voice']);
  expect(await refusals(a.viewer, signal(gone.id), signal(a.id), signal(999))).toEqual(Array(3).fill('not_in_voice'));
  const oversized = ['offer', 'answer', 'candidate'].map((kind) => signal(b.id, { [kind]: 'x'.repeat(16 * 1024 + 1) }));
  expect(await refusals(a.viewer, ...oversized)).toEqual(Array(3).fill('too_large'));
  expect(await refusals(a.viewer, signal(-1), signal('bob'), signal(b.id, { offer: 7 }))).toEqual(Array(3).fill('bad_input'));
  const elsewhere = await join(alice, otherRoom);
  expect(await refusals(elsewhere.viewer, signal(a.id), signal(b.id))).toEqual(['not_in_voice', 'not_in_voice']);
  for (const { viewer } of [a, b, gone]) expect(await signalsReceived(viewer)).toEqual([]);

  expect(await refusals(a.viewer, ...Array(2000).fill(signal(b.id)))).toContain('over_limit');
  a.viewer.type('echo works-$((6 * 7))\r');
  await b.viewer.waitForText('works-42');
});

test('a personal terminal and an ended one have no voice room', async ({ alice }) => {
  const personal = await Viewer.connect(alice, (await alice.createTerminal()).id);
  const ended = await Viewer.connect(alice, await teamTerminal(alice));
  ended.type('exit\r');
  await ended.waitForMessage('exit');
  for (const viewer of [personal, ended]) expect(await refusals(viewer, { type: 'voice_join' })).toEqual(['wrong_state']);
});

test('viewers see the roster, and a socket that vanishes leaves it', async ({ server, alice }) => {
  const room = await teamTerminal(alice);
  const { viewer, id } = await join(alice, room);
  const onlooker = await Viewer.connect(server.person('bob'), room);
  await onlooker.waitForMessage('voice_room');
  viewer.send({ type: 'voice_mute', muted: false });
  await viewer.ping();
  viewer.drop();
  await expect.poll(() => onlooker.messagesOf('voice_room').map(({ devices }) => devices)).toEqual([
    [{ id, name: 'alice', muted: true }],
    [{ id, name: 'alice', muted: false }],
    [],
  ]);
});

test.describe('with a relay configured', () => {
  const secret = 'a secret that the relay shares';
  const urls = ['turn:127.0.0.1:3478?transport=udp', 'turn:127.0.0.1:3478?transport=tcp'];
  test.use({ serverOptions: { args: ['--turn-urls', urls.join(',')], env: { NEURAL_LABS_TURN_SECRET: secret } } });

  test('credentials last an hour, name nobody, and go only to those who join', async ({ server, alice }) => {
    const room = await teamTerminal(alice);
    const onlooker = await Viewer.connect(server.person('carol'), room);
    const seconds = () => Math.floor(Date.now() / 1000);
    const pseudonyms = [];
    for (const name of ['alice', 'alice', 'bob']) {
      const before = seconds();
      const { relay } = await join(server.person(name), room);
      const { username } = relay as { username: string };
      expect(relay).toEqual({
        urls,
        username: expect.stringMatching(/^\d+:[0-9a-f]{24}$/),
        credential: createHmac('sha1', secret).update(username).digest('base64'),
      });
      const [expiry, pseudonym] = username.split(':');
      expect(Number(expiry) - 3600).toBeGreaterThanOrEqual(before);
      expect(Number(expiry) - 3600).toBeLessThanOrEqual(seconds());
      pseudonyms.push(pseudonym);
    }
    expect(pseudonyms[1]).toBe(pseudonyms[0]);
    expect(pseudonyms[2]).not.toBe(pseudonyms[0]);

    onlooker.type('env; echo listed-$((6 * 7))\r');
    await onlooker.waitForText('listed-42');
    expect(onlooker.text() + server.stderr).not.toContain(secret);
    expect(JSON.stringify(onlooker.messages)).not.toContain('credential');
  });
});

test('the server refuses a relay without a secret, and a URL that no browser would take', async () => {
  const start = (url: string, secret?: string) =>
    Server.start({ args: ['--turn-urls', url], env: { NEURAL_LABS_TURN_SECRET: secret } }).then((server) => server.stop());
  await expect(start('turn:127.0.0.1')).rejects.toThrow('NEURAL_LABS_TURN_SECRET');
  for (const url of ['127.0.0.1:3478', 'https://127.0.0.1', 'stun:127.0.0.1?transport=udp']) {
    await expect(start(url, 'secret'), url).rejects.toThrow('--turn-urls');
  }
});
