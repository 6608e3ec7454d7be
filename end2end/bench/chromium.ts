// One Chromium for a measure, with a viewport for each server that gives the benchmark's grid.
import { chromium, type Browser, type ViewportSize } from '@playwright/test';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import type { Contender } from './contender.ts';
import type { Bench } from './measure.ts';
import { GRID } from './shell.ts';
import { TerminalPage } from './terminal-page.ts';

export class Pages {
  private readonly viewports = new Map<Contender, ViewportSize>();
  private readonly misfits: string[] = [];

  constructor(private readonly browser: Browser) {}

  /** Gives `use` a blank page in a new context, whose cache is empty, and the address to load. */
  async blank<T>(contender: Contender, use: (page: TerminalPage, url: string) => Promise<T>): Promise<T> {
    const context = await this.browser.newContext({ viewport: this.viewports.get(contender) });
    try {
      return await use(await TerminalPage.blank(context), await contender.admit(context));
    } finally {
      await context.close();
    }
  }

  /** Gives `use` a page with a focused shell at its prompt. */
  visit<T>(contender: Contender, use: (page: TerminalPage) => Promise<T>): Promise<T> {
    return this.blank(contender, async (page, url) => {
      await page.load(url);
      await page.page.locator('.xterm-helper-textarea').first().focus();
      return use(page);
    });
  }

  async findViewport(name: string, contender: Contender): Promise<void> {
    await this.visit(contender, async (page) => {
      this.viewports.set(contender, await page.fit());
      const { cols, rows } = await page.grid();
      if (cols !== GRID.cols || rows !== GRID.rows) this.misfits.push(`${name} grid was ${cols}×${rows}`);
    });
    await contender.reset();
  }

  /** A note on the grids that no viewport made right, if there were any. */
  oddGrids(): string {
    return this.misfits.join(' and ');
  }
}

export async function withPages<T>(bench: Bench, use: (pages: Pages) => Promise<T>): Promise<T> {
  const browser = await chromium.launch(chromiumLaunchOptions());
  try {
    const pages = new Pages(browser);
    await pages.findViewport('our', bench.ours);
    await pages.findViewport("ttyd's", bench.ttyd);
    return await use(pages);
  } finally {
    await browser.close();
  }
}
