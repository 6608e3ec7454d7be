// Geometry and dragging.
import type { Locator, Page } from '@playwright/test';
import type { Point } from '../../support/desktop.ts';

/** In whole pixels. */
export function boxOf(element: Locator): Promise<Point & { width: number; height: number }> {
  return element.evaluate((element) => {
    const box = element.getBoundingClientRect();
    const [x, y, width, height] = [box.x, box.y, box.width, box.height].map(Math.round);
    return { x, y, width, height };
  });
}

export async function centreOf(element: Locator): Promise<Point> {
  const { x, y, width, height } = await boxOf(element);
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

export async function dragTo(page: Page, element: Locator, to: Point): Promise<void> {
  const from = await centreOf(element);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await page.mouse.up();
}

export async function dragBy(page: Page, element: Locator, across: number, down: number): Promise<void> {
  const { x, y } = await centreOf(element);
  await dragTo(page, element, { x: x + across, y: y + down });
}
