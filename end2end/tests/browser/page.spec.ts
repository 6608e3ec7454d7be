import { expect, test } from '../../support/browser-fixtures.ts';

test.describe('the content security policy', () => {
  test.use({ expectedErrors: /Content Security Policy|^CSP: script-src/ });

  test("has a fresh nonce, which xterm's styles carry, and stops a script without it", async ({ desktop, page }) => {
    const policies: string[] = [];
    while (policies.length < 2) policies.push((await page.reload())?.headers()['content-security-policy'] ?? '');
    const [earlier, nonce] = policies.map((policy) => /'nonce-([^']{16,})'/.exec(policy)?.[1]);
    expect(nonce).not.toBe(earlier);
    expect(policies[1]).toContain("frame-ancestors 'none'");
    expect(policies[1]).not.toMatch(/(script|style)-src [^;]*'unsafe-(inline|eval)'/);

    await desktop.pane.prompt();
    const nonces = await page.locator('style').evaluateAll((styles) => styles.map((style) => style.nonce));
    expect(new Set(nonces)).toEqual(new Set([nonce]));
    await page.evaluate(() => document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' })));
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });
});

test('the page is installable, with its own font and icons', async ({ desktop, context }) => {
  const { page } = desktop;
  const { url, errors, data } = await (await context.newCDPSession(page)).send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const manifest: { icons: { src: string }[] } = JSON.parse(data ?? '');
  expect(manifest).toMatchObject({ name: 'Neural Terminal', start_url: '/', display: 'standalone' });
  const widths = await page.evaluate(
    (urls) => Promise.all(urls.map(async (src) => {
      const image = Object.assign(new Image(), { src });
      await image.decode();
      return image.width;
    })),
    manifest.icons.map(({ src }) => new URL(src, url).href),
  );
  expect(widths).toEqual(expect.arrayContaining([192, 512]));

  const fonts = await page.evaluate(() => Array.from(document.fonts as unknown as FontFace[]).filter((font) => font.status === 'loaded').map((font) => font.family));
  expect(fonts).toContainEqual(expect.stringContaining('JetBrains Mono'));
});
