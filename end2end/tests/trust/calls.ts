// A page's calls to server functions: counted, held up, or robbed of their replies.
import { expect, type Page, type Route } from '@playwright/test';

/** The bodies of the page's calls to a function from now on. The array grows. */
export function callsTo(page: Page, name: string): Record<string, unknown>[] {
  const bodies: Record<string, unknown>[] = [];
  page.on('request', (request) => {
    if (request.url().endsWith(`/api/v1/${name}`)) bodies.push(request.postDataJSON());
  });
  return bodies;
}

/** Keeps calls from the server until the function that it gives is called. */
export async function holdCalls(page: Page, name: string): Promise<() => void> {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(`**/api/v1/${name}`, (route) => released.then(() => route.continue()));
  return release;
}

/** Lets calls take effect, and fails them in the page. Gives the function that ends this. */
export async function loseReplies(page: Page, name: string, times?: number): Promise<() => Promise<void>> {
  const lose = async (route: Route) => {
    expect((await route.fetch()).status(), `the lost reply of ${name}`).toBe(200);
    await route.abort('connectionreset');
  };
  await page.route(`**/api/v1/${name}`, lose, { times });
  return () => page.unroute(`**/api/v1/${name}`, lose);
}
