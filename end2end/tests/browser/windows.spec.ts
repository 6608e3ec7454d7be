import { expect, test } from '../../support/browser-fixtures.ts';
import { boxOf, dragBy, dragTo } from './pointer.ts';

test('a pointer moves, resizes, snaps and maximises the window, which is remembered', async ({ desktop, page }) => {
  const box = () => boxOf(desktop.window);
  const handle = desktop.window.locator('.title-bar .spacer');
  const [whole, wholeGrid] = [await box(), await desktop.pane.grid()];
  await desktop.button('Restore').click();
  const start = await box();
  await expect.poll(async () => (await desktop.pane.grid()).cols).toBeLessThan(wholeGrid.cols);

  await dragBy(page, handle, -60, 40);
  await dragBy(page, desktop.window.locator('.window-edge.s.e'), 50, -100);
  const placed = { x: start.x - 60, y: start.y + 40, width: start.width + 50, height: start.height - 100 };
  await expect.poll(box).toEqual(placed);
  await expect.soft(desktop.pane.input, 'arranging the window leaves the focus in the shell').toBeFocused();
  await page.reload();
  await expect.poll(box).toEqual(placed);

  const half = whole.width / 2;
  await dragTo(page, handle, { x: 1, y: 300 });
  await expect.poll(box).toEqual({ ...whole, width: half });
  await dragTo(page, handle, { x: whole.width - 1, y: 300 });
  await expect.poll(box).toEqual({ ...whole, x: half, width: half });
  await dragTo(page, handle, { x: half, y: 1 });
  await expect.poll(box).toEqual(whole);
  await handle.dblclick();
  await expect.poll(box).toMatchObject({ width: placed.width, height: placed.height });
  await desktop.button('Maximise').click();
  await expect.poll(() => desktop.pane.grid()).toEqual(wholeGrid);
});

test('the keyboard moves, resizes and snaps the window', async ({ desktop, page }) => {
  const box = () => boxOf(desktop.window);
  const whole = await box();
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press('Control+Shift+M');
  await desktop.button(/^Window/).focus();
  await press('ArrowRight');
  const start = await box();
  expect(start.width).toBeLessThan(whole.width);
  await press('ArrowLeft', 'ArrowDown', 'Shift+ArrowRight', 'Shift+ArrowUp');
  await expect.poll(box).toEqual({ x: start.x - 32, y: start.y + 32, width: start.width + 32, height: start.height - 32 });

  await press('Enter');
  await expect(page.getByRole('menuitem', { name: 'Snap left' })).toBeFocused();
  await press('ArrowDown', 'Enter');
  await expect.poll(box).toEqual({ ...whole, x: whole.width / 2, width: whole.width / 2 });
  await expect(desktop.button(/^Window/)).toBeFocused();
});

test('minimising keeps the terminal mounted, and closing only detaches', async ({ desktop, page, alice }) => {
  const launcher = page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'Terminal', exact: true });
  await desktop.run('kept=$((6 * 7))');
  const [host, grid] = [await desktop.pane.host.elementHandle(), await desktop.pane.grid()];
  await desktop.button('Minimise').click();
  await expect(desktop.window).toBeHidden();
  await expect(launcher).toBeFocused();
  await page.keyboard.press('Enter');
  await desktop.run('echo restored-$kept');
  await desktop.pane.shows('restored-42');
  expect(await host?.evaluate((host) => host.isConnected)).toBe(true);
  expect(await desktop.pane.grid()).toEqual(grid);

  await desktop.button('Close window').click();
  await expect(desktop.pane.host).toHaveCount(0);
  await page.reload();
  await expect(page.getByText('Closing Terminal never ends a shell')).toBeVisible();
  await launcher.click();
  await desktop.pane.shows('restored-42');
  await desktop.run('echo reopened-$kept');
  await desktop.pane.shows('reopened-42');
  expect(await alice.terminals()).toHaveLength(1);
});
