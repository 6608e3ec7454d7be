// The runner's `test` for pages. Any console error, uncaught error or CSP violation fails it.
import type { BrowserContext, BrowserContextOptions } from '@playwright/test';
import type { Person } from './api.ts';
import { Desktop } from './desktop.ts';
import { expect, test as base } from './fixtures.ts';

interface Fixtures {
  /** Set with `test.use`: what the browser itself logs in a test that breaks the network on purpose. */
  expectedErrors: RegExp | undefined;
  /** Watches a further context in the same way. */
  watch: (context: BrowserContext) => Promise<void>;
  /** `alice`'s page, showing a prompt. */
  desktop: Desktop;
  /** A blank page in a browser of its own, signed in as someone. */
  browserOf: (person: Person, options?: BrowserContextOptions) => Promise<Desktop>;
}

/** Chromium's own reports of requests, sockets and a service worker that failed. */
export const NETWORK_ERRORS = /^Failed to load resource|^WebSocket connection to .* failed|occurred when fetching the script/;

async function signIn(context: BrowserContext, person: Person, url: string): Promise<void> {
  const { Cookie: cookie, ...headers } = person.headers;
  if (!cookie) return context.setExtraHTTPHeaders(headers as Record<string, string>);
  const [name, value] = cookie.split('=');
  await context.addCookies([{ name, value, url, httpOnly: true }]);
}

export const test = base.extend<Fixtures>({
  serverOptions: { auth: 'accounts' },
  viewport: { width: 1440, height: 900 },
  expectedErrors: [undefined, { option: true }],
  watch: async ({ expectedErrors }, use) => {
    const errors: string[] = [];
    await use(async (context) => {
      context.on('weberror', (error) => errors.push(error.error().stack ?? ''));
      context.on('console', (message) => {
        if (message.type() === 'error' && !expectedErrors?.test(message.text())) errors.push(message.text());
      });
      await context.addInitScript(() => {
        addEventListener('securitypolicyviolation', (event) => console.error(`CSP: ${event.violatedDirective}`));
      });
    });
    expect(errors, 'errors in the browser').toEqual([]);
  },
  // These name `server` so that pages close before it stops.
  context: async ({ context, watch, server }, use) => {
    await watch(context);
    await use(context);
    await context.close();
    expect(server.stderr).not.toContain('panicked at');
  },
  desktop: async ({ page, context, server, alice, behindLink }, use) => {
    await signIn(context, alice, server.origin);
    const desktop = new Desktop(page);
    await desktop.open(server.origin);
    // The test may slow the link, and a debug build's second wasm is many times a release's size.
    if (behindLink) await page.waitForFunction(() => performance.getEntriesByType('resource').some(({ name }) => name.includes('split_later')));
    await use(desktop);
  },
  browserOf: async ({ browser, watch, server }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async (person, options) => {
      const context = await browser.newContext(options);
      contexts.push(context);
      await watch(context);
      await signIn(context, person, server.origin);
      return new Desktop(await context.newPage());
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
