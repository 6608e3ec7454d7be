// The Alshival window, as a person uses it.
import { expect, type Locator } from '@playwright/test';
import type { Desktop } from '../desktop.ts';

export class ChatWindow {
  readonly root: Locator;
  readonly log: Locator;
  readonly box: Locator;
  readonly list: Locator;
  readonly queue: Locator;
  /** The line under the composer. */
  readonly note: Locator;

  private constructor(readonly desktop: Desktop) {
    this.root = desktop.page.locator('.window[aria-label="Alshival"]');
    this.log = this.root.getByRole('log', { name: 'Conversation' });
    this.box = this.root.getByRole('textbox', { name: 'Message Alshival' });
    this.list = this.root.getByRole('navigation', { name: 'Chats' });
    this.queue = this.root.getByRole('list', { name: 'Queued messages' });
    this.note = this.root.locator('.composer-note');
  }

  static async open(desktop: Desktop): Promise<ChatWindow> {
    const window = new ChatWindow(desktop);
    await desktop.page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'Alshival' }).click();
    await expect(window.box).toBeVisible();
    return window;
  }

  button(name: string | RegExp): Locator {
    return this.root.getByRole('button', { name, exact: true });
  }

  rows(kind: string): Locator {
    return this.log.locator(`.chat-row[data-kind="${kind}"]`);
  }

  /** Brings out `list`, which a narrow window keeps in a drawer. */
  async showList(): Promise<void> {
    if (await this.button('Chats menu').isVisible()) await this.button('Chats menu').click();
  }

  /** Submits a draft, whatever comes of it. */
  async submit(text: string): Promise<void> {
    await this.box.fill(text);
    await this.button('Send message').click();
  }

  async send(text: string): Promise<void> {
    await this.submit(text);
    await expect(this.box).toHaveValue('');
  }
}
