import { expect, test } from '../../support/browser-fixtures.ts';
import type { Pane } from '../../support/desktop.ts';
import { pretendToHaveAGpu } from './gpu.ts';

const canvasOf = (pane: Pane) => pane.host.locator('.xterm-screen > canvas:not([class])');

test('WebGL draws the panes in view, and a lost context falls back to the DOM', async ({ alice, browserOf, server }) => {
  // Small, because the CPU draws it.
  const desktop = await browserOf(alice, { viewport: { width: 800, height: 500 } });
  await desktop.page.addInitScript(pretendToHaveAGpu);
  await desktop.open(server.origin);
  const first = desktop.paneNamed('Terminal 1');
  await desktop.run('echo drawn-$((1 + 1))');
  await first.shows('drawn-2');
  await expect(canvasOf(first)).toHaveCount(1);

  await canvasOf(first).evaluate((canvas: HTMLCanvasElement) => canvas.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext());
  await expect(first.host.locator('.xterm-rows')).toContainText('drawn-2');
  await desktop.run('echo still-$((1 + 1))');
  await expect(first.host.locator('.xterm-rows')).toContainText('still-2');

  const second = await desktop.add('New', 'Terminal 2');
  await expect(canvasOf(second)).toHaveCount(1);
  await desktop.tab('Terminal 1').click();
  await expect(canvasOf(first)).toHaveCount(1);
  await expect(canvasOf(second)).toHaveCount(0);
});
