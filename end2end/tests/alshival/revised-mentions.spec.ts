// A mention that its author edits or deletes.
import { Chat } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';

test('leaves no copy in the channel\'s chat, and is not sent if it was still queued', async ({ admin, agent }) => {
  const channel = await admin.channel();
  const revise = (name: string, number: number, text?: string) => admin.call(`messages/${name}`, { channel_id: channel.id, number, text });
  for (const text of ['hunter1', 'hunter2', 'hunter3']) await admin.say(channel, `@Alshival ${text}`);
  const first = await agent.nextTurn();
  await revise('delete', 1);
  await revise('delete', 2);
  await revise('edit', 3, '@Alshival mended');
  const chat = new Chat(admin, channel.id);
  expect(JSON.stringify(await chat.timeline())).not.toContain('hunter');

  await first.end('One');
  expect((await agent.answer('Two')).text).toMatch(/mended/);
  await chat.reaches('idle');
  expect(agent.turns).toHaveLength(2);
});
