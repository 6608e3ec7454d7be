// A turn: streamed text, tool calls, permissions, Stop and the queue.
import { Chat, changesOn } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { expectError } from '../server/refusals.ts';

test('text and tool calls become rows in order, and a follower gets only what is new', async ({ admin, agent, chat }) => {
  const events = await chat.follow();
  await chat.send('Look around');
  const turn = await agent.nextTurn();
  const user = { kind: 'user', text: 'Look around', sender_id: admin.id };
  await turn.update({ sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'Hmm.' } });
  await turn.say('One **mom');
  await chat.holds([{ ...user, delivery: 'answering' }, { kind: 'thought', text: 'Hmm.' }, { kind: 'agent', text: 'One **mom' }], 'working');
  await events.waitForMessage('chat', (message) => JSON.stringify(message).includes('One **mom'));
  await turn.say('ent**.');
  await events.waitForMessage('chat', () => changesOn(events).some((change) => change.change === 'text' && change.text === 'ent**.'));

  const [finishFirst, finishSecond] = [await turn.startTool('List files', { path: 'src' }), await turn.startTool('Read notes')];
  await finishSecond('No such file', 'failed');
  await chat.holds([user, { kind: 'thought' }, { kind: 'agent' }, { kind: 'tool', status: 'running' }, { kind: 'tool', status: 'failed' }], 'working');
  await finishFirst('main.rs');
  await turn.end('Done.');
  await chat.holds([
    { ...user, delivery: 'done' },
    { kind: 'thought' },
    { kind: 'agent', text: 'One **moment**.', html: expect.stringContaining('One <strong>moment</strong>.') },
    { kind: 'tool', title: 'List files', status: 'completed', input: expect.stringContaining('src'), output: 'main.rs' },
    { kind: 'tool', title: 'Read notes', status: 'failed', output: 'No such file' },
    { kind: 'agent', text: 'Done.' },
  ]);
});

test('a permission waits for the person, takes one answer, and lapses at Stop', async ({ agent, chat }) => {
  await chat.send('Tidy up');
  const turn = await agent.nextTurn();
  for (const option_id of ['once', 'reject']) {
    const answer = turn.ask(`Remove ${option_id}`, { command: 'rm -r build' });
    const row = await chat.row('permission', ({ status }) => status === 'open');
    expect(row).toMatchObject({ input: expect.stringContaining('rm -r build'), options: [{ allows: true }, { allows: true }, { name: 'Reject', allows: false }] });
    await chat.reaches('asking');
    expectError(await chat.callRaw('answer', { row_id: row.id, option_id: 'not offered' }), 400);
    await chat.call('answer', { row_id: row.id, option_id });
    expect(await answer).toBe(option_id);
    expectError(await chat.callRaw('answer', { row_id: row.id, option_id: 'always' }), 409);
    await chat.reaches('working');
  }

  const unanswered = turn.ask('Remove more');
  const { id: row_id } = await chat.row('permission', ({ status }) => status === 'open');
  await chat.call('stop');
  expect(await unanswered).toBe('cancelled');
  await chat.holds([{ kind: 'user' }, { status: 'answered', answer: 'once' }, { status: 'answered', answer: 'reject' }, { status: 'lapsed' }, { kind: 'notice' }]);
  expectError(await chat.callRaw('answer', { row_id, option_id: 'once' }), 409);
});

test('Stop keeps what was said, and the queue goes on in order, less what was taken out', async ({ agent, chat }) => {
  await chat.send('First');
  const turn = await agent.nextTurn();
  await turn.say('Half an ans');
  await turn.startTool('Slow');
  await chat.row('tool');
  for (const text of ['Second', 'Never mind', 'Third']) await chat.send(text);
  const unwanted = await chat.row('user', ({ text }) => text === 'Never mind');
  expect(unwanted.delivery).toBe('queued');
  await chat.call('unqueue', { row_id: unwanted.id });
  expectError(await chat.callRaw('unqueue', { row_id: (await chat.row('user', ({ text }) => text === 'First')).id }), 409);
  expect(agent.turns).toHaveLength(1);

  await chat.call('stop');
  await agent.answer('Two.');
  await agent.answer('Three.');
  await chat.holds([
    { text: 'First' }, { text: 'Half an ans' }, { kind: 'tool', status: 'stopped' }, { kind: 'notice', text: 'Stopped.' },
    { text: 'Second' }, { text: 'Two.' }, { text: 'Third' }, { text: 'Three.' },
  ]);
  expect(agent.turns.map(({ text, wasCancelled }) => [text, wasCancelled])).toEqual([['First', true], ['Second', false], ['Third', false]]);
  expect(agent.processes).toHaveLength(1);
});

test('a full queue refuses more, loses none, and holds up no other chat', async ({ admin, agent, chat }) => {
  await chat.send('First');
  const first = await agent.nextTurn();
  const replies = await Promise.all(Array.from({ length: 33 }, (_, index) => chat.callRaw('send', { text: `Number ${index}` })));
  expect(replies.map(({ status }) => status).sort()).toEqual([...Array(32).fill(200), 429]);
  const queued = (await chat.timeline()).rows.slice(1).map((row) => 'text' in row && row.text);

  const other = await Chat.create(admin);
  await other.send('Elsewhere');
  expect((await agent.answer('Here.')).process).not.toBe(first.process);
  await other.holds([{ text: 'Elsewhere' }, { text: 'Here.' }]);

  const events = await chat.follow();
  await first.end('Yes.');
  for (const text of queued) expect((await agent.answer('Yes.')).text).toBe(text);
  const phases = () => events.messagesOf('chat').map(({ phase }) => phase);
  await events.waitForMessage('chat', ({ phase }) => phase === 'idle');
  expect(phases().indexOf('idle'), 'it is never idle between queued turns').toBe(phases().length - 1);
  await chat.holds(['First', ...queued].flatMap((text) => [{ text, delivery: 'done' }, { text: 'Yes.' }]));
});
