// A page that shows a puppet, so that a test sees exactly which bytes the page sends.
import { expect, test as base } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import { Puppet } from '../server/puppet.ts';
import { PLAIN_BASH } from '../server/shell.ts';

const MARKER = '<end>';

export class PuppetPage {
  private taken = 0;

  constructor(
    readonly puppet: Puppet,
    readonly desktop: Desktop,
  ) {}

  async open(origin: string, desktop = this.desktop): Promise<void> {
    await desktop.page.goto(`${origin}/t/${this.puppet.terminalId}`);
    await desktop.pane.shows('puppet ready');
    await expect(desktop.pane.input).toBeFocused();
  }

  /** Prints, and waits until the page has parsed it. */
  async print(output: string): Promise<void> {
    const printed = async () => (await this.desktop.pane.text()).split('¶').length;
    const before = await printed();
    await this.puppet.print(`${output}¶\r\n`);
    await expect.poll(printed).toBe(before + 1);
  }

  /** Checks all that the program was sent since the last check. A marker from each page shows that no more is coming. */
  async expectInput(expected: string, desktops = [this.desktop]): Promise<void> {
    const input = () => this.puppet.input().toString().slice(this.taken);
    await expect.poll(input).toContain(expected);
    for (const { pane, page } of desktops) {
      await expect(pane.input).toBeFocused();
      await page.keyboard.type(MARKER);
    }
    await expect.poll(() => input().split(MARKER).length).toBe(desktops.length + 1);
    expect(input().replaceAll(MARKER, '')).toBe(expected);
    this.taken += input().length;
  }
}

export const test = base.extend<{ stage: PuppetPage; unopenedStage: PuppetPage }>({
  serverOptions: { ...PLAIN_BASH, auth: 'accounts' },
  unopenedStage: async ({ alice, browserOf }, use) => {
    await use(new PuppetPage(await Puppet.start(alice), await browserOf(alice)));
  },
  stage: async ({ unopenedStage, server }, use) => {
    await unopenedStage.open(server.origin);
    await use(unopenedStage);
  },
});

export { expect };
