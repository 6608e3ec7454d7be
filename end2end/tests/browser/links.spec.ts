import { expect, test } from './puppet-page.ts';

const hyperlink = (url: string, text: string) => `\x1b]8;;${url}\x1b\\${text}\x1b]8;;\x1b\\\r\n`;

test('wrapped and OSC 8 links open whole, and only over http and https', async ({ stage, server }) => {
  const { page, pane } = stage.desktop;
  await page.context().route('**/elsewhere?*', (route) => route.fulfill({ contentType: 'text/html', body: '<link rel="icon" href="data:,">' }));
  const opened = await page.evaluateHandle(() => {
    const opened: string[] = [];
    const open = window.open.bind(window);
    window.open = (url, ...rest) => {
      opened.push(String(url));
      return open(url, ...rest);
    };
    return opened;
  });
  const click = async (text: string, isLink: boolean) => {
    const { x, y } = await pane.pointAt(text);
    await page.mouse.move(x, y, { steps: 2 });
    await expect(pane.host.locator('.xterm-cursor-pointer')).toHaveCount(isLink ? 1 : 0);
    await page.mouse.click(x, y);
  };

  const [wrapped, named] = [`${server.origin}/elsewhere?code=${'a1'.repeat(200)}&tail=1`, `${server.origin}/elsewhere?named`];
  const refused = { script: 'javascript:void(0)', local: `file://${server.workspace}/missing`, inline: 'data:text/plain,hello' };
  const boxed = `${server.origin}/elsewhere?state=${'b2'.repeat(60)}&boxed=1`;
  const box = boxed.match(/.{1,50}/g)!.map((part) => `│ ${part.padEnd(50)} │\r\n`);
  await stage.print(`${box.join('')}See ${wrapped}\r\n${hyperlink(named, 'the manual')}${Object.entries(refused).map(([text, url]) => hyperlink(url, text)).join('')}`);

  for (const text of Object.keys(refused)) await click(text, false);
  for (const [text, url] of [['tail=1', wrapped], ['the manual', named], ['state=', boxed], ['boxed=1', boxed]]) {
    const opening = page.context().waitForEvent('page');
    await click(text, true);
    const tab = await opening;
    await expect(tab).toHaveURL(url);
    expect(await tab.evaluate(() => [window.opener, document.referrer])).toEqual([null, '']);
    await tab.close();
  }
  expect(await opened.jsonValue()).toEqual([wrapped, named, boxed, boxed]);
});
