// The page under a finger: touches, an on-screen keyboard, and what a program receives.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { BrowserContextOptions, CDPSession, Locator, Page } from '@playwright/test';
import type { Terminal } from '@xterm/headless';
import { expect, test as base } from './browser-fixtures.ts';
import { Desktop } from './desktop.ts';

const touchScreen = (width: number, height: number) =>
  ({ viewport: { width, height }, hasTouch: true, isMobile: true }) satisfies BrowserContextOptions;

export const PHONES = {
  '390x844': touchScreen(390, 844),
  '320x568': touchScreen(320, 568),
  '844x390': touchScreen(844, 390),
};

export const LAPTOP = { viewport: { width: 1440, height: 900 }, hasTouch: false, isMobile: false };

/** Each size once, in one theme or the other. */
export const SETUPS = [
  { name: '1440x900', device: LAPTOP, colorScheme: 'dark' },
  { name: '390x844', device: PHONES['390x844'], colorScheme: 'light' },
  { name: '320x568', device: PHONES['320x568'], colorScheme: 'dark' },
  { name: '844x390', device: PHONES['844x390'], colorScheme: 'light' },
] as const;

/** About the share of the screen's height that a phone's keyboard covers. */
const KEYBOARD_SHARE = 0.45;
const SWIPE_STEPS = 6;

export type Host = HTMLElement & { xterm: Terminal };
type Point = { x: number; y: number };

/** Where something is drawn, even if it is clipped. */
export function boxOf(target: Locator): Promise<DOMRect> {
  return target.evaluate((element) => element.getBoundingClientRect().toJSON() as DOMRect);
}

async function centreOf(target: Locator): Promise<Point> {
  const { x, y, width, height } = await boxOf(target);
  return { x: x + width / 2, y: y + height / 2 };
}

export class Phone extends Desktop {
  constructor(page: Page, readonly devtools: CDPSession) {
    super(page);
  }

  static async of(page: Page): Promise<Phone> {
    return new Phone(page, await page.context().newCDPSession(page));
  }

  key(name: string): Locator {
    return this.page.getByRole('group', { name: 'Touch keys' }).getByRole('button', { name, exact: true });
  }

  /** The part of the active pane that shows the grid. */
  get viewport(): Locator {
    return this.pane.root.locator('.pane-viewport');
  }

  get composeBox(): Locator {
    return this.page.getByRole('textbox', { name: 'Line to send' });
  }

  /** Sends a line from the Compose box, which must be open. */
  async compose(line: string, button: 'Send' | 'Send without Enter' = 'Send'): Promise<void> {
    await this.composeBox.tap();
    await this.page.keyboard.insertText(line);
    await this.button(button).tap();
    await expect(this.composeBox).toHaveValue('');
  }

  /** Has an input method hold a word that it has not finished. */
  async beginWord(text: string): Promise<void> {
    await this.devtools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
  }

/** Whether a real phone would show its keyboard. */
  wantsKeyboard(): Promise<boolean> {
    return this.page.evaluate(() => document.activeElement?.matches('textarea, input') ?? false);
  }

  /** Types a line, and puts the keyboard away again. */
  async enter(line: string): Promise<void> {
    await this.key('Keyboard').tap();
    await this.run(line);
    await this.key('Keyboard').tap();
  }

  async openDrawer(): Promise<Locator> {
    await this.button('Sessions menu').tap();
    return this.dialog('Sessions');
  }

  async chooseInDrawer(name: string): Promise<void> {
    const drawer = await this.openDrawer();
    await drawer.getByRole('button', { name }).first().tap();
    await expect(drawer).toBeHidden();
  }

  /** Keeps a finger on `target` until `meanwhile` is done. */
  async hold(target: Locator, meanwhile: () => Promise<unknown>): Promise<void> {
    await target.scrollIntoViewIfNeeded();
    await this.touch('touchStart', await centreOf(target));
    await meanwhile();
    await this.touch('touchEnd');
  }

  /** Drags a finger through the middle of `target`. Positive is right and down. */
  async swipe(target: Locator, { x = 0, y = 0 }: Partial<Point>): Promise<void> {
    const centre = await centreOf(target);
    for (let step = 0; step <= SWIPE_STEPS; step++) {
      const share = step / SWIPE_STEPS - 0.5;
      await this.touch(step ? 'touchMove' : 'touchStart', { x: centre.x + x * share, y: centre.y + y * share });
    }
    await this.touch('touchEnd');
  }

  /** Shrinks the visual viewport alone, as iOS does. Returns the height that is left. */
  coverWithKeyboard(share = KEYBOARD_SHARE): Promise<number> {
    return this.page.evaluate((covered) => {
      const value = Math.round(innerHeight * (1 - covered));
      Object.defineProperty(visualViewport, 'height', { value, configurable: true });
      visualViewport?.dispatchEvent(new Event('resize'));
      return value;
    }, share);
  }

  private async touch(type: 'touchStart' | 'touchMove' | 'touchEnd', ...touchPoints: Point[]): Promise<void> {
    await this.devtools.send('Input.dispatchTouchEvent', { type, touchPoints });
  }
}

/** A program in raw mode that keeps every byte it is sent. */
export class Recorder {
  private taken = 0;
  private modeChanges = 0;

  private constructor(private readonly phone: Phone, private readonly folder: string) {}

  static async start(phone: Phone, workspace: string): Promise<Recorder> {
    await phone.enter('tty >device; : >received; stty raw -echo; echo $((6*7))go; cat >received');
    await phone.pane.shows('42go');
    return new Recorder(phone, workspace);
  }

  /** What has arrived since the last `take`. */
  peek(): string {
    return readFileSync(join(this.folder, 'received'), 'utf8').slice(this.taken);
  }

  /** Everything sent so far. Input keeps its order, so a last Tab proves that nothing is on its way. */
  async take(): Promise<string> {
    await this.phone.key('Tab').dispatchEvent('click');
    await expect.poll(() => this.peek()).toMatch(/\t$/);
    const received = this.peek();
    this.taken += received.length;
    return received.slice(0, -1);
  }

  /** Prints escape sequences as the program would, and waits until the page has read them. */
  async setModes(sequences: string): Promise<void> {
    const marker = `mode${++this.modeChanges}`;
    writeFileSync(readFileSync(join(this.folder, 'device'), 'utf8').trim(), `${sequences}\r\n${marker}`);
    await this.phone.pane.shows(marker);
  }
}

export const test = base.extend<{ phone: Phone }>({
  phone: async ({ desktop }, use) => use(await Phone.of(desktop.page)),
});

/** Declares the same tests once for each size of phone. */
export function onEveryPhone(declare: () => void): void {
  for (const [size, options] of Object.entries(PHONES)) {
    test.describe(size, () => {
      test.use(options);
      declare();
    });
  }
}

export { expect };
