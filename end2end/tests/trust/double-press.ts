// Double clicks and double taps whose second half comes at a chosen moment.
import type { Locator } from '@playwright/test';
import type { Phone } from '../../support/phone.ts';
import { centreOf } from '../browser/pointer.ts';

const TAP_SECONDS = 0.04;
const BETWEEN_TAPS_SECONDS = 0.08;

/** The second click lands on whatever is at that spot once `between` is done. */
export async function doubleClick(target: Locator, between?: () => Promise<unknown>): Promise<void> {
  const { mouse } = target.page();
  await target.hover();
  for (const clickCount of [1, 2]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    if (clickCount === 1) await between?.();
  }
}

/** The touches carry their own times, so that they are one double tap however busy the machine is. */
export async function doubleTap({ devtools }: Phone, target: Locator, between?: () => Promise<unknown>): Promise<void> {
  await target.tap({ trial: true });
  const [point, start] = [await centreOf(target), Date.now() / 1000];
  for (const timestamp of [start, start + TAP_SECONDS + BETWEEN_TAPS_SECONDS]) {
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [point], timestamp });
    await devtools.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [], timestamp: timestamp + TAP_SECONDS });
    if (timestamp === start) await between?.();
  }
}
