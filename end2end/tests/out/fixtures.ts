// The runner's `test` for getting things out of a terminal, and what its specs share.
import type { BrowserContextOptions, Locator } from '@playwright/test';
import type { Person } from '../../support/api.ts';
import type { Desktop } from '../../support/desktop.ts';
import type { Headers, Reply } from '../../support/http.ts';
import { PHONES } from '../../support/phone.ts';
import type { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { expect, test as base } from '../hosts/fixtures.ts';

const CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };
export const SCREENS: Record<string, BrowserContextOptions> = {
  desktop: { viewport: { width: 1440, height: 900 }, ...CLIPBOARD },
  phone: { ...PHONES['390x844'], ...CLIPBOARD },
};

/** Types a line, and waits until the shell has marked its end. */
export async function enter(person: Person, shell: Viewer, line: string): Promise<void> {
  const finished = async () => (await person.terminal(shell.terminalId))?.last_command?.number ?? 0;
  const before = await finished();
  shell.type(`${line}\r`);
  await until(`the end of ${line}`, async () => (await finished()) > before);
}

export function download(person: Person, terminal_id: string, path: string, headers: Headers = {}): Promise<Reply> {
  return person.server.request(`/api/v1/download?${new URLSearchParams({ terminal_id, path })}`, { headers: { ...person.headers, ...headers } });
}

export const copied = ({ page }: Desktop) => page.evaluate(() => navigator.clipboard.readText());
export const filesOf = ({ page }: Desktop): Locator => page.getByRole('complementary', { name: 'Files' });

/** Clicks or taps where some text last starts on screen. */
export async function press({ page, pane }: Desktop, text: string): Promise<void> {
  const { x, y } = await pane.pointAt(text);
  if (await page.evaluate(() => navigator.maxTouchPoints > 0)) return page.touchscreen.tap(x, y);
  // The links to paths load as the pointer first comes, and show from its next row on.
  await expect(async () => {
    await page.mouse.move(x, y + 40);
    await page.mouse.move(x, y);
    await expect(pane.host.locator('.xterm-cursor-pointer')).toHaveCount(1, { timeout: 1000 });
  }).toPass();
  await page.mouse.click(x, y);
}

interface Fixtures {
  /** `admin`'s socket to a new terminal at its prompt, which leaves the size to any page. */
  shell: Viewer;
}

export const test = base.extend<Fixtures>({
  plainShell: false,
  shell: async ({ admin }, use) => {
    const shell = await admin.join(await admin.createTerminal({ cols: 80, rows: 24 }));
    await shell.waitForText(/❯$/m);
    await use(shell);
  },
});

export { expect };
