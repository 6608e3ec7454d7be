import { expect, test } from '../../support/fixtures.ts';
import { Puppet } from './puppet.ts';
import { seededBytes } from './samples.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const MIB = 2 ** 20;
/** Abandons any open sequence, then resets the terminal. */
const RESET = '\x18\x1bc';
const HUGE_COUNTS = [...'b@LMPSTXIZABCD'].map((command) => `x\x1b[2147483647${command}`).join('');

const OUTPUTS: [name: string, output: () => string | Buffer][] = [
  ['random bytes', () => seededBytes('hostile', MIB)],
  ['an endless OSC string', () => `\x1b]0;${'a'.repeat(5 * MIB)}`],
  ['an endless DCS string', () => `\x1bP$q${'a'.repeat(5 * MIB)}`],
  ['endless parameters', () => `\x1b[${'1;'.repeat(2 * MIB)}`],
  ['endless combining marks', () => `e${'\u0301'.repeat(2 * MIB)}`],
  ['huge counts', () => HUGE_COUNTS.repeat(50)],
  ['a synchronized update that never ends', () => `\x1b[?2026h${'\rframe'.repeat(MIB / 2)}`],
  ['endless pushed titles', () => `\x1b]2;${'t'.repeat(200)}\x07\x1b[22t`.repeat(10_000)],
  ['endless distinct links', () => Array.from({ length: 50_000 }, (_, n) => `\x1b]8;;https://links.test/${n}\x07x`).join('')],
];

for (const [name, output] of OUTPUTS) {
  test(`after ${name}, other terminals answer and a reset restores this one`, async ({ alice }) => {
    const bystander = await openShell(alice);
    const puppet = await Puppet.start(alice);

    const [answer] = await Promise.all([run(bystander, 'echo unharmed'), puppet.print(output())]);
    expect(answer).toBe('unharmed');
    // Joining now asks for a snapshot in the middle of the mess.
    const joiner = await watch(alice, puppet.terminalId, { emulator: false });
    await puppet.print(`${RESET}usable again`);
    await joiner.waitForText('usable again');

    const late = await watch(alice, puppet.terminalId);
    await expect.poll(() => late.emulator!.screen().join('\n').trimEnd()).toBe('usable again');
    late.type('still typing');
    expect(await puppet.takeInput(late)).toMatch(/still typing$/);
    expect(await run(bystander, 'echo unharmed')).toBe('unharmed');
  });
}

test('a program that asks endlessly and never reads can still be interrupted', async ({ alice }) => {
  const bystander = await openShell(alice);
  const shell = await openShell(alice, { emulator: false });
  shell.type(`stty -icanon -echo; yes $'\\e[6n\\r' | head -n 300000; echo asked" enough"; exec sleep 120\r`);
  await shell.waitForText('asked enough');
  expect(await run(bystander, 'echo unharmed')).toBe('unharmed');
  shell.type('\x03');
  expect(await shell.waitForMessage('exit')).toMatchObject({ exit_code: 130 });
});
