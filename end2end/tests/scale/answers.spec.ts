// Long answers, and answers that come a few bytes at a time.
import type { Locator } from '@playwright/test';
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { Chat, changesOn } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { prose } from '../../support/alshival/prose.ts';
import type { Turn } from '../../support/alshival/turn.ts';
import type { Connection } from '../../support/connection.ts';
import { openChat } from '../../support/team.ts';

const lines = (count: number, line: (number: number) => string) => Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');

/** About 330 KB. The fence starts before 64 KiB and ends after it, and holds what would be markup outside one. */
const LONG_ANSWER = [
  '# Report',
  lines(1200, (number) => `${number}. Step **${number}** of a list that is rather long`),
  ['```', lines(1000, (number) => `# comment ${number}\n\n- not *an* item`), '```'].join('\n'),
  ['| File | State | Note |', '|-|-|-|', lines(2000, (number) => `| file-${number}.rs | changed | nothing more to say about it |`)].join('\n'),
  lines(3000, (number) => `- Item ${number} of another long list, with \`code\``),
  'The end.',
].join('\n\n');
const LONG_ANSWER_TAGS = { h1: 1, ol: 1, ul: 1, li: 4200, strong: 1200, em: 0, pre: 1, table: 1, tr: 2001, p: 1 };

function expectLongAnswer(answers: { text?: unknown; html?: unknown }[]): void {
  expect(answers.length, 'the pieces of the answer').toBe(1);
  const [{ text, html }] = answers;
  expect(text === LONG_ANSWER, 'the text is whole').toBe(true);
  const count = (tag: string) => String(html).match(new RegExp(`<${tag}[ >]`, 'g'))?.length ?? 0;
  expect(Object.fromEntries(Object.keys(LONG_ANSWER_TAGS).map((tag) => [tag, count(tag)]))).toEqual(LONG_ANSWER_TAGS);
}

/** A chat's only answer, as a client builds it from the changes. */
function answerHeardOn(events: Connection): { text: string; html: string } {
  let [text, html] = ['', Buffer.alloc(0)];
  for (const change of changesOn(events)) {
    if (change.change === 'put' && change.row.kind === 'agent') [text, html] = [change.row.text, Buffer.from(change.row.html)];
    if (change.change === 'text') [text, html] = [text + change.text, Buffer.concat([html.subarray(0, change.html_kept), Buffer.from(change.html)])];
  }
  return { text, html: html.toString() };
}

const turnEnds = (events: Connection) => events.changes.until('the end of the turn', () => events.messagesOf('chat').at(-1)?.phase === 'idle');

test('64 KB in 4-byte chunks arrives whole, in few more bytes than it has', async ({ agent, chat }) => {
  const text = prose(64_000);
  await chat.send('Tell me everything');
  const [turn, events] = [await agent.nextTurn(), await chat.follow()];
  await turn.stream(text, 4);
  await turn.end();
  await turnEnds(events);

  const { html } = await chat.row('agent');
  await chat.holds([{ kind: 'user' }, { text }]);
  expect(answerHeardOn(events)).toEqual({ text, html });
  // Its text and its HTML, and the same again for an ending that comes whole.
  expect(events.receivedBytes).toBeLessThan(8 * text.length);
});

test('a very long answer is one row of Markdown, also after a restart', async ({ server, agent, chat }) => {
  const [opening, closing] = [LONG_ANSWER.indexOf('```'), LONG_ANSWER.lastIndexOf('```')];
  expect(opening < 2 ** 16 && closing > 2 ** 16).toBe(true);
  const answers = async () => (await chat.timeline()).rows.filter((row) => row.kind === 'agent');
  await chat.send('Report');
  const [turn, events] = [await agent.nextTurn(), await chat.follow()];
  await turn.stream(LONG_ANSWER, 1000);
  await turn.end();
  await turnEnds(events);
  expectLongAnswer(await answers());
  expectLongAnswer([answerHeardOn(events)]);
  expect(events.receivedBytes).toBeLessThan(10 * LONG_ANSWER.length);

  await server.restart();
  expectLongAnswer(await answers());
});

test('in a channel it is one message', async ({ admin, agent }) => {
  const channel = await admin.channel();
  await admin.say(channel, '@Alshival report');
  const turn = await agent.nextTurn();
  await turn.stream(LONG_ANSWER, 1000);
  await turn.end();
  await new Chat(admin, channel.id).reaches('idle');
  expectLongAnswer((await admin.messages(channel)).slice(1));
});

/** Streams an answer into `log`, which shows the question, while some of the answer is selected. */
async function expectSteadyText(log: Locator, turn: Turn): Promise<void> {
  await turn.say('The first paragraph.\n\nThe second');
  await expect(log).toContainText('The second');
  const earlier = await Promise.all(['A question', 'The first paragraph.'].map((text) => log.getByText(text).evaluateHandle((element) => element.lastChild!)));
  await earlier[1].evaluate((text) => getSelection()?.setBaseAndExtent(text, 4, text, 9));

  const pieces = [[' grows **bo', 'grows'], ['ld**.\n\n- one\n- tw', 'tw'], ['o\n\n```\nsome code', 'some code'], ['\n```\n\nThe last.', 'The last.']];
  for (const [piece, shown] of pieces) {
    await turn.say(piece);
    await expect(log).toContainText(shown);
  }
  await expect(log.locator('.markdown').last().locator('> *')).toHaveText(['The first paragraph.', 'The second grows bold.', /one\s*two/, 'some code', 'The last.']);
  for (const text of earlier) expect(await text.evaluate((text) => text.isConnected)).toBe(true);
  expect(await log.evaluate(() => String(getSelection()))).toBe('first');
}

test.describe('while an answer streams, what is already there stays, and stays selected', () => {
  test.use({ plainShell: false });

  test('in a private chat', async ({ desktop, agent }) => {
    const window = await ChatWindow.open(desktop);
    await window.send('A question');
    await expectSteadyText(window.log, await agent.nextTurn());
  });

  test('in a channel', async ({ desktop, admin, agent }) => {
    const chat = await openChat(desktop);
    await admin.say(await admin.channel(), 'A question for @Alshival');
    await expectSteadyText(chat.getByRole('log'), await agent.nextTurn());
  });
});
