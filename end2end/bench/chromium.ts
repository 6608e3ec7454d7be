// One Chromium for a measure, with a viewport for each server that gives the benchmark's grid.
import { chromium, type Browser, type ViewportSize } from '@playwright/test';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import type { Peer } from './contender.ts';
import type { Bench } from './measure.ts';
import { GRID } from './shell.ts';
import { TerminalPage } from './terminal-page.ts';

export class Pages {
  private readonly viewports = new Map<Peer, ViewportSize>();
  private readonly misfits: string[] = [];

  constructor(private readonly browser: Browser) {}

  /** Gives `use` a blank page in a new context, whose cache is empty, and the address to load. */
  async blank<T>(peer: Peer, use: (page: TerminalPage, url: string) => Promise<T>): Promise<T> {
    const context = await this.browser.newContext({ viewport: this.viewports.get(peer) });
    try {
      return await use(await TerminalPage.blank(context), await peer.admit(context));
    } finally {
      await context.close();
    }
  }

  /** Gives `use` a page with a focused shell at its prompt. */
  visit<T>(peer: Peer, use: (page: TerminalPage) => Promise<T>): Promise<T> {
    return this.blank(peer, async (page, url) => {
      await page.load(url);
      await page.page.locator('.xterm-helper-textarea').first().focus();
      return use(page);
    });
  }

  async findViewport(name: string, peer: Peer): Promise<void> {
    await this.visit(peer, async (page) => {
      this.viewports.set(peer, await page.fit());
      const { cols, rows } = await page.grid();
      if (cols !== GRID.cols || rows !== GRID.rows) this.misfits.push(`${name} grid was ${cols}×${rows}`);
    });
    await peer.reset();
  }

  /** A note on the grids that no viewport made right, if there were any. */
  oddGrids(): string {
    return this.misfits.join(' and ');
  }
}

export async function withChromium<T>(use: (pages: Pages) => Promise<T>): Promise<T> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  try {
    return await use(new Pages(browser));
  } finally {
    await browser.close();
  }
}

export function withPages<T>(bench: Bench, use: (pages: Pages) => Promise<T>): Promise<T> {
  return withChromium(async (pages) => {
    await pages.findViewport('our', bench.ours);
    await pages.findViewport("ttyd's", bench.ttyd);
    return use(pages);
  });
}
