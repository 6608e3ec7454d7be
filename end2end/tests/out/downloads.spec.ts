// Files and folders through the download route, and who may have them.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import { run } from '../server/shell.ts';
import { download, enter, expect, test } from './fixtures.ts';

const MIB = 1024 * 1024;

async function begin({ server, headers }: Person, terminal_id: string, path: string): Promise<IncomingMessage> {
  const [response] = await once(get(`${server.address}/api/v1/download?${new URLSearchParams({ terminal_id, path })}`, { headers, agent: false }), 'response');
  return response;
}

function sparse(path: string, bytes: number): void {
  writeFileSync(path, '');
  truncateSync(path, bytes);
}

test('a file comes from the terminal\'s folder, whole or by a range', async ({ admin, shell }) => {
  await enter(admin, shell, 'mkdir sub; cd sub; printf 0123456789 >digits; : >empty');
  const ask = (headers = {}, path = 'digits') => download(admin, shell.terminalId, path, headers);
  const whole = await ask();
  expect(whole).toMatchObject({ status: 200, text: '0123456789', headers: { 'content-length': '10', 'accept-ranges': 'bytes' } });
  for (const [Range, text, part] of [['bytes=2-4', '234', '2-4'], ['bytes=7-', '789', '7-9'], ['bytes=-2', '89', '8-9'], ['bytes=8-99', '89', '8-9']]) {
    expect(await ask({ Range, 'If-Range': whole.headers.etag }), Range).toMatchObject({ status: 206, text, headers: { 'content-range': `bytes ${part}/10` } });
  }
  expect(await ask({ Range: 'bytes=10-' })).toMatchObject({ status: 416, headers: { 'content-range': 'bytes */10' } });
  for (const headers of [{ Range: 'bytes=2-4', 'If-Range': '"older"' }, { Range: 'lines=1' }, { Range: 'bytes=-99' }]) expect(await ask(headers)).toMatchObject({ status: 200, text: '0123456789' });
  expect((await ask({ 'Sec-Fetch-Site': 'same-site', 'Sec-Fetch-Dest': 'image' })).status).toBe(403);
  expect(await ask({}, 'empty')).toMatchObject({ status: 200, text: '' });
  expect((await ask({}, '/proc/version')).text).toContain('Linux');
});

test('any name survives the headers, and nothing is served as a page or a script', async ({ admin, shell, server }) => {
  for (const name of ['a "b";\r\nX-Evil: 1\\ 100%.txt', 'résumé 日本語.html', 'app.js', 'logo.svg']) {
    writeFileSync(join(server.workspace, name), '<script>alert(1)</script>');
    const { status, headers } = await download(admin, shell.terminalId, name);
    expect(status).toBe(200);
    expect(decodeURIComponent(/^attachment; filename="[\w .-]+"; filename\*=UTF-8''([\w%]+)$/.exec(headers['content-disposition']!)![1])).toBe(name);
    expect(headers).toMatchObject({
      'content-type': name.endsWith('.svg') ? 'image/svg+xml' : 'application/octet-stream',
      'content-security-policy': expect.stringMatching(/^sandbox;/),
      'x-content-type-options': 'nosniff',
    });
  }
});

test('what is no file gets a clear refusal, from the viewer too', async ({ admin, shell }) => {
  const terminal_id = shell.terminalId;
  await enter(admin, shell, 'mkfifo pipe; ln -s nowhere broken');
  for (const [path, status, words] of [['pipe', 400, 'FIFO'], ['/dev/zero', 400, 'device'], ['missing', 404, 'There is no'], ['broken', 404, 'There is no'], ['a\0b', 400, 'NUL'], ['/proc/sys/vm/drop_caches', 403, 'may not read']] as const) {
    for (const reply of [await download(admin, terminal_id, path), await admin.callRaw('files/view', { terminal_id, path })]) {
      expect(reply, path).toMatchObject({ status, body: { message: expect.stringContaining(words) } });
    }
  }
});

test('a folder comes as an archive, with its links as links', async ({ admin, shell, server }) => {
  const folder = join(server.workspace, 'my app');
  const deep = `src/${'é'.repeat(100)}.rs`;
  mkdirSync(join(folder, 'src'), { recursive: true });
  writeFileSync(join(folder, deep), 'fn main() {}');
  symlinkSync('/etc', join(folder, 'link'));
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const response = await begin(admin, shell.terminalId, 'my app/');
  expect(response.headers['content-disposition']).toContain('filename="my app.tar.gz"');
  execFileSync('tar', ['xz', '-C', server.home], { input: Buffer.concat(await response.toArray()) });
  const listed = execFileSync('find', ['my app', '-printf', '%y %p\n'], { cwd: server.home, encoding: 'utf8' });
  expect(listed.trim().split('\n').sort()).toEqual(['d my app', 'd my app/src', `f my app/${deep}`, 'l my app/link']);
  expect(readFileSync(join(server.home, 'my app', deep), 'utf8')).toBe('fn main() {}');
});

test('a watcher or a stranger gets no file, and a download ends with the right to type', async ({ admin, enrol, shell, server }) => {
  const terminal_id = shell.terminalId;
  const ada = await enrol('Ada');
  sparse(join(server.workspace, 'big'), 1024 * MIB);
  const statuses = async () => {
    const calls = [ada.callRaw('files/view', { terminal_id, path: '.' }), ada.callRaw('files/find', { terminal_id, paths: ['big'] }), download(ada, terminal_id, 'big')];
    return [...new Set((await Promise.all(calls)).map(({ status }) => status))];
  };
  expect(await statuses()).toEqual([404]);
  expect((await download(ada, terminal_id, 'big', { Cookie: undefined })).status).toBe(401);
  await admin.call('terminals/share', { terminal_id, may_type: true });
  const response = await begin(ada, terminal_id, 'big');
  await admin.call('terminals/share', { terminal_id, may_type: false });
  await expect(response.toArray()).rejects.toThrow();
  expect(await statuses()).toEqual([403]);
});

test('a download that nobody reads is not buffered, and holds up no key', async ({ admin, shell, server }) => {
  sparse(join(server.workspace, 'big'), 1024 * MIB);
  const response = await begin(admin, shell.terminalId, 'big');
  expect(response.headers['content-length']).toBe(String(1024 * MIB));
  const bytesRead = () => Number(/^rchar: (\d+)/.exec(readFileSync(`/proc/${server.hostPids[0]}/io`, 'utf8'))![1]);
  for (let key = 0; key < 5; key++) expect(await run(shell, 'echo $((6*7))')).toBe('42');
  if (process.getuid?.() === 0) expect(bytesRead()).toBeLessThan(32 * MIB);
  response.destroy();
});

test('another machine\'s terminal gives that machine\'s files, and takes an upload into a folder', async ({ admin, box, server }) => {
  const { id } = await admin.createTerminal({ machine_id: box.id });
  await run(await admin.join({ id }), 'mkdir sub; seq 100000 >sub/far');
  const upload = (folder: string) =>
    server.request(`/api/v1/upload?${new URLSearchParams({ terminal_id: id, folder, name: 'far' })}`, { method: 'POST', headers: { ...admin.headers, Origin: server.origin }, body: 'new' });
  expect((await upload('sub')).body).toEqual({ path: join(box.workspace, 'sub/far-2') });
  expect((await upload('sub/far')).status).toBe(404);
  expect((await download(admin, id, 'sub/far')).text).toBe(readFileSync(join(box.workspace, 'sub/far'), 'utf8'));
});
