import { expect, test } from './puppet-page.ts';

/** Identity, status, cursor, a mode, a setting and colours. */
const QUERIES = ['[c', '[>c', '[5n', '[6n', '[?2004$p', 'P$qm\x1b\\', ']4;1;?\x07', ']10;?\x07', ']11;?\x07'].map((query) => `\x1b${query}`);

test('a query gets one reply with one page and with three, and none on reload', async ({ unopenedStage: stage, alice, browserOf, server }) => {
  const ask = `\x1b[5;7H${QUERIES.join('')}`;
  const pages = [stage.desktop];
  await stage.open(server.origin);
  await stage.print(ask);
  const repliesSoFar = () => stage.puppet.input().toString();
  await expect.poll(repliesSoFar).toMatch(/\]11;rgb:[\w/]+(\x07|\x1b\\)$/);
  const replies = repliesSoFar();
  expect(replies.match(/\x1b[^\\]/g)).toHaveLength(QUERIES.length);
  expect(replies).toContain('\x1b[5;7R');
  await stage.expectInput(replies);

  while (pages.length < 3) {
    const viewer = await browserOf(alice);
    await stage.open(server.origin, viewer);
    pages.push(viewer);
  }
  await stage.puppet.print(`${ask}asked again`);
  for (const { pane } of pages) await pane.shows('asked again');
  await stage.expectInput(replies, pages);

  stage.desktop.page.once('dialog', (warning) => warning.accept());
  await stage.desktop.page.reload();
  await stage.desktop.pane.shows('asked again');
  await stage.expectInput('');
});
