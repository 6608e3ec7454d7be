// All the scrollback that the server holds reaches the page, and until then the page says that it has not.
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';
import type { Desktop, Host } from '../../support/desktop.ts';
import { SCROLLBACK_LINES } from '../../support/emulator.ts';
import type { Server } from '../../support/server.ts';
import { Gate } from '../browser/gate.ts';

test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

const TWO_MEGABITS = { bytesPerSecond: 250_000, roundTripMs: 40 };
const MISSING = 'Earlier lines are missing';
const ERROR = 'error: no such symbol';

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
const steps = (text: string) => Array.from(text.matchAll(/^step (\d+) /gm), ([, number]) => Number(number));

/** Writes numbered lines of a build's log, and gives the command that prints them. */
function log(server: Server, first: number, last: number, errorAt?: number): string {
  // Digests, since a log that compressed well would not outrun the link.
  const text = (number: number) => (number === errorAt ? ERROR : 'compiling').concat(' ').padEnd(95, hash('sha512', String(number), 'base64'));
  const line = (number: number) => `\x1b[32mstep ${number}\x1b[0m ${text(number)}\n`;
  const path = join(server.root, `log-${first}`);
  writeFileSync(path, range(first, last).map(line).join(''));
  return `cat ${path}`;
}

async function expectSteps({ pane }: Desktop, last: number): Promise<void> {
  await expect.poll(async () => steps(await pane.text()).length, { timeout: 30_000, intervals: [250] }).toBe(last);
  expect(steps(await pane.text())).toEqual(range(1, last));
  await expect(pane.banners).not.toContainText(MISSING);
}

/** Presses a key, and gives the time until its echo is parsed, by the page's clock. */
async function echoMs({ page, pane }: Desktop, key: string): Promise<number> {
  const timing = await pane.host.evaluateHandle((host: Host, key) => {
    const xterm = host.xterm!;
    const beforeCursor = ({ active } = xterm.buffer) => active.getLine(active.baseY + active.cursorY)?.translateToString(false, 0, active.cursorX);
    const expected = beforeCursor() + key;
    const elapsed = new Promise<number>((resolve) => {
      const look = (since: number) => (beforeCursor() === expected ? resolve(performance.now() - since) : setTimeout(look, 2, since));
      addEventListener('keydown', (event) => look(event.timeStamp), { once: true, capture: true });
    });
    return { elapsed };
  }, key);
  await page.keyboard.press(key);
  return timing.evaluate(({ elapsed }) => elapsed);
}

function note(type: string, description: string): void {
  test.info().annotations.push({ type, description });
}

test('4,000 lines and an outage at 2 Mbit/s lose nothing, shown before or not', async ({ alice, desktop, link, server }) => {
  const gate = new Gate(server);
  link.shape(TWO_MEGABITS);
  await desktop.run(`${log(server, 1, 300)}; ${gate.command}; ${log(server, 301, 4000)}`);
  await expectSteps(desktop, 300);
  link.silence();
  await gate.open();
  await expect.poll(async () => (await alice.terminals())[0].busy).toBe(false);
  await expect(desktop.connection).toHaveText('Reconnecting');

  link.restore();
  const restored = performance.now();
  await expectSteps(desktop, 4000);
  note('all lines', `${Math.round(performance.now() - restored)} ms after the outage`);
  await desktop.pane.prompt();
});

