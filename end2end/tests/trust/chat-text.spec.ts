// Shell text in chat stays as typed.
import { ChatWindow } from '../../support/alshival/chat-window.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { openChat } from '../../support/team.ts';

const ADDRESS = 'https://example.invalid/pkg/__init__.py';
const SHELL_TEXTS = [
  '[error]: timeout',
  ADDRESS,
  '*.o and src/*.c',
  '404. Not found',
  '[doc](docs/team.md)',
  'ls **/*.rs and src/**/lib/**',
  '2**8 and 2**16, f(**a, **b)',
  '# as root\n> continued\n    indented   and spaced\n\n- removed\n+ added\n---',
  '| a | b |\n|---|---|',
  String.raw`C:\Users\_me\* printf '\n' \\host`,
  'echo `date` ~~a~~ ~/b &amp; <stdin> <!-- x -->',
  '```\nnever closed',
];

test('no character of shell text disappears from a person’s message, in either chat', async ({ desktop, admin, agent }) => {
  const channel = await admin.channel();
  for (const text of SHELL_TEXTS) await admin.say(channel, text);
  const chat = await openChat(desktop);
  await expect.poll(() => chat.locator('.markdown').allInnerTexts()).toEqual(SHELL_TEXTS);
  await expect(chat.getByRole('log').getByRole('link')).toHaveAttribute('href', ADDRESS);

  const [window, all] = [await ChatWindow.open(desktop), SHELL_TEXTS.join('\n')];
  await window.send(all);
  expect((await agent.nextTurn()).text).toBe(all);
  await expect.poll(() => window.rows('user').locator('.bubble').innerText()).toBe(all);
});

test('a person can still mark up code and bold, and Alshival’s Markdown keeps numbers and addresses', async ({ desktop, admin, agent }) => {
  await admin.say(await admin.channel(), '@Alshival **please** read `a*b*c`:\n```sh\nrm **/*.o\n  <b>\n```');
  await agent.answer('404. Not found\n\nSee [doc](docs/team.md).');
  const [question, answer] = [0, 1].map((index) => desktop.page.getByRole('article').nth(index));
  await openChat(desktop);
  await expect(question.locator('.markdown strong')).toHaveText('please');
  await expect.poll(() => question.locator('code').allTextContents()).toEqual(['a*b*c', 'rm **/*.o\n  <b>\n']);

  await expect(answer).toContainText('See doc (docs/team.md).');
  await expect(answer.locator('ol')).toHaveAttribute('start', '404');
  // A marker that hangs outside the text is cut off at the message's edge.
  await expect(answer.locator('li')).toHaveCSS('list-style-position', 'inside');
});
