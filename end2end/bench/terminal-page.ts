// Any server's page in Chromium, read through its xterm.js Terminal.
import type { BrowserContext, Keyboard, Page, ViewportSize } from '@playwright/test';
import type { IDisposable, Terminal } from '@xterm/headless';
import { until } from '../support/wait.ts';
import { GRID, PROMPT } from './shell.ts';

/** Several times what the slowest measure takes. */
const PATIENCE_MS = 60_000;
const FITTING_ATTEMPTS = 4;

declare global {
  interface Window {
    /** ttyd's own, and Zellij's. */
    term?: Terminal;
    shownTerminal?: Terminal;
  }
}

export class TerminalPage {
  readonly keyboard: Keyboard;

  private constructor(readonly page: Page) {
    this.keyboard = page.keyboard;
  }

  static async blank(context: BrowserContext): Promise<TerminalPage> {
    // tsx wraps each named function in a call to this, even one that is sent to the page.
    await context.addInitScript('window.__name = (named) => named');
    await context.addInitScript(() => {
      Object.defineProperty(window, 'shownTerminal', {
        get() {
          return window.term ?? document.querySelector<Element & { xterm?: Terminal }>('.terminal-host')?.xterm;
        },
      });
    });
    return new TerminalPage(await context.newPage());
  }

  /** Milliseconds from asking for the page until it shows a prompt. */
  async load(url: string, prompt = PROMPT): Promise<number> {
    const askedAt = Date.now();
    await this.page.goto(url, { waitUntil: 'commit' });
    return (await this.shows(prompt)) - askedAt;
  }

  /** Closes the page and gives a blank one with the same caches. A service worker has to start again, as after any real absence. */
  async leave(): Promise<TerminalPage> {
    const context = this.page.context();
    await this.page.close();
    const page = await context.newPage();
    const devTools = await context.newCDPSession(page);
    await devTools.send('ServiceWorker.enable');
    await devTools.send('ServiceWorker.stopAllWorkers');
    await devTools.detach();
    return new TerminalPage(page);
  }

  /** Milliseconds from pressing the key until the page shows the text. */
  async time(key: string, text: string): Promise<number> {
    const pressedAt = Date.now();
    const [, shownAt] = await Promise.all([this.keyboard.press(key), this.shows(text)]);
    return shownAt - pressedAt;
  }

  grid(): Promise<typeof GRID> {
    return this.page.evaluate(() => ({ cols: window.shownTerminal?.cols ?? 0, rows: window.shownTerminal?.rows ?? 0 }));
  }

  /** Resizes the viewport until the grid is the benchmark's, or as near as it gets, and gives that size. */
  async fit(): Promise<ViewportSize> {
    let size = this.page.viewportSize()!;
    for (let attempt = 0; attempt < FITTING_ATTEMPTS; attempt++) {
      const { cols, rows } = await this.grid();
      if (cols === GRID.cols && rows === GRID.rows) break;
      const screen = (await this.page.locator('.xterm-screen').first().boundingBox())!;
      size = {
        width: size.width + Math.round(((GRID.cols - cols) * screen.width) / cols),
        height: size.height + Math.round(((GRID.rows - rows) * screen.height) / rows),
      };
      await this.page.setViewportSize(size);
      const changed = () => this.grid().then((now) => now.cols !== cols || now.rows !== rows);
      // A grid that will not move is reported with the figures.
      await until('the grid to change', changed, 2000).catch(() => {});
    }
    return size;
  }

  /** The time at which the text is on the cursor's row or the two above, read in the page to leave out the way back. */
  shows(text: string): Promise<number> {
    return this.page.evaluate(
      ([text, patienceMs]) =>
        new Promise<number>((resolve, reject) => {
          const deadline = Date.now() + patienceMs;
          let parsing: IDisposable | undefined;
          const look = () => {
            // A timer alone would fire after whatever the page does on seeing the text.
            parsing ??= window.shownTerminal?.onWriteParsed(look);
            const buffer = window.shownTerminal?.buffer.active;
            const cursorRow = buffer ? buffer.baseY + buffer.cursorY : 0;
            const rows = [2, 1, 0].map((up) => buffer?.getLine(cursorRow - up)?.translateToString(true)).join('\n');
            if (rows.includes(text)) resolve(Date.now());
            else if (Date.now() > deadline) reject(new Error(`The page never showed ${text}, only:\n${rows}`));
            else return;
            clearInterval(timer);
            parsing?.dispose();
          };
          const timer = setInterval(look, 4);
        }),
      [text, PATIENCE_MS] as const,
    );
  }
}