test.describe('a 9,000-line build at 2 Mbit/s', () => {
  test.beforeEach(async ({ desktop, link, server }) => {
    link.shape(TWO_MEGABITS);
    await desktop.run(log(server, 1, 9000, 1234));
    await expect(desktop.pane.banners).toContainText(MISSING);
  });

  test('arrives whole, while keys echo within a second', async ({ desktop }) => {
    const started = performance.now();
    await desktop.pane.prompt();
    const echoes: number[] = [];
    while (await desktop.pane.banners.getByText(MISSING).isVisible()) echoes.push(await echoMs(desktop, 'z'));
    note('all lines', `${Math.round(performance.now() - started)} ms after the first were skipped`);
    note('echo', `${echoes.length} keys, median ${Math.round(echoes.sort((a, b) => a - b)[echoes.length >> 1])} ms, worst ${Math.round(Math.max(...echoes))} ms`);
    expect(echoes.length).toBeGreaterThan(2);
    expect(Math.max(...echoes)).toBeLessThan(1000);
    await expectSteps(desktop, 9000);
    expect(/❯ (z+)$/.exec((await desktop.pane.text()).replaceAll('\n', ''))?.[1]).toHaveLength(echoes.length);
  });

  test('has its error found by a search that began before the line came', async ({ desktop, page }) => {
    const count = page.locator('.search-count');
    const said = await page.evaluateHandle(() => {
      const texts = new Set<string | undefined>();
      const record = () => texts.add(document.querySelector('.search-count')?.textContent ?? undefined);
      new MutationObserver(record).observe(document.body, { subtree: true, childList: true, characterData: true });
      return texts;
    });
    await desktop.button('Search').click();
    await page.getByRole('searchbox').fill(ERROR);
    await expect(count).toHaveText('1 still loading');
    await expect(count).toHaveText(/^1 (of 1|match)$/);
    expect(await said.evaluate((texts) => [...texts])).not.toContain('No matches');
    await page.keyboard.press('Enter');
    await expect(desktop.pane.host.locator('.xterm-rows')).toContainText(`step 1234 ${ERROR}`);
  });

  test('leaves a selection as it was', async ({ desktop, page }) => {
    const selection = () => desktop.pane.host.evaluate((host) => (host as unknown as { xterm: { getSelection(): string } }).xterm.getSelection());
    await desktop.pane.prompt();
    const { x, y } = await desktop.pane.pointAt('8995');
    await page.mouse.dblclick(x, y);
    expect(await selection()).toBe('8995');
    await expect(desktop.pane.banners).toContainText(MISSING);
    await expectSteps(desktop, 9000);
    expect(await selection()).toBe('8995');
  });

  test('arrives whole though the link drops and the window is resized meanwhile', async ({ desktop, page, link }) => {
    await desktop.pane.prompt();
    const attempts = link.attempts;
    link.cut();
    await expect.poll(() => link.attempts).toBeGreaterThan(attempts);
    await expect(desktop.connection).toHaveText('Connected');
    await expect(desktop.pane.banners).toContainText(MISSING);
    await page.setViewportSize({ width: 1300, height: 800 });
    await expectSteps(desktop, 9000);
  });
});

test('in a flood, Save output, Select text and search cover the whole scrollback', async ({ desktop, page, link, server }) => {
  // Each round has one error. It is paced so as to outrun the link without taking a core.
  const round = 2000;
  const expectWhole = (text: string) => {
    const numbers = steps(text);
    expect(numbers.length).toBeGreaterThanOrEqual(SCROLLBACK_LINES);
    expect(numbers.filter((number, index) => index > 0 && number !== (numbers[index - 1] % round) + 1)).toEqual([]);
  };
  const print = log(server, 1, round, 1000);
  link.shape(TWO_MEGABITS);
  await desktop.run(`repeat 6 ${print}; while ${print}; do sleep 0.1; done`);
  await expect(desktop.pane.banners).toContainText(MISSING);

  await desktop.button('Search').click();
  await page.getByRole('searchbox').fill(ERROR);
  const matches = async () => {
    const counts = /^(?:(?:\d+ of )?(\d+)(?: match(?:es)?)?, )?(\d+) (?:still )?loading$/.exec(await page.locator('.search-count').innerText());
    return Number(counts?.[1] ?? 0) + Number(counts?.[2]);
  };
  await expect.poll(matches).toBe(SCROLLBACK_LINES / round);
  await page.keyboard.press('Escape');

  const downloading = page.waitForEvent('download');
  await desktop.pane.choose('Save output');
  expectWhole(readFileSync(await (await downloading).path(), 'utf8'));

  await desktop.pane.choose('Select text');
  const view = desktop.dialog('Select text');
  await expect(view).toContainText('Earlier lines are still loading');
  await expect(view.getByRole('button', { name: 'Copy all' })).toBeEnabled();
  expectWhole((await view.locator('pre').textContent()) ?? '');
});
