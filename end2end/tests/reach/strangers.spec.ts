// With no sign-in, only the routes that docs/security.md names give anything.
import { routes, serverFunctions } from '../../soak/surface.ts';
import { expect, test } from '../../support/fixtures.ts';
import { codeIn, readPage, rowsUnder } from '../docs/page.ts';

const UPGRADE = { Connection: 'Upgrade', Upgrade: 'websocket', 'Sec-WebSocket-Version': '13', 'Sec-WebSocket-Key': 'AAAAAAAAAAAAAAAAAAAAAA==' };

for (const auth of ['accounts', 'proxy'] as const) {
  test.describe(auth, () => {
    test.use({ serverOptions: { auth } });

    test('every other route and function refuses a stranger', async ({ alice, server }) => {
      await server.restartInPlace('--expose', 'lan', '--public-origin', `https://127.0.0.2:${server.port}`);
      const { id } = await alice.createTerminal({ title: 'Private' });
      const functions = [...serverFunctions().keys()].map((name) => `/api/v1/${name}`);
      const paths = [...routes().map((route) => (route.startsWith('/assets/') ? '/assets/current/style.css' : route.replaceAll('*', id))), ...functions];
      const answering = new Set<string>();
      for (const path of paths) {
        for (const [method, more] of [['GET'], ['GET', UPGRADE], ['HEAD'], ['POST'], ['PUT'], ['DELETE'], ['OPTIONS']] as const) {
          for (const Origin of [server.origin, undefined]) {
            const headers = { Origin, 'Content-Type': 'application/json', ...more };
            const { status, text } = await server.request(path, { method, headers, body: method === 'POST' ? '{}' : undefined });
            expect(text).not.toContain('Private');
            if (status < 400 || status >= 500) answering.add(path.replace('current/style.css', '…'));
          }
        }
      }
      const documented = rowsUnder(readPage('security.md'), 'Open route').flatMap(([cell]) => codeIn(cell));
      expect(answering).toEqual(new Set(documented));
    });
  });
}
