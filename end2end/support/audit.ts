// What every screen must satisfy: it fits the page, a finger can hit it, and axe-core accepts it.
import { join } from 'node:path';
import { expect, test, type Page } from '@playwright/test';
import axe from 'axe-core';

const SMALLEST_TARGET = 44;
const CONTROLS = 'button, a[href], input, select, textarea:not(.xterm-helper-textarea), summary';

/** Runs in the page. Whatever scrolls may hold more than it shows, as long as it fits itself. */
function layoutFaults({ controls, smallest }: { controls: string; smallest: number }): string[] {
  const faults: string[] = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth || root.scrollHeight > root.clientHeight) faults.push('the page overflows');
  const scrolls = (element: Element | null, axis: 'overflowX' | 'overflowY'): boolean =>
    element !== null &&
    (/auto|scroll/.test(getComputedStyle(element)[axis]) || (!element.matches('dialog') && scrolls(element.parentElement, axis)));

  for (const element of document.body.querySelectorAll('*:not(.pane-viewport *, svg *)')) {
    const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
    if (!element.checkVisibility({ visibilityProperty: true }) || width <= 1 || height <= 1) continue;
    const name = element.ariaLabel ?? element.textContent.slice(0, 30);
    const fault = (text: string) => faults.push(`<${element.localName} class="${element.classList}"> "${name}" ${text}`);
    if (element.parentElement && getComputedStyle(element.parentElement).textOverflow === 'ellipsis') continue;
    const parent = element.matches('dialog') ? null : element.parentElement;
    if ((left < -1 || right > root.clientWidth + 1) && !scrolls(parent, 'overflowX')) fault('passes a side of the page');
    if ((top < -1 || bottom > root.clientHeight + 1) && !scrolls(parent, 'overflowY')) fault('passes the top or bottom');
    if (element.matches('.sheet-body, dialog') && element.scrollWidth > element.clientWidth) fault('scrolls sideways');
    const isSmall = Math.round(Math.min(width, height)) < smallest;
    if (isSmall && element.matches(controls) && matchMedia('(pointer: coarse)').matches) fault(`is ${width} by ${height}`);
  }
  return faults;
}

async function axeFaults(page: Page): Promise<string[]> {
  // Evaluated, because the page's content security policy refuses a script tag.
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const options: axe.RunOptions = { preload: false, resultTypes: ['violations'] };
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run(options);
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(' ')}: ${node.failureSummary}`));
  });
}

/**
 * Checks what the page shows now. A fault fails the test without ending it, so that one run reports every screen.
 * With `SCREENSHOTS` set to a folder, it also saves a picture there.
 */
export async function audit(page: Page, screen: string): Promise<void> {
  await page.evaluate(() => {
    for (const animation of document.getAnimations()) {
      if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    }
  });
  if (process.env.SCREENSHOTS) {
    const name = [...test.info().titlePath.slice(1, -1), screen].join('-').replace(/\W+/g, '-');
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  }
  const faults = await page.evaluate(layoutFaults, { controls: CONTROLS, smallest: SMALLEST_TARGET });
  expect.soft([...faults, ...(await axeFaults(page))], screen).toEqual([]);
}
