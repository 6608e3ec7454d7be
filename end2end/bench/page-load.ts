// A first visit: the time until the prompt, and the bytes that it takes.
import type { Request } from '@playwright/test';
import { withPages } from './chromium.ts';
import { inTurn, medians, type Measure } from './measure.ts';

async function transferredBytes(request: Request): Promise<number> {
  const { responseHeadersSize, responseBodySize } = await request.sizes();
  return responseHeadersSize + responseBodySize;
}

/** One load can take twice as long as the next, so a median of a few would pass or miss by chance. */
const LOADS = 21;

export const pageLoad: Measure = (bench) =>
  withPages(bench, async (pages) => {
    const runs = await inTurn(bench, LOADS, (contender) =>
      pages.blank(contender, async (terminalPage, url) => {
        const { page } = terminalPage;
        const requests: Request[] = [];
        page.context().on('requestfinished', (request) => requests.push(request));
        const elapsed = await terminalPage.load(url);
        // What arrives after the prompt, such as a font, counts as well.
        await page.waitForLoadState('networkidle');
        const sizes = await Promise.all(requests.map(transferredBytes));
        return { elapsed, kilobytes: sizes.reduce((sum, size) => sum + size, 0) / 1000 };
      }),
    );
    const [elapsed, kilobytes] = [medians(runs, (run) => run.elapsed), medians(runs, (run) => run.kilobytes)];
    return [
      { label: 'Cold page load to prompt', unit: 'ms', ...elapsed, target: { timesTtyd: 1.5 }, note: pages.oddGrids() },
      { label: 'Bytes transferred by that load', unit: 'KB', ...kilobytes, target: { atMost: 900 } },
    ];
  });
