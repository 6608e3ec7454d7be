// GIF search and GIF tokens, against a stand-in for KLIPY.
import type { ServerResponse } from 'node:http';
import { KLIPY_KEY, klipyResult } from '../../support/klipy.ts';
import { expect, received, test } from '../../support/team.ts';
import { expectError } from '../server/refusals.ts';

test('featured GIFs, a search and its next page are asked for with the key and no content filter', async ({ admin, klipy }) => {
  const terminal = await admin.teamTerminal();
  const query = 'cats & key=dogs';
  const featured = await admin.searchGifs(terminal);
  const first = await admin.searchGifs(terminal, query);
  const second = await admin.searchGifs(terminal, query, first.next_cursor);

  const always = { key: KLIPY_KEY, contentfilter: 'off' };
  expect(klipy.requestsTo('featured')).toMatchObject([always]);
  expect(klipy.requestsTo('search')).toMatchObject([{ ...always, q: query }, { ...always, q: query, pos: 'second-page' }]);
  expect(featured.gifs.map(({ title }) => title)).toEqual([1, 2, 3, 4, 5, 6, 7, 8].map((number) => `featured ${number}`));
  expect([second.gifs[0].title, second.next_cursor]).toEqual([`${query} 9`, null]);
  expect(JSON.stringify([featured, first, second])).not.toContain(KLIPY_KEY);
});

test('a token works for the person and terminal that it was offered to, and a URL never does', async ({ admin, enrol, klipy }) => {
  const [bo, terminal] = [await enrol('Bo'), await admin.teamTerminal()];
  const [sender, observer, elsewhere] = [await bo.join(terminal), await admin.join(terminal), await bo.join(await bo.teamTerminal())];
  const [{ token, preview_url }] = (await bo.searchGifs(terminal, 'cats')).gifs;

  for (const [viewer, gif_token] of [[observer, token], [elsewhere, token], [sender, preview_url], [sender, '0'.repeat(32)], [sender, '']] as const) {
    const earlier = viewer.messagesOf('error').length;
    viewer.send({ type: 'reaction', gif_token });
    expect((await received(viewer, 'error')).slice(earlier)).toMatchObject([{ code: 'bad_input' }]);
  }
  sender.send({ type: 'reaction', gif_token: token, gif: { url: 'https://example.invalid/' } });
  await sender.ping();
  expect(await received(observer, 'reaction')).toMatchObject([{ name: 'Bo', gif: { title: 'cats 1', url: 'https://static.klipy.com/cats/1/full' } }]);
  await expect.poll(() => klipy.requestsTo('registershare')).toMatchObject([{ id: 'cats-1', q: 'cats' }]);
});

test("only results on KLIPY's media hosts are offered, and an odd one spoils no others", async ({ admin, klipy }) => {
  const foreign = [
    'https://example.invalid',
    'http://static.klipy.com',
    'https://static.klipy.com.example.invalid',
    'https://static.klipy.com@example.invalid',
    'https://static.klipy.com:8443',
    'javascript://static.klipy.com',
  ];
  const results = [
    ...foreign.map((origin) => klipyResult('foreign', 1, origin)),
    null,
    { id: 'no media' },
    { ...klipyResult('own', 1, 'https://static1.klipy.com'), id: 7, title: 'bell\x07' },
    { ...klipyResult('own', 2, 'https://static2.klipy.com'), title: '', content_description: 'described' },
  ];
  klipy.override = (response) => response.end(JSON.stringify({ results }));
  const { gifs } = await admin.searchGifs(await admin.teamTerminal());
  expect(gifs.map(({ title }) => title)).toEqual(['bell', 'described']);
});

test('each way in which KLIPY fails is a 502 that does not quote the key', async ({ server, admin, klipy }) => {
  const terminal = await admin.teamTerminal();
  const failures: [RegExp, (response: ServerResponse) => void][] = [
    [/429/, (response) => response.writeHead(429).end(`{"results":[],"error":"${KLIPY_KEY}"}`)],
    [/302/, (response) => response.writeHead(302, { Location: `${klipy.url}/v2/moved` }).end()],
    [/read/, (response) => response.end(`<html>${KLIPY_KEY}`)],
    [/read/, (response) => response.end('{"result":false}')],
    [/too large/, (response) => response.end(JSON.stringify({ results: [], padding: 'x'.repeat(2 ** 21) }))],
    [/reached/, (response) => response.destroy()],
    [/in time/, (response) => response.write('{"results":[')],
  ];
  for (const [reason, override] of failures) {
    klipy.override = override;
    const reply = await admin.callRaw('gifs/search', { terminal_id: terminal.id });
    expectError(reply, 502);
    expect(reply.text).toMatch(reason);
    expect(reply.text + server.stderr).not.toContain(KLIPY_KEY);
  }
  expect(klipy.requestsTo('moved')).toEqual([]);
  klipy.override = undefined;
  expect((await admin.searchGifs(terminal)).gifs).not.toEqual([]);
});

test('overlong searches and floods of them stop before KLIPY', async ({ admin, klipy }) => {
  const terminal_id = (await admin.teamTerminal()).id;
  for (const field of ['query', 'cursor']) expectError(await admin.callRaw('gifs/search', { terminal_id, [field]: 'x'.repeat(2000) }), 400);
  const replies = await Promise.all(Array.from({ length: 100 }, () => admin.callRaw('gifs/search', { terminal_id })));
  expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 429]));
  expect(klipy.requests).toHaveLength(replies.filter(({ status }) => status === 200).length);
});

test('shells do not inherit the key', async ({ admin }) => {
  const viewer = await admin.join(await admin.teamTerminal());
  viewer.type('echo "$((6*7))[$KLIPY_API_KEY]"\r');
  expect((await viewer.waitForText(/42\[(.*)\]/))[1]).toBe('');
});

test.describe('without a key', () => {
  test.use({ hasKlipyKey: false });

  test('search says why it is off, and asks KLIPY nothing', async ({ admin, klipy }) => {
    const reply = await admin.callRaw('gifs/search', { terminal_id: (await admin.teamTerminal()).id });
    expectError(reply, 503);
    expect([reply.text, klipy.requests]).toEqual([expect.stringContaining('KLIPY_API_KEY'), []]);
  });
});
