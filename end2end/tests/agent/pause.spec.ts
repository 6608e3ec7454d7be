// Paused output reaches no agent interface, on a real PTY.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, atWork, expect, pause, resume, snapshots, test } from '../../support/agent.ts';
import type { Person } from '../../support/api.ts';
import { until } from '../../support/wait.ts';
import { Puppet } from '../server/puppet.ts';
import { expectError } from '../server/refusals.ts';

const SECRET = 'xyzzy';

/** Everything that can be learned of a terminal, through both transports and a snapshot. */
async function everything(person: Person, id: string): Promise<string> {
  const agents = [await Agent.of(person), await Agent.of(person)];
  const client = await agents[1].connectMcp();
  for (const agent of agents) {
    await Promise.all([agent.terminals(), agent.screen(id), agent.read(id), agent.read(id, 0)]);
    expect((await agent.wait(id, 0, { pattern: SECRET, timeout_ms: 0 })).reason).not.toBe('matched');
  }
  await client.close();
  return agents[0].heard + agents[1].heard + JSON.stringify(await snapshots(person));
}

test('a command typed during a pause leaves no text, folder, mark or count behind', async ({ agent, admin, shell, id, server }) => {
  mkdirSync(join(server.workspace, SECRET));
  await agent.run(id, 'echo before');
  await agent.screenShowing(id, /^before\n.*❯/m);
  await pause(admin, id);
  const { sequence } = await agent.read(id);
  shell.type(`cd ${SECRET}\rprintf '\\a\\e]0;${SECRET}\\a'; seq -f ${SECRET}%g 60; cd ..; (exit 77)\r`);
  await shell.waitForText(new RegExp(`${SECRET}60\n.*❯`));
  expect(await admin.terminal(id)).toMatchObject({ bells: 1, last_command: { exit_code: 77 } });

  expect(await agent.read(id, 0)).toMatchObject({ output: '', agent_mode: 'status_only', status: 'running' });
  expect(await agent.screen(id)).toMatchObject({ lines: [], sequence });
  expect(await agent.wait(id, 0, { pattern: '.', timeout_ms: 100 })).toMatchObject({ reason: 'paused', output: '', exit_code: null });
  expectError(await agent.callRaw('send_terminal_input', { terminal_id: id, keys: ['Ctrl+C'] }), 409);
  expect(await everything(admin, id)).not.toMatch(/xyzzy|before|"exit_code":77/);

  await resume(admin, id);
  expect(await agent.terminals()).toMatchObject([{ agent_mode: 'shared', bells: 0, last_command: null }]);
  expect(await agent.run(id, 'echo after')).toMatchObject({ exit_code: 0, output: 'after\n' });
  expect(await agent.read(id, 0)).toMatchObject({ gap: true, output: expect.stringMatching(/^before$[^]*^after$/m) });
  expect(await everything(admin, id)).not.toMatch(/xyzzy|"exit_code":77/);
});

test('a command that ends during a pause gives no exit code, and is no longer busy', async ({ agent, admin, shell, id }) => {
  const after = await agent.send(id, `sh -c 'echo asking; read answer; exit 77'`, 'Enter');
  await agent.wait(id, after, { pattern: '^asking$' });
  await pause(admin, id);
  shell.type(`${SECRET}\r`);
  await shell.waitForText(new RegExp(`${SECRET}\n.*❯`));
  await resume(admin, id);
  const waited = await agent.wait(id, after, { timeout_ms: 0 });
  expect(waited).toMatchObject({ reason: 'timeout', exit_code: null, busy: false, gap: true, output: 'asking\n' });
});

