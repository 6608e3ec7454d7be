// The agent's process: how it is found, what it is given, and when it stops and comes back.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Chat, listChats } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import { until } from '../../support/wait.ts';
import { openShell, processExists, run } from '../server/shell.ts';

const INSTRUCTIONS = /You are Alshival/;

test.describe('with --agent-env', () => {
  test.use({ settings: { NEURAL_LABS_AGENT_ENV: 'MODEL_KEY,NOT_SET', MODEL_KEY: 'passed', OTHER_KEY: 'withheld' } });

  test('each chat starts its own agent on demand, with the folder and variables that commands get', async ({ server, admin, agent, chat }) => {
    await chat.holds([]);
    expect(agent.processes).toEqual([]);
    const { stdout } = await chat.run('echo $PWD $MODEL_KEY ${OTHER_KEY-none} ${KLIPY_API_KEY-none}');
    expect(stdout).toBe(`${server.workspace} passed none none\n`);
    const first = await agent.answer('Yes.');
    const { identity, session, mcp } = first.process;
    expect(identity).toMatchObject({ cwd: server.workspace, env: { HOME: server.home, MODEL_KEY: 'passed' } });
    expect(identity.env.OPENCODE_SERVER_PASSWORD).toMatch(/^\w{32,}$/);
    expect(Object.keys(identity.env).filter((name) => /OTHER_KEY|NOT_SET|KLIPY|NEURAL_LABS/.test(name))).toEqual([]);
    expect(session).toMatchObject({ method: 'new', cwd: server.workspace, mcpServers: [{ type: 'http', url: `${server.address}/mcp` }] });
    expect(first.context).toMatch(INSTRUCTIONS);
    expect(await run(await openShell(admin), 'echo ${MODEL_KEY-none}')).toMatch(/^none$/m);

    await chat.send('Again');
    const second = await agent.answer('Yes.');
    expect(second.process).toBe(first.process);
    expect(second.context).not.toMatch(INSTRUCTIONS);

    await (await Chat.create(admin)).send('Elsewhere');
    const other = (await agent.nextTurn()).process;
    expect(other.mcp.headers).not.toEqual(mcp.headers);
    await server.terminate();
    expect([identity.pid, other.identity.pid].filter(processExists)).toEqual([]);
  });
});

test.describe('without --agent-command', () => {
  test.use({ searchesPath: true });

  test('with no agent it says what to install, and Retry finds the preferred one on PATH', async ({ admin, agent, chat }) => {
    const advice = expect.stringMatching(/(?=.*claude-agent-acp)(?=.*codex-acp)(?=.*opencode)(?=.*gemini)(?=.*--agent-command)/s);
    expect(await listChats(admin)).toMatchObject({ agent_problem: advice });
    await chat.send('Anyone there?');
    await chat.holds([{ kind: 'user', delivery: 'waiting' }, { kind: 'error', text: advice, can_retry: true }]);

    agent.install('gemini');
    await chat.call('retry', { row_id: (await chat.row('error')).id });
    expect((await agent.answer('Here.')).text).toBe('Anyone there?');
    expect((await listChats(admin)).agent_problem).toBeFalsy();
    for (const name of ['opencode', 'codex-acp', 'claude-agent-acp']) {
      agent.install(name);
      await (await Chat.create(admin)).send('Which?');
      await agent.answer(name);
    }
    expect(agent.processes.map(({ identity }) => identity.args.join(' '))).toEqual(['gemini --acp', 'opencode acp', 'codex-acp', 'claude-agent-acp']);
  });

  test('Stop reaches a message that is sent while the last agent is being cleared away', async ({ agent, chat }) => {
    // Its child ignores the hang-up, which keeps the chat's runner busy for a second.
    const script = `#!/bin/sh\n(trap '' HUP; exec /bin/sleep 60) &\nexec ${agent.command}\n`;
    writeFileSync(join(agent.bin, 'opencode'), script, { mode: 0o755 });
    await chat.send('First');
    const { process } = await agent.answer('One.');
    await chat.reaches('idle');
    process.crash();
    await until('the agent to be reaped', () => !processExists(process.identity.pid));

    await chat.send('Second');
    await chat.call('stop');
    await chat.holds([{ text: 'First' }, { text: 'One.' }, { text: 'Second' }, { text: expect.stringMatching(/^Stopped/) }]);
  });
});

test.describe('with a short idle time', () => {
  test.use({ settings: { NEURAL_LABS_AGENT_IDLE_TIMEOUT: '1' } });

  test('an idle agent is stopped, and the next takes up its session or is told the story so far', async ({ agent, chat }) => {
    const rows: object[] = [];
    const talk = async (text: string) => {
      await chat.send(text);
      const turn = await agent.answer(`About ${text}`);
      rows.push({ text }, { text: `About ${text}` });
      await until('the idle agent to be reaped', () => !processExists(turn.process.identity.pid));
      return turn;
    };
    const { session } = (await talk('apples')).process;
    for (const method of ['resume', 'load'] as const) {
      agent.manner.remembers = method;
      const turn = await talk(method);
      expect(turn.process.session).toMatchObject({ method, id: session?.id, mcpServers: [{ type: 'http' }] });
      expect(turn.context).not.toContain('apples');
    }
    for (const remembers of ['lost', 'nothing'] as const) {
      agent.manner.remembers = remembers;
      const turn = await talk(remembers);
      expect(turn.process.session?.method).toBe('new');
      expect(turn.context).toMatch(INSTRUCTIONS);
      expect(turn.context).toMatch(/apples.*About apples.*About load/s);
    }
    await chat.holds(rows);
  });
});

test.describe('with room for one', () => {
  test.use({ settings: { NEURAL_LABS_MAX_AGENTS: '1' } });

  test('a turn waits for a busy agent, can be stopped meanwhile, and displaces an idle one', async ({ admin, agent, chat }) => {
    const [patient, impatient] = [await Chat.create(admin), await Chat.create(admin)];
    await chat.send('First');
    const first = await agent.nextTurn();
    for (const other of [impatient, patient]) {
      await other.send(other.id);
      await other.reaches('waiting');
    }
    await impatient.call('stop');
    await impatient.holds([{ delivery: 'failed' }, { kind: 'error', can_retry: true }]);
    expect(agent.processes).toHaveLength(1);

    await first.end('Yes.');
    const second = await agent.answer('Yes.');
    expect(second.text).toBe(patient.id);
    await first.process.ended();
    await patient.reaches('idle');
    await chat.send('Back again');
    expect((await agent.nextTurn()).process.session).toMatchObject({ method: 'resume', id: first.process.session?.id });
    await second.process.ended();
  });
});
