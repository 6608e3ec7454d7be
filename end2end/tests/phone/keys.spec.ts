// The row of touch keys.
import { expect, onEveryPhone, Recorder, test } from '../../support/phone.ts';

const ARROWS = ['Up', 'Down', 'Right', 'Left'];
const FURTHER_KEYS = ['Shift+Tab', 'PgUp', 'PgDn', 'Home', 'End', '|', '~', '/', '-'];

onEveryPhone(() => {
  test('keys send what a keyboard would, and only Keyboard moves the focus', async ({ phone, server, page }) => {
    const tap = async (...names: string[]) => {
      for (const name of names) await phone.key(name).tap();
    };
    expect(await phone.wantsKeyboard()).toBe(false);
    const program = await Recorder.start(phone, server.workspace);

    await tap('Tab', 'Esc', ...ARROWS, 'Ctrl+C');
    await expect.poll(() => program.peek()).toContain('\x03');
    expect(await program.take()).toBe('\t\x1b\x1b[A\x1b[B\x1b[C\x1b[D\x03');
    await tap(...FURTHER_KEYS);
    expect(await program.take()).toBe('\x1b[Z\x1b[5~\x1b[6~\x1b[H\x1b[F|~/-');
    expect(await phone.wantsKeyboard()).toBe(false);

    await program.setModes('\x1b[?1h');
    await tap(...ARROWS, 'Home');
    expect(await program.take(), 'in application cursor mode').toBe('\x1bOA\x1bOB\x1bOC\x1bOD\x1bOH');

    await tap('Keyboard', 'Ctrl');
    await expect(phone.key('Ctrl')).toHaveAttribute('aria-pressed', 'true');
    // A phone's keyboard inserts text, with no key events that name a letter.
    for (const letter of 'rr') await page.keyboard.insertText(letter);
    await expect(phone.key('Ctrl')).toHaveAttribute('aria-pressed', 'false');
    await tap('Alt');
    await page.keyboard.type('bb');
    await tap('Ctrl', 'Left', 'Ctrl', 'Ctrl');
    await page.keyboard.type('c');
    expect(await program.take(), 'with one-shot modifiers').toBe('\x12r\x1bbb\x1b[1;5Dc');
    await expect(phone.pane.input).toBeFocused();
  });

  test('a held arrow repeats until it is let go, and scrolling the row presses nothing', async ({ phone, server, page }) => {
    const program = await Recorder.start(phone, server.workspace);
    await phone.hold(phone.key('Up'), () => expect.poll(() => program.peek()).toContain('\x1b[A'.repeat(3)));
    expect((await program.take()).replaceAll('\x1b[A', '')).toBe('');
    // A second hold lasts long enough for a first one that never ended to show.
    await phone.hold(phone.key('Down'), () => expect.poll(() => program.peek()).toContain('\x1b[B'.repeat(3)));
    expect((await program.take()).replaceAll('\x1b[B', '')).toBe('');

    await expect(phone.key('-')).not.toBeInViewport();
    // The page's timers stand still, so that a slow machine cannot turn a swipe into a hold.
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await expect(async () => {
      await phone.swipe(page.locator('.key-row'), { x: -200 });
      await expect(phone.key('-')).toBeInViewport({ ratio: 1, timeout: 100 });
    }).toPass({ intervals: [0] });
    await page.clock.resume();
    expect(await program.take()).toBe('');
    await expect(phone.key('Keyboard')).toBeInViewport({ ratio: 1 });
  });
});