test.describe('with a scripted program', () => {
  test.use({ plainShell: true });

  test('scrolling, resizing, repeating and switching screens bring nothing back', async ({ agent, admin }) => {
    const puppet = await Puppet.start(admin);
    const id = puppet.terminalId;
    const viewer = await admin.join({ id });
    await pause(admin, id);
    const { sequence } = await agent.read(id);
    const marks = `\x1b]7;file:///${SECRET}\x07\x1b]133;C;cmdline_url=${SECRET}\x07\x1b]0;${SECRET}\x07\x1b[22t`;
    await puppet.printAndSync(`${marks}${`${SECRET}\r\n`.repeat(100)}\x1b[?1049h${SECRET}Ω`);
    await resume(admin, id);
    expect(await agent.read(id)).toMatchObject({ sequence, gap: true });

    for (const [step, output] of ['\x1b[9b', '\x1b[?1049l', '\x1b[5T\x1b[23t', '\x1b]133;D;0\x07'].entries()) {
      await puppet.printAndSync(output);
      viewer.send({ type: 'resize', cols: 70 - step, rows: 30 + step });
      await viewer.ping();
      expect(await everything(admin, id), JSON.stringify(output)).not.toMatch(/xyzzy|Ω/);
    }
    expect(viewer.text()).toContain(SECRET);
  });

  test('output still in the kernel at a resume stays hidden', async ({ agent, admin, shell, id, server }) => {
    // Each line takes the server far longer to draw than the program to write, so the PTY is full when `cat` ends.
    writeFileSync(join(server.workspace, 'slow'), `\x1b#8\x1b[2J${SECRET}\r\n`.repeat(1500));
    shell.send({ type: 'resize', cols: 200, rows: 60 });
    await shell.ping();
    await pause(admin, id);
    shell.type(`cat slow; : >written; read; echo shared-$((6*7))\r`);
    await until('the program to have written it all', () => existsSync(join(server.workspace, 'written')));
    await resume(admin, id);
    const after = await agent.send(id, undefined, 'Enter');
    expect(await agent.wait(id, after, { pattern: 'shared-42' })).toMatchObject({ reason: 'matched' });
    expect(await everything(admin, id)).not.toContain(SECRET);
  });

  test('a pause drops an agent’s queued input and keeps the person’s', async ({ agent, admin, shell, id, server }) => {
    const [gate, received] = ['gate', 'received'].map((name) => join(server.workspace, name));
    shell.type('stty raw -echo; echo stalled-$((6*7)); until [ -e gate ]; do sleep 0.05; done; cat >received\r');
    await shell.waitForText('stalled-42');
    // More than the kernel takes, so that what follows is queued.
    shell.type('.'.repeat(1 << 20));
    await shell.ping();
    await agent.send(id, 'from the agent');
    await pause(admin, id);
    await resume(admin, id);
    await agent.send(id, '<end>');
    writeFileSync(gate, '');
    const text = () => (existsSync(received) ? readFileSync(received, 'utf8') : '');
    await until('the input to arrive', () => text().endsWith('<end>'));
    expect([text().length, text().replaceAll('.', '')]).toEqual([(1 << 20) + 5, '<end>']);
  });

  test('even a brief pause wakes a wait, with no text', async ({ agent, admin, id }) => {
    const waiting = agent.wait(id, 0, { timeout_ms: 600_000 });
    await atWork(admin, id);
    await pause(admin, id);
    await resume(admin, id);
    expect(await waiting).toMatchObject({ reason: 'paused', exit_code: null, output: '' });
  });

  test('the owner, or a Team Terminal’s creator or an administrator, may pause', async ({ admin, enrol }) => {
    const [creator, member] = [await enrol('Creator'), await enrol('Member')];
    const [personal, team] = [await creator.createTerminal(), await creator.teamTerminal()];
    const hidden = await creator.teamTerminal(await creator.restrictedChannel('Private', []));
    for (const [mode, unchanged] of [['status_only', 'shared'], ['shared', 'status_only']]) {
      const set = (person: Person, { id }: { id: string }) => person.callRaw('terminals/set_agent_mode', { terminal_id: id, mode });
      const modes = async () => (await creator.terminals()).map((terminal) => terminal.agent_mode);
      expectError(await set(member, team), 403);
      for (const terminal of [personal, hidden]) expectError(await set(admin, terminal), 404);
      expect(await modes()).toEqual(Array(3).fill(unchanged));
      await Promise.all([set(creator, personal), set(creator, hidden), set(admin, team)]);
      expect(await modes()).toEqual(Array(3).fill(mode));
    }
    expectError(await creator.callRaw('terminals/set_agent_mode', { terminal_id: team.id, mode: 'paused' }), 400);
  });
});
