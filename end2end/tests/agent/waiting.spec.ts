// How a wait ends.
import { expect, test } from '../../support/agent.ts';
import { expectError } from '../server/refusals.ts';

for (const shell of ['zsh', 'bash']) {
  test.describe(shell, () => {
    test.use({ serverOptions: { auth: 'accounts', args: ['--shell', shell] } });

    test('each command gives its own exit code and output, even to a late wait', async ({ agent, id }) => {
      const first = await agent.send(id, 'printf unfinished; (exit 7)', 'Enter');
      await agent.screenShowing(id, /^unfinished[^]*❯/m);
      expect(await agent.run(id, 'echo second')).toMatchObject({ reason: 'command_finished', exit_code: 0, output: 'second\n' });
      const late = await agent.wait(id, first);
      expect(late).toMatchObject({ reason: 'command_finished', exit_code: 7, output: 'unfinished' });
      expect(await agent.wait(id, late.sequence)).toMatchObject({ exit_code: 0, output: 'second\n' });
    });
  });
}

test('silence is not completion, and a pattern sees the output rather than the echo', async ({ agent, id }) => {
  const after = await agent.send(id, `sh -c 'echo listening on 8080; exec sleep 600'`, 'Enter');
  const matched = await agent.wait(id, after, { pattern: 'listening on \\d+' });
  expect(matched).toMatchObject({ reason: 'matched', exit_code: null, output: expect.stringMatching(/^listening on 8080\n?$/) });
  const silent = await agent.wait(id, matched.sequence, { timeout_ms: 300 });
  expect(silent).toMatchObject({ reason: 'timeout', exit_code: null, busy: true });
  await agent.send(id, undefined, 'Ctrl+C');
  expect(await agent.wait(id, silent.sequence)).toMatchObject({ reason: 'command_finished', exit_code: 130 });
});

test('long output is cut from its start, and a pattern is tried on all of it', async ({ agent, id }) => {
  const after = await agent.send(id, 'seq 30000', 'Enter');
  const { output, ...rest } = await agent.wait(id, after);
  expect(rest).toMatchObject({ reason: 'command_finished', exit_code: 0, truncated: true });
  expect(output.length).toBeLessThanOrEqual(32 * 1024);
  expect(output.slice(-13)).toBe('\n29999\n30000\n');
  expect(await agent.wait(id, after, { pattern: '^12$' })).toMatchObject({ reason: 'matched' });
});

test('a shell that exits ends the wait, stays readable and takes no input', async ({ agent, id }) => {
  expect(await agent.run(id, 'echo last words; exit 5')).toMatchObject({ reason: 'exited', exit_code: 5, output: 'last words\n' });
  expect(await agent.read(id)).toMatchObject({ status: 'exited', exit_code: 5, output: expect.stringMatching(/^last words$/m) });
  expectError(await agent.callRaw('send_terminal_input', { terminal_id: id, text: 'x' }), 409);
});

test('a bad pattern or argument is refused with the reason', async ({ agent, id }) => {
  for (const [input, reason] of [
    [{ pattern: '(unclosed' }, /unclosed group/],
    [{ pattern: 'a'.repeat(100_000) }, /at most 1024 bytes/],
    [{ pattern: '(\\w{999}){999}' }, /size limit/],
    [{ pattern: '(?<=a)b' }, /look-around/],
    [{ after: undefined }, /after/],
    [{ timeout_ms: -1 }, /-1/],
  ] as const) {
    const reply = await agent.callRaw('wait_terminal', { terminal_id: id, after: 0, ...input });
    expectError(reply, 400);
    expect(reply.text).toMatch(reason);
  }
});
