// The runner's `test`, with a fresh server for each test.
import { test as base } from '@playwright/test';
import type { Person } from './api.ts';
import { Link } from './link.ts';
import { Server, type ServerOptions } from './server.ts';

interface Fixtures {
  /** Set with `test.use({ serverOptions })`. */
  serverOptions: ServerOptions;
  /** `test.use({ behindLink: true })` makes `link` the server's public origin. */
  behindLink: boolean;
  server: Server;
  /** A relay to `server`. Name both fixtures in the test. */
  link: Link;
  /** Someone signed in to `server`, in either sign-in mode. */
  alice: Person;
}

export const test = base.extend<Fixtures>({
  serverOptions: [{}, { option: true }],
  behindLink: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  link: async ({}, use) => {
    const link = await Link.open();
    await use(link);
    await link.close();
  },

  server: async ({ serverOptions, behindLink, link }, use, testInfo) => {
    const args = [...(serverOptions.args ?? []), ...(behindLink ? ['--public-origin', link.origin] : [])];
    const server = await Server.start({ ...serverOptions, args });
    link.forwardTo(server.port);
    await use(server);
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('server log', { body: server.stderr });
    link.cut();
    await server.stop();
    base.expect(server.stderr, 'the server log').not.toContain('panicked at');
  },

  alice: async ({ server, serverOptions }, use) => {
    await use(serverOptions.auth === 'accounts' ? await server.signIn() : server.person('alice'));
  },
});

export { expect } from '@playwright/test';
