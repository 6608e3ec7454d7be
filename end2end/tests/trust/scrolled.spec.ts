// A Team Terminal that loses rows while it is out of sight.
import type { Host, Pane } from '../../support/desktop.ts';
import { expect, test } from '../../support/team.ts';
import { run } from '../server/shell.ts';

const LEADER = { cols: 100, rows: 70 };
const SMALL_WINDOW = { viewport: { width: 1100, height: 700 } };

const drawn = (pane: Pane) => pane.host.locator('.xterm-rows');

function linesFromEnd(pane: Pane): Promise<number> {
  return pane.host.evaluate(({ xterm }: Host) => xterm!.buffer.active.baseY - xterm!.buffer.active.viewportY);
}

for (const away of ['in another tab', 'with the window minimised']) {
  test(`someone who was ${away} when a taller leader left comes back to the newest output`, async ({ admin, enrol, visit }) => {
    const [own, terminal] = [await admin.createTerminal({ title: 'Mine' }), await admin.teamTerminal()];
    const leader = await (await enrol('Bo')).join(terminal, LEADER);
    await run(leader, "seq -f 'line %g' 300");
    const desktop = await visit(admin, terminal, SMALL_WINDOW);
    const pane = desktop.paneNamed(terminal.title);
    await expect(drawn(pane)).toContainText('line 300');
    const [leave, comeBack] = away.includes('tab') ? [own, terminal].map(({ title }) => desktop.tab(title)) : [desktop.button('Minimise'), desktop.button('Terminal')];

    await leave.click();
    await expect(pane.host).toBeHidden();
    await leader.close();
    await expect.poll(async () => (await pane.grid()).rows).toBeLessThan(LEADER.rows);
    await comeBack.click();
    await expect.poll(() => linesFromEnd(pane)).toBe(0);
    await expect(drawn(pane)).toContainText('line 300');

    await run(await admin.join(terminal), "seq -f 'more %g' 100");
    await expect(drawn(pane), 'it goes on following').toContainText('more 100');

    await pane.host.hover();
    await desktop.page.mouse.wheel(0, -100);
    await expect.poll(() => linesFromEnd(pane)).toBeGreaterThan(0);
    const scrolledBack = await linesFromEnd(pane);
    expect(scrolledBack, 'the wheel starts from where the view is').toBeLessThan(20);
    await leave.click();
    await expect(pane.host).toBeHidden();
    await comeBack.click();
    await expect(pane.input).toBeFocused();
    await desktop.page.evaluate(async () => {
      for (let frames = 0; frames < 4; frames++) await new Promise(requestAnimationFrame);
    });
    expect(await linesFromEnd(pane), 'a person’s own scrolling is kept').toBe(scrolledBack);
  });
}
