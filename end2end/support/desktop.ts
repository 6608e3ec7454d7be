// The page, as a person uses it.
import { expect, type Locator, type Page } from '@playwright/test';
import type { Terminal } from '@xterm/headless';

export type Host = HTMLElement & { xterm?: Terminal };

export interface Point {
  x: number;
  y: number;
}

/** Runs in the page. Scrollback and screen, with wrapped rows joined. */
export function textOf(host: Host): string {
  const buffer = host.xterm?.buffer.active;
  let text = '';
  for (let row = 0; buffer && row < buffer.length; row++) {
    const line = buffer.getLine(row);
    text += (line?.isWrapped || row === 0 ? '' : '\n') + (line?.translateToString(true) ?? '');
  }
  return text.replace(/ +$/gm, '').trimEnd();
}

/** One pane, or whichever is active. */
export class Pane {
  readonly host: Locator;

  constructor(readonly root: Locator) {
    this.host = root.locator('.terminal-host');
  }

  /** Its own, or else the title bar's tool for the active pane. */
  button(name: string): Locator {
    const titleBar = this.root.page().locator('.terminal-app .title-bar');
    return titleBar.or(this.root).getByRole('button', { name, exact: true }).last();
  }

  /** Chooses from the pane's menu. */
  async choose(item: string): Promise<void> {
    await this.button('More actions').click();
    await this.root.page().getByRole('menuitem', { name: item }).click();
  }

  text(): Promise<string> {
    return this.host.evaluate(textOf);
  }

  async shows(pattern: string | RegExp): Promise<void> {
    await expect.poll(() => this.text()).toMatch(pattern);
  }

  /** Waits for a prompt with the cursor right after it. */
  async prompt(): Promise<void> {
    const beforeCursor = (host: Host) => {
      const buffer = host.xterm?.buffer.active;
      return buffer?.getLine(buffer.baseY + buffer.cursorY)?.translateToString(false, 0, buffer.cursorX);
    };
    await expect.poll(() => this.host.evaluate(beforeCursor)).toMatch(/❯ $/);
  }

  grid(): Promise<{ cols: number; rows: number }> {
    return this.host.evaluate(({ xterm }: Host) => ({ cols: xterm?.cols ?? 0, rows: xterm?.rows ?? 0 }));
  }

  /** The middle of the cell where `text` last starts on screen, in page pixels. */
  async pointAt(text: string): Promise<Point> {
    await this.shows(text);
    return this.host.evaluate((host: Host, text) => {
      const { cols, rows, buffer } = host.xterm!;
      const screen = host.querySelector('.xterm-screen')!.getBoundingClientRect();
      const line = (row: number) => buffer.active.getLine(buffer.active.viewportY + row)!.translateToString();
      const cell = Array.from({ length: rows }, (_, row) => line(row)).join('').lastIndexOf(text);
      if (cell < 0) throw new Error(`${text} is not on screen`);
      return {
        x: screen.left + (((cell % cols) + 0.5) * screen.width) / cols,
        y: screen.top + ((Math.floor(cell / cols) + 0.5) * screen.height) / rows,
      };
    }, text);
  }

  /** The messages that float over the pane. */
  get banners(): Locator {
    return this.root.locator('.banners');
  }

  get input(): Locator {
    return this.host.locator('textarea');
  }
}

export class Desktop {
  /** The active pane. */
  readonly pane: Pane;

  constructor(readonly page: Page) {
    this.pane = new Pane(page.locator('.terminal-app .pane.is-active'));
  }

  /** Opens a page and waits for its shell. */
  async open(url: string): Promise<void> {
    await this.page.goto(url);
    await this.pane.prompt();
  }

  paneNamed(name: string): Pane {
    return new Pane(this.page.locator(`.pane[aria-label="${name}"]`));
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  tab(name: string | RegExp): Locator {
    return this.page.getByRole('tab', { name });
  }

  /** The title of each tab's terminal, without what it is doing. */
  get tabTitles(): Locator {
    return this.page.getByRole('tab').locator('.label-title');
  }

  dialog(name: string | RegExp): Locator {
    return this.page.getByRole('dialog', { name });
  }

  get connection(): Locator {
    return this.page.locator('.terminal-app .connection');
  }

  get statusBar(): Locator {
    return this.page.getByRole('group', { name: 'Status' });
  }

  get window(): Locator {
    return this.page.locator('.window[aria-label="Terminal"]');
  }

  get toasts(): Locator {
    return this.page.locator('.toasts');
  }

  /** Presses a button that starts a shell, and waits until that shell can be typed in. */
  async add(button: 'New' | 'Split beside' | 'Split below', title: string): Promise<Pane> {
    await this.button(button).click();
    const pane = this.paneNamed(title);
    await pane.prompt();
    await expect(pane.input).toBeFocused();
    return pane;
  }

  /** A headless page is always visible, so this tells it otherwise. */
  async setHidden(hidden: boolean): Promise<void> {
    await this.page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  }

  /** Types a line into the active pane, which must have the focus. */
  async run(line: string): Promise<void> {
    await expect(this.pane.input).toBeFocused();
    await this.page.keyboard.insertText(line);
    await this.page.keyboard.press('Enter');
  }
}
