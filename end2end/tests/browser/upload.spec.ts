import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import { expect, NETWORK_ERRORS, test } from '../../support/browser-fixtures.ts';
import type { Desktop } from '../../support/desktop.ts';
import type { Headers } from '../../support/http.ts';

/** Drops or pastes files, each a name with its text or its size. */
function give({ pane }: Desktop, how: 'drop' | 'paste', files: [string, string | number][]): Promise<void> {
  return pane.input.evaluate((target, { how, files }) => {
    const data = new DataTransfer();
    for (const [name, content] of files) {
      data.items.add(new File([typeof content === 'number' ? new Uint8Array(content) : content], name));
    }
    const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
    target.dispatchEvent(how === 'drop' ? new DragEvent(how, options) : new ClipboardEvent(how, options));
  }, { how, files });
}

test('dropped, pasted and picked files keep their names, overwrite nothing, and are typed as words', async ({ desktop, page, server }) => {
  const odd = ["it's $(touch ran) `x` !!.txt", '-rf *', '日本 語 & 100%+#?.txt', 'back\\slash"'];
  await page.keyboard.type('cat ');
  await give(desktop, 'drop', [...odd, 'same.txt'].map((name, index) => [name, `<${index}>`]));
  await desktop.pane.shows("/same.txt'");
  await give(desktop, 'paste', [['same.txt', '<pasted>']]);
  await desktop.pane.shows("/same-2.txt'");
  const choosing = page.waitForEvent('filechooser');
  await desktop.pane.choose('Upload files');
  await (await choosing).setFiles({ name: 'same.txt', mimeType: 'text/plain', buffer: Buffer.from('<picked>') });
  await desktop.pane.shows("/same-3.txt'");

  await desktop.run('');
  await desktop.pane.shows('<0><1><2><3><4><pasted><picked>');
  expect(readdirSync(server.workspace)).toEqual(['uploads']);
  expect(readdirSync(join(server.workspace, 'uploads')).sort()).toEqual([...odd, 'same.txt', 'same-2.txt', 'same-3.txt'].sort());
});

test.describe('on a bad network', () => {
  test.use({ behindLink: true, expectedErrors: NETWORK_ERRORS });

  test('an upload shows its progress, and one that fails says why and leaves nothing', async ({ desktop, page, link, server }) => {
    await give(desktop, 'drop', [['two\nlines', 'text']]);
    await expect(desktop.pane.banners).toContainText('cannot hold line breaks');

    link.shape({ bytesPerSecond: 1_000_000 });
    await give(desktop, 'drop', [['big.bin', 60_000_000]]);
    await expect(page.getByRole('progressbar', { name: 'Upload' })).toHaveAttribute('value', /^0\.\d/);
    link.refuse();
    link.cut();
    await expect(desktop.pane.banners).toContainText('big.bin was not uploaded');
    await expect.poll(() => readdirSync(join(server.workspace, 'uploads'))).toEqual([]);
    expect(await desktop.pane.text()).not.toContain('uploads');
  });
});

async function upload(person: Person, name: string, headers: Headers = {}): Promise<number> {
  return (await person.callRaw(`upload?name=${encodeURIComponent(name)}`, 'new', headers)).status;
}

test('the upload route refuses paths, strangers and oversized files', async ({ alice, server }) => {
  for (const name of ['', '.', '..', '../out', 'a/b', join(server.home, 'out'), 'nul\0', 'esc\x1b', 'x'.repeat(300)]) {
    expect(await upload(alice, name), JSON.stringify(name)).toBe(400);
  }
  expect((await alice.callRaw('upload', 'new')).status).toBe(400);
  expect(await upload(alice, 'a', { Cookie: undefined })).toBe(401);
  expect(await upload(alice, 'a', { Origin: 'http://elsewhere.test' })).toBe(403);
  expect(await upload(alice, 'a', { Origin: undefined })).toBe(403);
  expect(await upload(alice, 'a', { 'Content-Length': String(100 * 2 ** 20 + 1) })).toBe(413);

  symlinkSync(server.home, join(server.workspace, 'uploads'));
  expect(await upload(alice, 'out')).toBe(409);
  expect(readdirSync(server.home)).not.toContain('out');
});

test('uploads of one name at once, or of the name of a link, overwrite nothing', async ({ alice, server }) => {
  const [folder, precious] = [join(server.workspace, 'uploads'), join(server.home, 'precious')];
  mkdirSync(folder);
  writeFileSync(precious, 'old');
  symlinkSync(precious, join(folder, 'a'));
  expect(await Promise.all([1, 2, 3].map(() => upload(alice, 'a')))).toEqual([200, 200, 200]);
  expect(readdirSync(folder).sort()).toEqual(['a', 'a-2', 'a-3', 'a-4']);
  expect(readFileSync(precious, 'utf8')).toBe('old');
});
