// What reaches the eye, read from the pixels of both renderers.
import type { Host, Pane } from '../../support/desktop.ts';
import { pretendToHaveAGpu } from './gpu.ts';
import { expect, test } from './puppet-page.ts';

type Cells = [column: number, row: number, cols: number, rows: number];

/** The relative luminance of each pixel in some cells, by rows. Pixels that they only partly cover are left out. */
async function luminance(pane: Pane, cells: Cells): Promise<number[][]> {
  const clip = await pane.host.evaluate((host: Host, [column, row, cols, rows]) => {
    const screen = host.querySelector('.xterm-screen')!.getBoundingClientRect();
    const [width, height] = [screen.width / host.xterm!.cols, screen.height / host.xterm!.rows];
    return { x: Math.ceil(screen.x + column * width), y: Math.ceil(screen.y + row * height), width: Math.floor(cols * width) - 1, height: Math.floor(rows * height) - 1 };
  }, cells);
  const page = pane.root.page();
  return page.evaluate(async (png) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d')!;
    context.drawImage(picture, 0, 0);
    const { data, width, height } = context.getImageData(0, 0, picture.width, picture.height);
    const linear = (index: number) => (data[index] <= 10 ? data[index] / 3294 : ((data[index] / 255 + 0.055) / 1.055) ** 2.4);
    const at = (index: number) => 0.2126 * linear(index) + 0.7152 * linear(index + 1) + 0.0722 * linear(index + 2);
    return Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => at(4 * (y * width + x))));
  }, [...(await page.screenshot({ clip }))]);
}

function contrast(pixels: number[][]): number {
  return (Math.max(...pixels.flat()) + 0.05) / (Math.min(...pixels.flat()) + 0.05);
}

/** How bright the faintest part of a stroke is beside the brightest, taking each row's brightest pixel. */
function evenness(rows: number[][]): number {
  const stroke = rows.map((row) => Math.max(...row));
  return Math.min(...stroke) / Math.max(...stroke);
}

const turned = (rows: number[][]) => rows[0].map((_, x) => rows.map((row) => row[x]));

for (const renderer of ['DOM', 'WebGL']) {
  test(`${renderer}: boxes and blocks join, icons are drawn, and text can be read in both themes`, async ({ unopenedStage: stage, server }) => {
    const { page, pane } = stage.desktop;
    if (renderer === 'WebGL') await page.addInitScript(pretendToHaveAGpu);
    await page.setViewportSize({ width: 800, height: 500 });
    await page.emulateMedia({ colorScheme: 'dark' });
    const fonts: string[] = [];
    page.on('request', (request) => fonts.push(...(/(cells|symbols)\.woff2/.exec(request.url())?.slice(1) ?? [])));
    await stage.open(server.origin);
    expect(fonts, 'neither is fetched for plain text').toEqual([]);

    await stage.print(`\x1bc${'│ ██████ ──────\r\n'.repeat(4)}`);
    await expect.poll(async () => evenness(await luminance(pane, [0, 0, 1, 4])), 'an upright line').toBeGreaterThan(0.6);
    await expect.poll(async () => evenness(turned(await luminance(pane, [9, 0, 6, 1]))), 'a level line').toBeGreaterThan(0.6);
    await expect.poll(async () => contrast(await luminance(pane, [2, 0, 6, 4])), 'a block').toBeLessThan(1.5);
    expect(fonts).not.toContain('symbols');

    // Icons that no font has would all be drawn as the same empty box.
    const icons = ['\uf07b', '\ue725', '\u{f0219}', '\ue0b0', '\uf8ff'];
    await stage.print(icons.map((icon) => `${icon}\r\n`).join(''));
    const shapes = () => Promise.all(icons.map(async (_, index) => String(await luminance(pane, [0, 5 + index, 2, 1]))));
    await expect.poll(async () => new Set(await shapes()).size).toBe(icons.length);
    expect(fonts).toContain('symbols');

    // Midnight Commander's white on blue, nano's inverse bars, and htop's black on green.
    const pens = ['37;44', '7', '30;42', '33', '90;100', '34', '7;33'];
    await stage.puppet.print(`\x1bc${pens.map((pen) => `\x1b[${pen}m│ HHMMBB##@@ \x1b[m\r\n`).join('')}`);
    await pane.shows('HHMM');
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.emulateMedia({ colorScheme });
      await expect(page.locator('html')).toHaveClass(new RegExp(colorScheme));
      for (const [row, pen] of pens.entries()) {
        // No stroke covers its pixels wholly, so the measure is a little under the colours' own.
        await expect.poll(async () => contrast(await luminance(pane, [1, row, 12, 1])), `${pen}, ${colorScheme}`).toBeGreaterThan(pen === '7' ? 9 : 4);
      }
    }
  });
}

test('rows that CSI S scrolls out of a region at the top are all kept, through a reload too', async ({ stage }) => {
  const { page, pane } = stage.desktop;
  const lines = Array.from({ length: 60 }, (_, index) => `line ${index}`);
  await stage.print(`\x1bc\x1b[1;10r${lines.map((line) => `\x1b[S\x1b[10H${line}`).join('')}\x1b[r\x1b[12H`);
  await pane.shows(lines.join('\n'));
  page.once('dialog', (warning) => warning.accept());
  await page.reload();
  await pane.shows(lines.join('\n'));
});

test('colours, font and cursor follow a person to their other device, and a program that asked hears of it', async ({ stage, alice, browserOf, server }) => {
  const { page } = stage.desktop;
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveClass(/dark/);
  await stage.print('\x1b[?2031h');
  const chosen = (pane: Pane) => pane.host.evaluate(({ xterm }: Host) => xterm!.options as { fontFamily: string; cursorStyle: string; theme: object });

  await stage.desktop.button('Settings').click();
  await page.getByLabel('Colours').selectOption('Gruvbox');
  await page.getByLabel('Cursor').selectOption('Block');
  await page.getByRole('combobox', { name: 'Font' }).selectOption('Another…');
  await page.getByLabel("Font's name").fill(' "Meslo LGS" ');
  await page.keyboard.press('Enter');
  await expect.poll(() => chosen(stage.desktop.pane)).toMatchObject({ fontFamily: expect.stringContaining("'Meslo LGS'") });
  await page.getByRole('combobox', { name: 'Font' }).selectOption('Fira Code');
  await page.keyboard.press('Escape');
  await stage.expectInput('\x1b[?997;1n');
  await stage.print('\x1b]11;?\x07');
  await stage.expectInput('\x1b]11;rgb:2828/2828/2828\x07');

  const other = await browserOf(alice, { colorScheme: 'light' });
  await stage.open(server.origin, other);
  const expected = { fontFamily: expect.stringContaining('Fira Code'), cursorStyle: 'block', theme: { background: '#fbf1c7' } };
  await expect.poll(() => chosen(other.pane)).toMatchObject(expected);
  await alice.call('users/set_appearance', { cursor: 'underline' });
  await expect.poll(() => chosen(other.pane)).toMatchObject({ ...expected, cursorStyle: 'underline' });
});
