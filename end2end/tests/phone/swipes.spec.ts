// A finger on the terminal itself.
import { expect, onEveryPhone, Recorder, test, type Host } from '../../support/phone.ts';

onEveryPhone(() => {
  test('a swipe scrolls as the program asks, and only a tap raises the keyboard', async ({ phone, server, page }) => {
    const linesBack = () => phone.pane.host.evaluate(({ xterm }: Host) => xterm.buffer.active.baseY - xterm.buffer.active.viewportY);
    let loads = 0;
    page.on('load', () => loads++);
    await phone.enter('seq 500');
    await phone.pane.shows(/^500$/m);
    await phone.pane.prompt();
    const program = await Recorder.start(phone, server.workspace);
    const sentBySwipe = async (y: number) => {
      await phone.swipe(phone.viewport, { y });
      return (await program.take()).replaceAll('\x1b', '^');
    };

    await program.setModes('\x1b[?1049h');
    expect(await sentBySwipe(120)).toMatch(/^(\^\[A){4,8}$/);
    await program.setModes('\x1b[?1h');
    expect(await sentBySwipe(-120)).toMatch(/^(\^OB){4,8}$/);
    await program.setModes('\x1b[?1000h\x1b[?1006h');
    expect(await sentBySwipe(120)).toMatch(/^(\^\[<64;\d+;\d+M){4,8}$/);
    expect(await sentBySwipe(-120)).toMatch(/^(\^\[<65;\d+;\d+M){4,8}$/);

    await program.setModes('\x1b[?1000l\x1b[?1049l');
    await phone.swipe(phone.viewport, { y: 120 });
    await expect.poll(linesBack).toBeGreaterThanOrEqual(4);
    await expect(async () => {
      await phone.swipe(phone.viewport, { y: -180 });
      expect(await linesBack()).toBe(0);
    }).toPass({ intervals: [0] });
    expect(await program.take()).toBe('');

    expect(await phone.wantsKeyboard()).toBe(false);
    expect(loads).toBe(0);
    // Emulation has no pull to refresh; this is what turns it off on a real phone.
    await expect(page.locator('html')).toHaveCSS('overscroll-behavior-y', 'none');
    await phone.viewport.tap();
    await expect(phone.pane.input).toBeFocused();
  });
});
