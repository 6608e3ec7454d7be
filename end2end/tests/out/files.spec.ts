// Paths as links, the viewer and the file browser.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { guessPaths } from '../../../public/path-guesses.mjs';
import { audit } from '../../support/audit.ts';
import { NETWORK_ERRORS } from '../../support/browser-fixtures.ts';
import type { Server } from '../../support/server.ts';
import { enter, expect, filesOf, press, SCREENS, test } from './fixtures.ts';

const SOURCE = Array.from({ length: 400 }, (_, index) => `fn line_${index + 1}() -> &'static str { "<b>text</b>" } // note`).join('\n');
const svg = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="90" onload="console.error('ran')"><circle cx="45" cy="45" r="40" fill="teal"/></svg>`;

function write(server: Server, files: Record<string, string | Buffer>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(server.workspace, name)), { recursive: true });
    writeFileSync(join(server.workspace, name), content);
  }
}

test('what tools print is guessed with its line', () => {
  for (const [output, path, line] of [
    ['  --> src/a.rs:12:5', 'src/a.rs', 12],
    ['  File "/my app/run.py", line 7, in <module>', '/my app/run.py', 7],
    ['    at main (/app/index.js:3:9)', '/app/index.js', 3],
    ['src/a.ts(14,2): error TS1005', 'src/a.ts', 14],
    ['app/(shop)/[id].tsx:4', 'app/(shop)/[id].tsx', 4],
    ['my notes.txt:9:found here', 'my notes.txt', 9],
    ['it\'s in \'two words.txt\' now', 'two words.txt', undefined],
    ['Saved two\\ words.png and more', 'two words.png', undefined],
    ['Wrote ~/out/chart.png.', '~/out/chart.png', undefined],
    ['+++ b/README.md', 'README.md', undefined],
    ['at file:///app/a.mjs:2:1', '/app/a.mjs', 2],
  ] as const) {
    expect(guessPaths(output).find((guess) => guess.path === path), output).toMatchObject({ line });
  }
  expect(guessPaths('https://example.com/etc/passwd . .. /')).toEqual([]);
});

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(name, () => {
    test('a path opens at its line, from the folder that its command ran in', async ({ admin, shell, server, visit }) => {
      write(server, { 'app/src/a.rs': SOURCE, 'src/a.rs': 'the wrong one', 'app/two words.md': '# Title\nOne\nparagraph <script>console.error("ran")</script>', 'app/log': 'at src/a.rs:312:5\nsee "two words.md"\n' });
      for (const line of ['cd app', 'cat log', 'cd ..']) await enter(admin, shell, line);
      await shell.close();
      const desktop = await visit(admin, { id: shell.terminalId }, screen);
      const files = filesOf(desktop);
      expect(await desktop.page.evaluate(() => performance.getEntriesByType('resource').filter(({ name }) => /\/(files?[.-]|highlight)/.test(name)))).toEqual([]);
      await press(desktop, 'a.rs:312');
      await expect(files.locator('.hljs-title', { hasText: 'line_312' })).toBeInViewport();
      const [bar, word] = [await files.getByTitle('Line 312').boundingBox(), await files.getByText('line_312').boundingBox()];
      expect(Math.abs(bar!.y + bar!.height / 2 - word!.y - word!.height / 2)).toBeLessThan(3);
      await expect(files.locator('code b')).toHaveCount(0);
      await audit(desktop.page, 'source');
      if (name === 'desktop') await expect(desktop.pane.input).toBeFocused();

      await desktop.button('Close files').click();
      await expect.poll(async () => (await desktop.pane.grid()).cols).toBeGreaterThan(name === 'desktop' ? 120 : 30);
      await press(desktop, 'words.md');
      await expect(files.getByRole('heading', { name: 'Title' })).toBeVisible();
      await expect(files.locator('.markdown p')).toHaveText('One paragraph <script>console.error("ran")</script>');
      await audit(desktop.page, 'markdown');
      await desktop.button('Source').click();
      await expect(files.locator('code')).toContainText('# Title');
    });

    test('the browser starts at the terminal\'s folder, and uploads and downloads there', async ({ admin, shell, server, visit }) => {
      write(server, { 'app/data.bin': Buffer.alloc(3000), 'app/src/main.rs': SOURCE, 'app/huge.log': 'a line of a log\n'.repeat(100_000) });
      await enter(admin, shell, 'cd app');
      await shell.close();
      const desktop = await visit(admin, { id: shell.terminalId }, screen);
      const { page } = desktop;
      const files = filesOf(desktop);
      await desktop.pane.button('More actions').click();
      await page.getByRole('menuitem', { name: 'Files', exact: true }).click();
      await expect(files.locator('.files-list .list-text')).toHaveText(['src', 'data.bin', 'huge.log']);
      await files.locator('input[type=file]').setInputFiles({ name: 'né w.txt', mimeType: 'text/plain', buffer: Buffer.from('sent') });
      await expect(files.getByRole('button', { name: /né w.txt/ })).toBeVisible();
      expect(readFileSync(join(server.workspace, 'app/né w.txt'), 'utf8')).toBe('sent');
      await audit(page, 'folder');

      const saved = async (button: string) => (await Promise.all([page.waitForEvent('download'), desktop.button(button).click()]))[0];
      expect((await saved('Download as an archive')).suggestedFilename()).toBe('app.tar.gz');
      await files.getByRole('button', { name: /data.bin/ }).click();
      await expect(files).toContainText('2.9 KiB, of a kind that cannot be shown');
      await audit(page, 'binary');
      expect(readFileSync(await (await saved('Download')).path())).toEqual(Buffer.alloc(3000));
      await desktop.button('Folder above').click();
      await files.getByRole('button', { name: /huge.log/ }).click();
      await expect(files.getByRole('status')).toHaveText('Only the first part of this file is shown. Download it for all 1.5 MiB.');
      await page.keyboard.press('Escape');
      await expect(files).toBeHidden();
    });
  });
}

test('`open` shows an image, which refreshes, and whose script never runs', async ({ admin, server, visit }) => {
  write(server, { 'chart.svg': svg(100) });
  const desktop = await visit(admin, await admin.createTerminal(), SCREENS.desktop);
  await desktop.pane.prompt();
  await desktop.run('neural-terminal open chart.svg >/dev/null');
  const image = filesOf(desktop).getByRole('img', { name: 'chart.svg' });
  await expect(image).toHaveJSProperty('naturalWidth', 100);
  write(server, { 'chart.svg': svg(300) });
  await expect(image).toHaveJSProperty('naturalWidth', 300);
  await audit(desktop.page, 'image');
  await desktop.run('rm chart.svg; neural-terminal open chart.svg');
  await desktop.pane.shows('chart.svg is not a file');
  await expect(filesOf(desktop)).toContainText('moved or deleted');
});

test('an OSC 8 file link opens, and a watcher has no links, files or ports', async ({ admin, enrol, shell, server, visit }) => {
  write(server, { 'a b.txt': 'the text' });
  await admin.call('terminals/share', { terminal_id: shell.terminalId });
  await enter(admin, shell, 'printf \'\\e]8;;file://host%s/a%%20b.txt\\a%s-link\\e]8;;\\a\\n\' $PWD named');
  const owner = await visit(admin, { id: shell.terminalId }, SCREENS.desktop);
  await press(owner, 'named-link');
  await expect(filesOf(owner).locator('code')).toHaveText('the text');

  const watcher = await visit(await enrol('Ada'), { id: shell.terminalId }, SCREENS.desktop);
  await watcher.pane.button('More actions').click();
  await expect(watcher.page.getByRole('menuitem', { name: 'Save output' })).toBeVisible();
  await expect(watcher.page.getByRole('menuitem', { name: /Files|Open port/ })).toHaveCount(0);
});

test.describe('on a bad link', () => {
  test.use({ expectedErrors: NETWORK_ERRORS });

  test('links that did not load are tried again, and so is an image', async ({ admin, shell, server, visit }) => {
    write(server, { 'dot.png': 'the wrong one', 'sub/dot.png': readFileSync(new URL('../../../public/icon-192.png', import.meta.url)) });
    await enter(admin, shell, 'cd sub && ls');
    const desktop = await visit(admin, { id: shell.terminalId }, SCREENS.desktop);
    const { page } = desktop;
    for (const url of ['**/path-links.mjs*', '**/download?*']) await page.route(url, (route) => route.abort(), { times: 1 });
    await Promise.all([page.waitForEvent('requestfailed'), page.mouse.move(700, 500)]);
    await page.mouse.move(700, 5);
    await press(desktop, 'dot.png');
    await expect(filesOf(desktop).getByRole('alert')).toContainText('did not arrive');
    await desktop.button('Try again').click();
    await expect(filesOf(desktop).getByRole('img')).toHaveJSProperty('naturalWidth', 192);
  });

  test('an upload is cancelled, and a failure says why and can be tried again', async ({ admin, server, visit }) => {
    write(server, { 'a.txt': 'the text' });
    const desktop = await visit(admin, await admin.createTerminal(), SCREENS.desktop);
    const files = filesOf(desktop);
    await desktop.page.route('**/files/view', (route) => route.abort(), { times: 1 });
    await desktop.page.route('**/upload?*', () => {});
    await desktop.pane.prompt();
    await desktop.run('neural-terminal open .');
    await expect(files.getByRole('alert')).toHaveText('The server cannot be reached.');
    await desktop.button('Try again').click();
    await files.locator('input[type=file]').setInputFiles({ name: 'slow.txt', mimeType: 'text/plain', buffer: Buffer.from('x') });
    await expect(files.getByRole('progressbar', { name: 'Uploading slow.txt' })).toBeVisible();
    await audit(desktop.page, 'uploading');
    await Promise.all([desktop.page.waitForEvent('requestfailed'), desktop.button('Cancel').click()]);
    await expect(files.getByRole('progressbar')).toHaveCount(0);
  });
});
