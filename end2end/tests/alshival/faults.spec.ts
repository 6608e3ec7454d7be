// Agents that go wrong, and a server that dies. No message may be lost.
import { RequestError } from '@agentclientprotocol/sdk';
import { SIGN_IN_ADVICE } from '../../support/alshival/agent-process.ts';
import type { Chat } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import type { Turn } from '../../support/alshival/turn.ts';
import { until } from '../../support/wait.ts';
import { openShell, processExists, processRuns, run } from '../server/shell.ts';

const error = (text: RegExp | string) => ({ kind: 'error', text: expect.stringMatching(text), can_retry: true });

async function retry(chat: Chat): Promise<void> {
  await chat.call('retry', { row_id: (await chat.row('error')).id });
}

test.use({ plainShell: true });

const FAULTS: { name: string; cause: (turn: Turn) => void; says: RegExp; timeout?: string }[] = [
  { name: 'crashes', cause: ({ process }) => process.crash(), says: /fell over/ },
  { name: 'prints text', cause: ({ process }) => process.print('Segmentation fault\n'), says: /Segmentation fault/ },
  { name: 'prints bytes', cause: ({ process }) => process.print(Buffer.from([0xff, 0xfe, 0, 0x0a])), says: /\w/ },
  { name: 'prints an endless line', cause: ({ process }) => process.print(Buffer.alloc(40 << 20, '[')), says: /\w/ },
  { name: 'hangs', cause: ({ process }) => process.freeze(), says: /\w/, timeout: '3' },
];

for (const { name, cause, says, timeout } of FAULTS) {
  test.describe(() => {
    test.use({ settings: { NEURAL_LABS_AGENT_TIMEOUT: timeout } });

    test(`an agent that ${name} ends the turn with an error, the queue goes on, and Retry sends the same again`, async ({ admin, agent, chat }) => {
      const shell = await openShell(admin);
      await chat.send('First');
      await chat.send('Second');
      const turn = await agent.nextTurn();
      await turn.say('Half an ans');
      await chat.row('agent');
      cause(turn);

      expect((await agent.answer('Two.')).process).not.toBe(turn.process);
      await chat.holds([{ text: 'First', delivery: 'failed' }, { text: 'Half an ans' }, error(says), { text: 'Second' }, { text: 'Two.' }]);
      await until('the agent to be reaped', () => !processExists(turn.process.identity.pid));

      await run(shell, 'echo later');
      await retry(chat);
      expect(await agent.answer('One.')).toMatchObject({ text: 'First', snapshots: turn.snapshots });
      await chat.reaches('idle');
      expect((await chat.timeline()).rows.filter(({ kind }) => kind === 'user')).toMatchObject([{ delivery: 'done' }, { delivery: 'done' }]);
    });
  });
}

test('an agent’s own error is shown, and updates that mean nothing here are passed over', async ({ agent, chat }) => {
  await chat.send('First');
  (await agent.nextTurn()).fail(new RequestError(-32603, 'Credit balance is too low'));
  await chat.holds([{ text: 'First', delivery: 'failed' }, error('Credit balance is too low')]);

  await retry(chat);
  const turn = await agent.nextTurn();
  const print = (message: object) => turn.process.print(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\r\n\n`);
  print({ method: 'session/update', params: { sessionId: turn.process.session?.id, update: { sessionUpdate: 'from_the_future' } } });
  print({ method: '_vendor/notice', params: {} });
  await turn.update({ sessionUpdate: 'plan', entries: [] });
  await turn.end('Fine.');
  await chat.row('user', ({ delivery }) => delivery === 'done');
  expect((await chat.timeline()).rows.at(-1)).toMatchObject({ kind: 'agent', text: 'Fine.' });
});

test('an agent that dies while idle is replaced without a word', async ({ agent, chat }) => {
  await chat.send('First');
  const { process } = await agent.answer('One.');
  await chat.reaches('idle');
  process.crash();
  await until('the agent to be reaped', () => !processExists(process.identity.pid));
  await chat.send('Second');
  await agent.answer('Two.');
  await chat.holds([{ text: 'First' }, { text: 'One.' }, { text: 'Second' }, { text: 'Two.' }]);
});

test('a session that kills the agent on loading is given up', async ({ server, agent, chat }) => {
  agent.manner.remembers = 'fatal';
  await chat.send('First');
  await agent.answer('One.');
  await chat.reaches('idle');
  await server.restart();
  await chat.send('Second');
  await retry(chat);
  expect(await agent.nextTurn()).toMatchObject({ text: 'Second', context: expect.stringContaining('One.') });
});

test('an agent that ignores Stop is ended', async ({ agent, chat }) => {
  await chat.send('First');
  const turn = await agent.nextTurn();
  turn.ignoresCancel = true;
  await chat.call('stop');
  await turn.process.ended();
  await chat.holds([{ text: 'First' }, { kind: 'notice', text: 'Stopped.' }]);
});

test.describe('with little patience', () => {
  test.use({ settings: { NEURAL_LABS_AGENT_TIMEOUT: '3' } });

  test('messages wait for an agent that cannot start, and the chat says what to do', async ({ agent, chat }) => {
    const starts = [['signed_out', SIGN_IN_ADVICE], ['crash', 'fell over'], ['hang', 'did not']] as const;
    for (const [start, advice] of starts) {
      agent.manner.start = start;
      await chat.send(start);
      await chat.row('error', ({ text, can_retry }) => String(text).includes(advice) && can_retry);
      await chat.reaches('idle');
    }
    agent.manner.start = 'well';
    await retry(chat);
    for (const [start] of starts) expect((await agent.answer('Yes.')).text).toBe(start);
    await chat.reaches('idle');
    expect(agent.processes.map(({ isRunning }) => isRunning)).toEqual([false, false, false, true]);
  });
});

for (const signal of ['SIGKILL', 'SIGTERM'] as const) {
  test(`after ${signal} every accepted message is there, and a running command is interrupted`, async ({ server, agent, chat }) => {
    await chat.send('First');
    const turn = await agent.nextTurn();
    void turn.ask('May I?');
    await chat.reaches('asking');
    const row = await chat.start('echo $$; while echo tick >&2; do sleep 0.1; done');
    const { stdout: pid } = await chat.shellRow(row, ({ stdout }) => stdout);
    await chat.send('Queued');

    await server.restart(signal);
    await turn.process.ended();
    await until('the command to end', () => !processRuns(pid.trim()));
    const { rows, phase } = await chat.timeline();
    expect(phase).toBe('idle');
    expect(rows).toHaveLength(5);
    const expected = [{ text: 'First', delivery: 'failed' }, { status: 'lapsed' }, { id: row, status: 'interrupted', exit_code: null }, { text: 'Queued' }, error(/server/)];
    expect(rows).toEqual(expect.arrayContaining(expected.map((fields) => expect.objectContaining(fields))));
    expect(agent.processes).toHaveLength(1);

    await retry(chat);
    const texts = [await agent.answer('Yes.'), await agent.answer('Yes.'), await agent.answer('Yes.')].map(({ text }) => text);
    expect(texts.sort()).toEqual([expect.stringMatching(/^<bash-input>.*Interrupted<\/bash-stderr>$/s), 'First', 'Queued']);
  });
}
