// What an agent's input becomes, and when it is refused.
import { expect, test } from '../../support/agent.ts';
import { Puppet } from '../server/puppet.ts';
import { expectError } from '../server/refusals.ts';

test('keys come after the text, and follow the cursor mode', async ({ agent, admin }) => {
  const puppet = await Puppet.start(admin);
  await agent.send(puppet.terminalId, 'é', 'Up', 'Enter', 'Ctrl+A', 'Alt+b', 'Shift+Tab', 'F5');
  await expect.poll(() => puppet.input().toString()).toBe('é\x1b[A\r\x01\x1bb\x1b[Z\x1b[15~');
  await puppet.printAndSync('\x1b[?1h');
  await agent.send(puppet.terminalId, undefined, 'Up', 'Home', 'Ctrl+Left');
  await expect.poll(() => puppet.input().toString()).toBe('\x1bOA\x1bOH\x1b[1;5D');
});

test('bad input sends nothing, and says what to do', async ({ agent, admin }) => {
  const puppet = await Puppet.start(admin);
  for (const [input, status, advice] of [
    [{ text: 'ls', keys: ['Enter', 'Entre'] }, 400, /Entre.*Enter, Tab/],
    [{}, 400, /text, keys/],
    [{ text: 'ls', terminal_id: undefined }, 400, /terminal_id/],
    [{ text: 'x'.repeat(65_537) }, 413, /64 KiB/],
    [{ keys: Array(1001).fill('Up') }, 413, /1000 keys/],
  ] as const) {
    const reply = await agent.callRaw('send_terminal_input', { terminal_id: puppet.terminalId, ...input });
    expectError(reply, status);
    expect(reply.text).toMatch(advice);
  }
  expect(await puppet.takeInput(await admin.join({ id: puppet.terminalId }))).toBe('');
});

test('a password prompt ends the wait, and only the person can answer it', async ({ agent, shell, id }) => {
  const asked = await agent.run(id, `bash -c 'read -sp Password: word; echo " got \${#word}"'`);
  expect(asked).toMatchObject({ reason: 'secret_prompt', exit_code: null, output: 'Password:' });
  const reply = await agent.callRaw('send_terminal_input', { terminal_id: id, text: 'guess', keys: ['Enter'] });
  expectError(reply, 409);
  expect(reply.text).toMatch(/Ask the person/);
  shell.type('hunter2\r');
  await shell.waitForText('got 7');
  expect(await agent.wait(id, asked.sequence)).toMatchObject({ reason: 'command_finished', exit_code: 0, output: ' got 7\n' });
  expect(agent.heard).not.toContain('hunter2');
});

test.describe('a program that reads whole lines', () => {
  test.beforeEach(async ({ agent, id }) => {
    await agent.wait(id, await agent.send(id, `sh -c 'echo counting; wc -c'`, 'Enter'), { pattern: '^counting$' });
  });

  test('gets the longest line whole, and nothing of a longer one', async ({ agent, id }) => {
    const reply = await agent.callRaw('send_terminal_input', { terminal_id: id, text: 'x'.repeat(4096), keys: ['Enter'] });
    expectError(reply, 413);
    expect(reply.text).toMatch(/4095 bytes/);
    const after = await agent.send(id, 'x'.repeat(4095), 'Enter', 'Ctrl+D');
    expect(await agent.wait(id, after)).toMatchObject({ exit_code: 0, output: expect.stringMatching(/4096\n$/) });
  });

  test('is not sent too long a line in parts either', async ({ agent, id }) => {
    await agent.send(id, 'x'.repeat(3000));
    expectError(await agent.callRaw('send_terminal_input', { terminal_id: id, text: 'x'.repeat(3000), keys: ['Enter'] }), 413);
  });
});
