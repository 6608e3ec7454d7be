// What a browser context fetches, its service worker included.
import type { BrowserContext, Request } from '@playwright/test';
import { until } from '../support/wait.ts';

/** Long enough for a page to begin what it put off until after the prompt. */
const QUIET_MS = 1500;

async function transferredBytes(request: Request): Promise<number> {
  // What the worker fetched for it is a request of its own.
  if ((await request.response())?.fromServiceWorker()) return 0;
  const { responseHeadersSize, responseBodySize } = await request.sizes();
  return responseHeadersSize + responseBodySize;
}

export class Traffic {
  private readonly pending = new Set<Request>();
  private readonly finished: Request[] = [];
  private changedAt = 0;

  constructor(context: BrowserContext) {
    const end = (request: Request) => {
      this.pending.delete(request);
      this.changedAt = performance.now();
    };
    context.on('request', (request) => this.pending.add(request));
    context.on('requestfailed', end).on('requestfinished', end);
    context.on('requestfinished', (request) => this.finished.push(request));
  }

  async idle(): Promise<void> {
    this.changedAt = performance.now();
    await until(
      () => `the page to stop fetching ${[...this.pending].map((request) => request.url()).join(' ')}`,
      () => this.pending.size === 0 && performance.now() - this.changedAt > QUIET_MS,
    );
  }

  /** The whole of each answer that had been asked for by that time, however late it came. */
  async kilobytes(askedBy = Infinity): Promise<number> {
    const sizes = await Promise.all(this.finished.filter((request) => request.timing().startTime <= askedBy).map(transferredBytes));
    return sizes.reduce((sum, size) => sum + size, 0) / 1000;
  }
}
