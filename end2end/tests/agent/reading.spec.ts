// Reads give rendered text, a page at a time.
import { expect, test, type Agent } from '../../support/agent.ts';
import type { Read } from '../../support/wire.ts';
import { Puppet } from '../server/puppet.ts';

function numbered(count: number, width = 0): string[] {
  return Array.from({ length: count }, (_, number) => `line ${number} `.padEnd(width, 'é.') + '|');
}

async function pages(agent: Agent, id: string, after: number, maxBytes: number): Promise<Read[]> {
  const page = await agent.read(id, after, maxBytes);
  expect(Buffer.byteLength(page.output)).toBeLessThanOrEqual(maxBytes);
  expect(page.sequence).toBeGreaterThan(after);
  return [page, ...(page.truncated ? await pages(agent, id, page.sequence, maxBytes) : [])];
}

test.describe('with a scripted program', () => {
  test.use({ plainShell: true });

  test('a progress bar is one line, a wrapped line is whole, and escapes are gone', async ({ agent, admin }) => {
    const puppet = await Puppet.start(admin);
    const { sequence } = await agent.read(puppet.terminalId);
    const bar = Array.from({ length: 101 }, (_, percent) => `\r\x1b[K\x1b[32m${'#'.repeat(percent / 10)}\x1b[m ${percent}%`).join('');
    const long = 'word '.repeat(50) + '漢字';
    await puppet.printAndSync(`${bar}\r\n\x1b]0;a title\x07${long}\r\n`);
    const read = await agent.read(puppet.terminalId, sequence);
    expect(read).toMatchObject({ output: `########## 100%\n${long}\n`, gap: false, truncated: false, status: 'running' });
    expect(await agent.read(puppet.terminalId, read.sequence)).toMatchObject({ output: '', sequence: read.sequence, gap: false });
  });

  for (const { name, lines, maxBytes } of [
    { name: 'short lines', lines: numbered(3000), maxBytes: 4096 },
    { name: 'lines a little longer than a page', lines: numbered(5, 80), maxBytes: 100 },
    { name: 'one line of many pages', lines: numbered(1, 3000), maxBytes: 1000 },
  ]) {
    test(`paging through ${name} loses and repeats nothing`, async ({ agent, admin }) => {
      const puppet = await Puppet.start(admin);
      const { sequence } = await agent.read(puppet.terminalId);
      await puppet.printAndSync(lines.map((line) => `\x1b[1m${line}\x1b[m\r\n`).join(''));
      const all = await pages(agent, puppet.terminalId, sequence, maxBytes);
      expect(all.length).toBeGreaterThan(3);
      expect(all.filter(({ gap }) => gap)).toEqual([]);
      expect(all.map(({ output }) => output).join('')).toBe(lines.join('\n') + '\n');
    });
  }

  test('output that has left the log is a gap, and a read with no sequence gives the end', async ({ agent, admin }) => {
    const puppet = await Puppet.start(admin);
    const lines = numbered(20_000, 80);
    await puppet.printAndSync(lines.join('\r\n'));
    const oldest = await agent.read(puppet.terminalId, 0);
    expect(oldest).toMatchObject({ gap: true, truncated: true });
    expect(lines.indexOf(oldest.output.split('\n')[0])).toBeGreaterThan(0);
    expect(await agent.read(puppet.terminalId, oldest.sequence)).toMatchObject({ gap: false, truncated: true });

    const latest = await agent.read(puppet.terminalId, undefined, 500);
    expect(latest.truncated).toBe(true);
    expect(Buffer.byteLength(latest.output)).toBeLessThanOrEqual(500);
    expect(latest.output).toContain(lines.slice(-3).join('\n'));
  });
});

test('htop is one screen, and the output before it stays readable', async ({ agent, id }) => {
  await agent.run(id, 'echo earlier');
  const after = await agent.send(id, 'htop -d 1', 'Enter');
  expect(await agent.screenShowing(id, /PID[^]*F10Quit/)).toMatchObject({ alternate: true, lines: { length: 24 } });
  const waited = await agent.wait(id, after, { pattern: 'F10Quit' });
  for (const { output } of [waited, await agent.read(id)]) {
    expect(output.match(/F10Quit/g)).toHaveLength(1);
    expect(output.split('\n').length).toBeLessThanOrEqual(24);
  }
  expect((await agent.read(id, 0)).output).toMatch(/^earlier$[^]*F10Quit/m);
  expect(await agent.wait(id, await agent.send(id, undefined, 'F10'))).toMatchObject({ reason: 'command_finished', exit_code: 0 });
  expect((await agent.screen(id)).alternate).toBe(false);
});
